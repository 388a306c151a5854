import * as core from '#core';
import type { AfterCondition, Condition, OperandFor, UnaryCondition } from '../condition.js';
import type { Scalar, TensorData } from '../data.js';
import type { DType, ValueOf } from '../dtype.js';
import { countWhere, filter, findWhere, replaceWhere, withCondition } from '../ops/choose.js';
import { between, compare, isClose, isIn, logic } from '../ops/masks.js';
import { ask, extreme, extremeCoords } from '../ops/reductions.js';
import type {
  Axes,
  AxisOptions,
  CloseOptions,
  Known,
  NoOptions,
  Reduced,
  ReduceOptions,
  SkipNaNOptions,
} from '../options.js';
import { call } from '../runtime/call.js';
import { Handle } from '../runtime/handle.js';
import { operand } from '../runtime/host-data.js';
import type { SparseTensor } from '../sparse/tensor.js';

import type { Indices, Mask, Operand, Tensor, WhereOptions } from '../tensor.js';

/** The calls with which a {@link Tensor} finds things: masks, questions, extremes, choosing and selecting by a mask. */
export abstract class DenseFinding<D extends DType> extends Handle<D> {
  // Masks

  /** Where `x > other`. */
  gt(other: Operand): Mask {
    return compare('gt', this, other);
  }

  /** Where `x >= other`. */
  ge(other: Operand): Mask {
    return compare('ge', this, other);
  }

  /** Where `x < other`. */
  lt(other: Operand): Mask {
    return compare('lt', this, other);
  }

  /** Where `x <= other`. */
  le(other: Operand): Mask {
    return compare('le', this, other);
  }

  /** Where `x == other`. NaN equals nothing. */
  eq(other: Operand): Mask {
    return compare('eq', this, other);
  }

  /** Where `x != other`: the one comparison that NaN passes. */
  ne(other: Operand): Mask {
    return compare('ne', this, other);
  }

  /** Where an element is NaN. */
  isNaN(): Mask {
    return compare('isNaN', this);
  }

  /** Where an element is an infinity. */
  isInf(): Mask {
    return compare('isInf', this);
  }

  /** Where an element is neither NaN nor an infinity. */
  isFinite(): Mask {
    return compare('isFinite', this);
  }

  /** Where `lo <= x <= hi`. */
  between(lo: Operand, hi: Operand): Mask {
    return between(this, lo, hi);
  }

  /** Where `|x - other| <= atol + rtol * |other|`, or both are the same infinity. */
  isClose(other: Operand, options?: CloseOptions): Mask {
    return isClose(this, other, options);
  }

  /** Where an element equals one of the values. */
  isIn(values: Operand | ReadonlySet<Scalar>): Mask {
    return isIn(this, values);
  }

  /** Where an element passes any one of the 16 conditions, given by name or by number. */
  match<C extends Condition>(condition: C, ...rest: AfterCondition<C, Operand>): Mask {
    return withCondition('match', core.matches, this, condition, rest);
  }

  /** Where both are true. Here and in `or`, `xor` and `not`, any non-zero element counts as true. */
  and(other: Operand): Mask {
    return logic('and', this, other);
  }

  /** Where either is true. */
  or(other: Operand): Mask {
    return logic('or', this, other);
  }

  /** Where just one of the two is true. */
  xor(other: Operand): Mask {
    return logic('xor', this, other);
  }

  /** Where an element is false, or zero. */
  not(): Mask {
    return call('not', core.not, this);
  }

  // Ask

