// The calls of a device tensor that find things: masks, questions, extremes and choosing.
import * as core from '#core';
import type { AfterCondition, Condition, OperandFor, UnaryCondition } from '../condition.js';
import type { Scalar, TensorData } from '../data.js';
import type { DType } from '../dtype.js';
import { countWhere, filter, findWhere, replaceWhere, withCondition } from '../ops/choose.js';
import { between, compare, isClose, isIn, logic } from '../ops/masks.js';
import { ask, extreme, extremeCoords } from '../ops/reductions.js';
import type { Axes, AxisOptions, CloseOptions, Known, NoOptions, ReduceOptions, SkipNaNOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { operand } from '../runtime/host-data.js';
import type { Mask, WhereOptions } from '../tensor.js';
import { DeviceHandle } from './handle.js';
import { later, named, reduced } from './later.js';
import type { DeviceIndices, DeviceMask, DeviceTensor } from './tensor.js';
import type { DeviceOperand, DeviceReduced } from './types.js';

/** The part of {@link DeviceTensor} that finds things. */
export abstract class DeviceFinding<D extends DType = DType> extends DeviceHandle<D> {
  // Masks

  /** Where `x > other`. */
  gt(other: DeviceOperand): DeviceMask {
    return compare('gt', this, other);
  }

  /** Where `x >= other`. */
  ge(other: DeviceOperand): DeviceMask {
    return compare('ge', this, other);
  }

  /** Where `x < other`. */
  lt(other: DeviceOperand): DeviceMask {
    return compare('lt', this, other);
  }

  /** Where `x <= other`. */
  le(other: DeviceOperand): DeviceMask {
    return compare('le', this, other);
  }

  /** Where `x == other`. */
  eq(other: DeviceOperand): DeviceMask {
    return compare('eq', this, other);
  }

  /** Where `x != other`. */
  ne(other: DeviceOperand): DeviceMask {
    return compare('ne', this, other);
  }

  /** Where an element is NaN. */
  isNaN(): DeviceMask {
    return compare('isNaN', this);
  }

  /** Where an element is an infinity. */
  isInf(): DeviceMask {
    return compare('isInf', this);
  }

  /** Where an element is neither NaN nor an infinity. */
  isFinite(): DeviceMask {
    return compare('isFinite', this);
  }

  /** Where `lo <= x <= hi`. */
  between(lo: DeviceOperand, hi: DeviceOperand): DeviceMask {
    return between(this, lo, hi);
  }

  /** Where `|x - other| <= atol + rtol * |other|`. Two tensors must both be float32. */
  isClose(other: DeviceOperand, options?: CloseOptions): DeviceMask {
    return isClose(this, other, options);
  }

  /** Where an element equals one of the values. */
  isIn(values: DeviceOperand | ReadonlySet<Scalar>): DeviceMask {
    return isIn(this, values);
  }

  /** Where an element passes a condition. For `epsEq` and `epsNe`, two tensors must both be float32. */
  match<C extends Condition>(condition: C, ...rest: AfterCondition<C, DeviceOperand>): DeviceMask {
    return withCondition('match', core.matches, this, condition, rest);
  }

  /** Where both are true, or non-zero. */
  and(other: DeviceOperand): DeviceMask {
    return logic('and', this, other);
  }

  /** Where either is true, or non-zero. */
  or(other: DeviceOperand): DeviceMask {
    return logic('or', this, other);
  }

  /** Where just one of the two is true, or non-zero. */
  xor(other: DeviceOperand): DeviceMask {
    return logic('xor', this, other);
  }

  /** Where an element is false, or zero. */
  not(): DeviceMask {
    return call('not', core.not, this);
  }

  // Ask

  /** Whether any element is non-zero. */
  any<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): DeviceReduced<O, 'bool'> {
    return reduced('any', options, () => ask('any', this, options));
  }

  /** Whether every element is non-zero. */
  all<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): DeviceReduced<O, 'bool'> {
    return reduced('all', options, () => ask('all', this, options));
  }

  /** Whether every element is zero. */
  none<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): DeviceReduced<O, 'bool'> {
    return reduced('none', options, () => ask('none', this, options));
  }

  /** How many elements are non-zero. */
  count<O extends ReduceOptions = NoOptions>(options?: Known<O, ReduceOptions>): DeviceReduced<O, 'int32'> {
    return reduced('count', options, () => ask('count', this, options));
  }

  /** Whether the shapes and all the values are the same. NaN equals nothing. */
  equals(other: DeviceOperand): Promise<boolean> {
    return later('equals', () => call('equals', core.equals, this, operand(other)));
  }

  // Extremes

  /** The largest element, or the first NaN. */
  max<O extends SkipNaNOptions = NoOptions>(options?: Known<O, SkipNaNOptions>): DeviceReduced<O, D> {
    return reduced('max', options, () => extreme('max', this, options));
  }

  /** The smallest element, or the first NaN. */
  min<O extends SkipNaNOptions = NoOptions>(options?: Known<O, SkipNaNOptions>): DeviceReduced<O, D> {
    return reduced('min', options, () => extreme('min', this, options));
  }

  /** The first index of the largest element or of NaN, and -1 where `skipNaN` leaves nothing. */
  argmax<O extends SkipNaNOptions<number> = NoOptions>(options?: Known<O, SkipNaNOptions>): DeviceReduced<O, 'int32'> {
    return reduced('argmax', options, () => extreme('argmax', this, options));
  }

  /** As `argmax`, for the smallest element. */
  argmin<O extends SkipNaNOptions<number> = NoOptions>(options?: Known<O, SkipNaNOptions>): DeviceReduced<O, 'int32'> {
    return reduced('argmin', options, () => extreme('argmin', this, options));
  }

  /** Where `argmax()` is, as an index for each axis. */
  argmaxCoords(options?: Pick<SkipNaNOptions, 'skipNaN'>): Promise<number[]> {
    return later('argmaxCoords', () => extremeCoords('argmaxCoords', this, options));
  }

  /** Where `argmin()` is, as an index for each axis. */
  argminCoords(options?: Pick<SkipNaNOptions, 'skipNaN'>): Promise<number[]> {
    return later('argminCoords', () => extremeCoords('argminCoords', this, options));
  }

  // Choose

  /** The elements that pass a condition, in row-major order. Only their count is read back. */
  choose<C extends Condition>(condition: C, ...rest: AfterCondition<C, DeviceOperand>): Promise<DeviceTensor<D>> {
    return later('choose', () => withCondition('choose', core.choose, this, condition, rest));
  }

  /** The elements that pass a condition, and their flat indices. */
  chooseIndexed<C extends Condition>(
    condition: C,
    ...rest: AfterCondition<C, DeviceOperand>
  ): Promise<{ values: DeviceTensor<D>; indices: DeviceIndices }> {
    return later(
      'chooseIndexed',
      () => withCondition('chooseIndexed', core.choose_indexed, this, condition, rest),
      ([values, indices]: [DeviceTensor<D>, DeviceIndices]) => ({ values, indices }),
    );
  }

  /** The elements that pass a condition, and their coordinates as a tensor for each axis. */
  chooseEntries<C extends Condition>(
    condition: C,
    ...rest: AfterCondition<C, DeviceOperand>
  ): Promise<{ values: DeviceTensor<D>; coords: DeviceIndices[] }> {
    return later(
      'chooseEntries',
      () => withCondition('chooseEntries', core.choose_entries, this, condition, rest),
      named<DeviceTensor<D>, DeviceIndices[]>,
    );
  }

  /** How many elements pass a condition that takes no operand. */
  countWhere<O extends WhereOptions<Axes> = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, WhereOptions>,
  ): DeviceReduced<O, 'int32'>;
  /** How many elements pass a condition. */
  countWhere<C extends Condition, O extends WhereOptions<Axes> = NoOptions>(
    condition: C,
    operand: OperandFor<C, DeviceOperand>,
    options?: Known<O, WhereOptions>,
  ): DeviceReduced<O, 'int32'>;
  countWhere(condition: Condition, ...rest: unknown[]): Promise<number> | DeviceIndices {
    return reduced('countWhere', rest.at(-1), () => countWhere(this, condition, rest));
  }

  /** The index, or -1, of the first element that passes a condition that takes no operand. */
  firstIndex<O extends WhereOptions = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, WhereOptions>,
  ): DeviceReduced<O, 'int32'>;
  /** The index, or -1, of the first element that passes a condition. */
  firstIndex<C extends Condition, O extends WhereOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, DeviceOperand>,
    options?: Known<O, WhereOptions>,
  ): DeviceReduced<O, 'int32'>;
  firstIndex(condition: Condition, ...rest: unknown[]): Promise<number> | DeviceIndices {
    return reduced('firstIndex', rest.at(-1), () => findWhere('firstIndex', this, condition, rest));
  }

  /** The index, or -1, of the last element that passes a condition that takes no operand. */
  lastIndex<O extends WhereOptions = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, WhereOptions>,
  ): DeviceReduced<O, 'int32'>;
  /** The index, or -1, of the last element that passes a condition. */
  lastIndex<C extends Condition, O extends WhereOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, DeviceOperand>,
    options?: Known<O, WhereOptions>,
  ): DeviceReduced<O, 'int32'>;
  lastIndex(condition: Condition, ...rest: unknown[]): Promise<number> | DeviceIndices {
    return reduced('lastIndex', rest.at(-1), () => findWhere('lastIndex', this, condition, rest));
  }

  /** A copy in which the elements that pass a condition are replaced. */
  replaceWhere<C extends Condition>(
    condition: C,
    ...rest: AfterCondition<C, DeviceOperand, [replacement: DeviceOperand]>
  ): DeviceTensor<D> {
    return replaceWhere(this, condition, rest);
  }

  // Select by mask

  /** NumPy's `x[mask]`: the mask covers the leading axes, or with `axis`, that one. */
  filter(mask: DeviceMask | Mask | TensorData, options?: AxisOptions): Promise<DeviceTensor<D>> {
    return later('filter', () => filter(this, mask, options));
  }

  /** The flat indices of the non-zero elements. */
  flatnonzero(): Promise<DeviceIndices> {
    return later('flatnonzero', () => call('flatnonzero', core.flatnonzero, this));
  }

  /** The coordinates of the non-zero elements, as a tensor for each axis. */
  nonzero(): Promise<DeviceIndices[]> {
    return later('nonzero', () => call('nonzero', core.nonzero, this));
  }

  /** The coordinates of the non-zero elements, as a row for each element. */
  argwhere(): Promise<DeviceIndices> {
    return later('argwhere', () => call('argwhere', core.argwhere, this));
  }
}
