// A naive tensor: a typed array, and for each element in row-major order the cell that holds it.
import { ARRAY_TYPES } from '../oracle/values.mjs';

const product = (shape) => shape.reduce((size, length) => size * length, 1);

export function unravel(flat, shape) {
  return shape.map((length, axis) => Math.floor(flat / product(shape.slice(axis + 1))) % length);
}

export function ravel(index, shape) {
  return index.reduce((flat, position, axis) => flat * shape[axis] + position, 0);
}

/** A number as the JS value of this dtype. */
export function jsValue(number, dtype) {
  if (dtype === 'bool') return number !== 0;
  return dtype.endsWith('int64') ? BigInt(number) : number;
}

export class Model {
  constructor(storage, cells, shape, dtype, readOnly = false) {
    Object.assign(this, { storage, cells, shape, dtype, readOnly });
  }

  static of(numbers, shape, dtype) {
    const storage = ARRAY_TYPES[dtype].from(numbers, (number) => jsValue(Number(number), dtype));
    return new Model(storage, [...storage.keys()], shape, dtype);
  }

  get size() {
    return this.cells.length;
  }

  numbers() {
    return this.cells.map((cell) => Number(this.storage[cell]));
  }

  copy(dtype = this.dtype) {
    return Model.of(this.numbers(), this.shape, dtype);
  }

  write(flat, number) {
    this.storage[this.cells[flat]] = jsValue(number, this.dtype);
  }

  /** A view of this shape. `source` gives, for an index of the view, the index here. */
  view(shape, source, readOnly = false) {
    const cell = (_, flat) => this.cells[ravel(source(unravel(flat, shape)), this.shape)];
    const cells = Array.from({ length: product(shape) }, cell);
    return new Model(this.storage, cells, shape, this.dtype, this.readOnly || readOnly);
  }

  /** The view with these positions of an axis. */
  along(axis, positions) {
    return this.view(this.shape.with(axis, positions.length), (index) => index.with(axis, positions[index[axis]]));
  }
}
