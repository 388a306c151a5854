// Seeded choices for the law tests: tensors, views and operands, each sparse beside its dense twin.
import { coo, full, tensor } from 'ndsift';
import { seededRandom } from '../../../examples/inputs/simulated.mjs';

export const DTYPES = 'bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 float32 float64'.split(' ');
export const isFloat = (dtype) => dtype.startsWith('float');
export const sizeOf = (shape) => shape.reduce((size, length) => size * length, 1);

export class Draw {
  constructor(seed) {
    this.random = seededRandom(seed * 7919 + 1);
    for (let warmUp = 0; warmUp < 5; warmUp++) this.random();
  }

  below(limit) {
    return Math.floor(this.random() * limit);
  }

  chance(share) {
    return this.random() < share;
  }

  oneOf(choices) {
    return choices[this.below(choices.length)];
  }

  list(length, make) {
    return Array.from({ length }, (_, index) => make(index));
  }

  shuffled(items) {
    const keyed = items.map((item) => [this.random(), item]);
    return keyed.sort(([a], [b]) => a - b).map(([, item]) => item);
  }

  dtype() {
    return this.chance(0.5) ? this.oneOf(['float32', 'float64']) : this.oneOf(DTYPES);
  }

  /** Few distinct values, so that ties and values equal to the fill are common. Their sums are exact. */
  value(dtype) {
    if (dtype === 'bool') return this.chance(0.5);
    if (isFloat(dtype) && this.chance(0.12)) return this.oneOf([NaN, NaN, Infinity, -Infinity, 0.5, -1.25]);
    const value = dtype.startsWith('u') ? this.below(5) : this.below(7) - 3;
    if (!dtype.endsWith('int64')) return value;
    return BigInt(value) + (this.chance(0.1) ? 2n ** 62n : 0n);
  }

  fill(dtype) {
    if (isFloat(dtype) && this.chance(0.2)) return NaN;
    return this.chance(0.5) ? this.value(dtype) : tensor(0).astype(dtype).item();
  }

  shape() {
    const rank = this.oneOf([0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 4]);
    const longest = this.chance(0.15) && rank < 4 ? [0, 300, 90, 16][rank] : 6;
    return this.list(rank, () => (this.chance(0.03) ? 0 : 1 + this.below(longest)));
  }

  /** A shape that broadcasts to this one. */
  narrower(shape) {
    if (this.chance(0.55)) return shape;
    return shape.slice(this.below(shape.length + 1)).map((length) => (this.chance(0.4) ? 1 : length));
  }

  /** A shape that broadcasts with this one. */
  compatible(shape) {
    const other = this.narrower(shape).map((length, axis, all) => {
      return shape.at(axis - all.length) === 1 && this.chance(0.5) ? 3 : length;
    });
    return other.length === shape.length && this.chance(0.1) ? [2, ...other] : other;
  }

  index(length) {
    return this.below(2 * length) - length;
  }

  point(shape) {
    return shape.map((length) => this.index(length));
  }

  axis(rank) {
    return this.index(rank);
  }

  /** `[sparse, dense]`, made apart from each other. */
  pair(shape, dtype = this.dtype(), fill = this.fill(dtype)) {
    const count = Math.ceil(sizeOf(shape) * this.oneOf([0, 0.02, 0.1, 0.3, 0.6, 3]));
    const points = this.list(count, () => shape.map((length) => this.below(length)));
    const values = this.list(count, () => this.value(dtype));
    const dense = full(shape, fill, { dtype });
    for (const [entry, point] of points.entries()) dense.set(point, values[entry]);
    return [coo({ shape, points, values, dtype, fill, duplicates: 'last' }), dense];
  }

  /** An operand for the sparse call and the same for the dense call: a scalar, a sparse or a dense tensor. */
  operand(shape, dtype, kinds = ['scalar', 'sparse', 'dense']) {
    const kind = this.oneOf(kinds);
    if (kind === 'scalar') return Array(2).fill(this.value(dtype));
    const flipped = this.chance(0.3);
    const made = this.pair(flipped ? [...shape].reverse() : shape, dtype);
    const [sparse, dense] = flipped ? made.map((each) => each.transpose()) : made;
    return [kind === 'sparse' ? sparse : dense, dense];
  }

  /** The name and the arguments of a view. */
  view(shape) {
    const kind = this.below(10);
    if (kind < 2) return ['transpose', this.chance(0.3) ? undefined : this.shuffled([...shape.keys()])];
    if (kind === 2) return this.chance(0.5) ? ['squeeze'] : ['expandDims', this.index(shape.length + 1)];
    const end = (length) => (this.chance(0.6) ? undefined : this.below(2 * length + 3) - length - 1);
    const specs = shape.map((length) => {
      if (length > 0 && this.chance(0.2)) return this.index(length);
      if (this.chance(0.35)) return ':';
      return { start: end(length), stop: end(length), step: this.oneOf([1, 1, 1, -1, -1, 2, -2, 3]) };
    });
    if (this.chance(0.25)) specs.splice(this.below(specs.length + 1), this.below(2), '...');
    if (this.chance(0.15)) specs.splice(this.below(specs.length + 1), 0, null);
    return ['view', ...specs];
  }
}
