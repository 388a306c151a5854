// Between flat indices and coordinates.
import * as core from '#core';
import { call } from './runtime/call.js';
import { operand, operands } from './runtime/host-data.js';
import type { IndexArray, IndexOperand, Indices } from './tensor.js';

/** The coordinates of the element at a flat, row-major index. */
export function unravelIndex(flat: number | bigint, shape: readonly number[]): number[];
/** The coordinates of the elements at flat, row-major indices, as a tensor for each axis. */
export function unravelIndex(flat: IndexArray, shape: readonly number[]): Indices[];
export function unravelIndex(flat: IndexOperand, shape: readonly number[]): number[] | Indices[] {
  return call('unravelIndex', core.unravel_index, operand(flat), shape);
}

/** The flat, row-major index of the element with these coordinates. */
export function ravelIndex(coords: readonly (number | bigint)[], shape: readonly number[]): number;
/** The flat, row-major indices of elements, from their coordinates along each axis, which broadcast together. */
export function ravelIndex(coords: readonly IndexOperand[], shape: readonly number[]): Indices;
export function ravelIndex(coords: readonly IndexOperand[], shape: readonly number[]): number | Indices {
  return call('ravelIndex', core.ravel_index, operands(coords), shape);
}
