import type { Range } from 'ndsift';
import { clamp } from '../ui/numbers.js';

/** A row and a column. */
export type Cell = readonly number[];

/** The part of the base that the view covers, and the cell in it that is being edited. */
export class Selection {
  readonly shape: readonly number[];
  /** The corner where a drag began, and the one where it ended. Both are inside. */
  #anchor: Cell = [0, 0];
  #reach: Cell = [0, 0];
  #cursor: Cell = [0, 0];
  /** An index for each axis past the second. */
  readonly fixed: number[];

  constructor(shape: readonly number[], fixed: number[]) {
    this.shape = shape;
    this.fixed = fixed;
  }

  get start(): Cell {
    return this.#anchor.map((corner, axis) => Math.min(corner, this.#reach[axis]));
  }

  get lengths(): Cell {
    return this.#anchor.map((corner, axis) => Math.abs(corner - this.#reach[axis]) + 1);
  }

  get ranges(): (Range & { start: number; stop: number })[] {
    return this.start.map((start, axis) => ({ start, stop: start + this.lengths[axis] }));
  }

  /** In the view's own coordinates. */
  get cursor(): Cell {
    return this.#cursor;
  }

  set cursor(cell: Cell) {
    this.#cursor = cell.map((index, axis) => clamp(index, 0, this.lengths[axis] - 1));
  }

  span(from: Cell, to: Cell): void {
    [this.#anchor, this.#reach] = [from, to].map((cell) =>
      cell.map((index, axis) => clamp(index, 0, this.shape[axis] - 1)),
    );
    this.cursor = [...this.#cursor];
  }

  /** Gives the corner that moved. */
  stretch(by: Cell): Cell {
    this.span(this.#anchor, shifted(this.#reach, by));
    return this.#reach;
  }

  /** Keeps its size, and stops at the borders. */
  move(by: Cell): Cell {
    const { start, lengths } = this;
    const allowed = by.map((step, axis) => clamp(step, -start[axis], this.shape[axis] - lengths[axis] - start[axis]));
    this.span(shifted(this.#anchor, allowed), shifted(this.#reach, allowed));
    return this.#reach;
  }

  /** Puts the cursor on a cell of the base, moving the view as little as that takes. */
  pointAt(cell: Cell): void {
    const inView = (): Cell => cell.map((index, axis) => index - this.start[axis]);
    this.move(inView().map((index, axis) => index - clamp(index, 0, this.lengths[axis] - 1)));
    this.cursor = inView();
  }
}

export function shifted(cell: Cell, by: Cell): Cell {
  return cell.map((index, axis) => index + by[axis]);
}