  /** Whether any element is non-zero. */
  any<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): Reduced<O, boolean, Mask> {
    return ask('any', this, options);
  }

  /** Whether every element is non-zero. */
  all<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): Reduced<O, boolean, Mask> {
    return ask('all', this, options);
  }

  /** Whether every element is zero. */
  none<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): Reduced<O, boolean, Mask> {
    return ask('none', this, options);
  }

  /** How many elements are non-zero. */
  count<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): Reduced<O, number, Indices> {
    return ask('count', this, options);
  }

  /** Whether the shapes and all the values are the same. NaN equals nothing. */
  equals(other: Operand): boolean {
    return call('equals', core.equals, this, operand(other));
  }

  // Extremes

  /** The largest element, or the first NaN. */
  max<O extends SkipNaNOptions = NoOptions>(options?: Known<O, SkipNaNOptions>): Reduced<O, ValueOf<D>, Tensor<D>> {
    return extreme('max', this, options);
  }

  /** The smallest element, or the first NaN. */
  min<O extends SkipNaNOptions = NoOptions>(options?: Known<O, SkipNaNOptions>): Reduced<O, ValueOf<D>, Tensor<D>> {
    return extreme('min', this, options);
  }

  /** The first index of the largest element or of NaN: a flat one with no axis, and -1 where `skipNaN` leaves nothing. */
  argmax<O extends SkipNaNOptions<number> = NoOptions>(
    options?: Known<O, SkipNaNOptions>,
  ): Reduced<O, number, Indices> {
    return extreme('argmax', this, options);
  }

  /** As `argmax`, for the smallest element. */
  argmin<O extends SkipNaNOptions<number> = NoOptions>(
    options?: Known<O, SkipNaNOptions>,
  ): Reduced<O, number, Indices> {
    return extreme('argmin', this, options);
  }

  /** Where `argmax()` is, as an index for each axis. */
  argmaxCoords(options?: Pick<SkipNaNOptions, 'skipNaN'>): number[] {
    return extremeCoords('argmaxCoords', this, options);
  }

  /** Where `argmin()` is, as an index for each axis. */
  argminCoords(options?: Pick<SkipNaNOptions, 'skipNaN'>): number[] {
    return extremeCoords('argminCoords', this, options);
  }

  // Choose

  /** The elements that pass a condition, in row-major order, as a 1-D tensor. */
  choose<C extends Condition>(condition: C, ...rest: AfterCondition<C, Operand>): Tensor<D> {
    return withCondition('choose', core.choose, this, condition, rest);
  }

  /** The elements that pass a condition, and their flat indices. */
  chooseIndexed<C extends Condition>(
    condition: C,
    ...rest: AfterCondition<C, Operand>
  ): { values: Tensor<D>; indices: Indices } {
    const [values, indices] = withCondition<[Tensor<D>, Indices]>(
      'chooseIndexed',
      core.choose_indexed,
      this,
      condition,
      rest,
    );
    return { values, indices };
  }

  /** The elements that pass a condition, and their coordinates as a tensor for each axis. */
  chooseEntries<C extends Condition>(
    condition: C,
    ...rest: AfterCondition<C, Operand>
  ): { values: Tensor<D>; coords: Indices[] } {
    const [values, coords] = withCondition<[Tensor<D>, Indices[]]>(
      'chooseEntries',
      core.choose_entries,
      this,
      condition,
      rest,
    );
    return { values, coords };
  }

  /** How many elements pass a condition that takes no operand. */
  countWhere<O extends WhereOptions<Axes> = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, WhereOptions>,
  ): Reduced<O, number, Indices>;
  /** How many elements pass a condition. */
  countWhere<C extends Condition, O extends WhereOptions<Axes> = NoOptions>(
    condition: C,
    operand: OperandFor<C, Operand>,
    options?: Known<O, WhereOptions>,
  ): Reduced<O, number, Indices>;
  countWhere(condition: Condition, ...rest: unknown[]): number | Indices {
    return countWhere(this, condition, rest);
  }

  /** The index of the first element that passes a condition that takes no operand, or -1. */
  firstIndex<O extends WhereOptions = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, WhereOptions>,
  ): Reduced<O, number, Indices>;
  /** The index of the first element that passes a condition, or -1. It is a flat index where no axis is named. */
  firstIndex<C extends Condition, O extends WhereOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, Operand>,
    options?: Known<O, WhereOptions>,
  ): Reduced<O, number, Indices>;
  firstIndex(condition: Condition, ...rest: unknown[]): number | Indices {
    return findWhere('firstIndex', this, condition, rest);
  }

  /** The index of the last element that passes a condition that takes no operand, or -1. */
  lastIndex<O extends WhereOptions = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, WhereOptions>,
  ): Reduced<O, number, Indices>;
  /** The index of the last element that passes a condition, or -1. It is a flat index where no axis is named. */
  lastIndex<C extends Condition, O extends WhereOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, Operand>,
    options?: Known<O, WhereOptions>,
  ): Reduced<O, number, Indices>;
  lastIndex(condition: Condition, ...rest: unknown[]): number | Indices {
    return findWhere('lastIndex', this, condition, rest);
  }

  /** A copy in which the elements that pass a condition are replaced: `x.replaceWhere('isNaN', 0)`. */
  replaceWhere<C extends Condition>(
    condition: C,
    ...rest: AfterCondition<C, Operand, [replacement: Operand]>
  ): Tensor<D> {
    return replaceWhere(this, condition, rest);
  }

  // Select by mask

  /** NumPy's `x[mask]`: the mask covers the leading axes, so a 1-D one picks rows. With `axis`, it covers that one. */
  filter(mask: Mask | SparseTensor<'bool'> | TensorData, options?: AxisOptions): Tensor<D> {
    return filter(this, mask, options);
  }

  /** The flat indices of the non-zero elements. */
  flatnonzero(): Indices {
    return call('flatnonzero', core.flatnonzero, this);
  }

  /** The coordinates of the non-zero elements, as a tensor for each axis. */
  nonzero(): Indices[] {
    return call('nonzero', core.nonzero, this);
  }

  /** The coordinates of the non-zero elements, as a row for each element. */
  argwhere(): Indices {
    return call('argwhere', core.argwhere, this);
  }
}
