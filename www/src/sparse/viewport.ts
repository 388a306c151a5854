import { clamp } from '../ui/numbers.js';
import type { Cell } from './selection.js';

const FEWEST_CELLS = 8;

/** The part of a matrix that the plot shows. A point is a fraction of the plot's height and of its width. */
export class Viewport {
  readonly #shape: readonly number[];
  #zoom = 1;
  /** The top left corner, in cells and fractions of a cell. */
  corner: Cell = [0, 0];

  constructor(shape: readonly number[]) {
    this.#shape = shape.slice(0, 2);
  }

  /** How many rows and columns fit. */
  get spans(): Cell {
    return this.#shape.map((length) => Math.max(length / this.#zoom, Math.min(length, FEWEST_CELLS)));
  }

  cellAt(point: Cell): Cell {
    return point.map((part, axis) =>
      clamp(Math.floor(this.corner[axis] + part * this.spans[axis]), 0, this.#shape[axis] - 1),
    );
  }

  pointOf(cell: Cell): Cell {
    return cell.map((index, axis) => (index - this.corner[axis]) / this.spans[axis]);
  }

  /** Moves by fractions of the plot. */
  pan(by: Cell): void {
    const { spans } = this;
    this.corner = by.map((part, axis) =>
      clamp(this.corner[axis] + part * spans[axis], 0, this.#shape[axis] - spans[axis]),
    );
  }

  /** What lies at the point stays there. */
  zoom(factor: number, point: Cell): void {
    const before = this.spans;
    this.#zoom = clamp(this.#zoom * factor, 1, Math.max(Math.max(...this.#shape) / FEWEST_CELLS, 1));
    this.pan(point.map((part, axis) => part * (before[axis] / this.spans[axis] - 1)));
  }

  reveal(cell: Cell): void {
    this.pan(this.pointOf(cell).map((part, axis) => part - clamp(part, 0, 1 - 1 / this.spans[axis])));
  }
}
