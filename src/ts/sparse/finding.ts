// The half of the sparse class that finds things: masks, questions, extremes and choosing.
import * as core from '#core';
import type { AfterCondition, Condition, ConditionOptions, OperandFor, UnaryCondition } from '../condition.js';
import type { Scalar } from '../data.js';
import type { DType } from '../dtype.js';
import { withCondition } from '../ops/choose.js';
import { between, compare, isClose, isIn, logic } from '../ops/masks.js';
import type { Axes, CloseOptions, Known, NoOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { Handle } from '../runtime/handle.js';
import { operand } from '../runtime/host-data.js';
import type { Indices, Mask, Operand, Tensor } from '../tensor.js';
import { ask, choose, extreme, extremeCoords, replaceWhere, where } from './ops.js';
import type { SparseTensor } from './tensor.js';
import type {
  Against,
  AsAsked,
  SparseChooseOptions,
  SparseReduced,
  SparseReduceOptions,
  SparseReplaceOptions,
  SparseSkipOptions,
  SparseWhereOptions,
} from './types.js';

type AfterChoosing<C extends Condition> = AfterCondition<C, Operand, [], SparseChooseOptions>;

/** The calls with which a {@link SparseTensor} finds things. Unstored cells count, with the fill as their value. */
export abstract class SparseFinding<D extends DType> extends Handle<D> {
  // Masks

  /** Where `x > other`. Against a scalar or a sparse tensor, a mask is sparse and has its own fill. */
  gt<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return compare('gt', this, other);
  }

  /** Where `x >= other`. */
  ge<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return compare('ge', this, other);
  }

  /** Where `x < other`. */
  lt<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return compare('lt', this, other);
  }

  /** Where `x <= other`. */
  le<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return compare('le', this, other);
  }

  /** Where `x == other`. NaN equals nothing. */
  eq<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return compare('eq', this, other);
  }

  /** Where `x != other`: the one comparison that NaN passes. */
  ne<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return compare('ne', this, other);
  }

  /** Where a cell is NaN. */
  isNaN(): SparseTensor<'bool'> {
    return compare('isNaN', this);
  }

  /** Where a cell is an infinity. */
  isInf(): SparseTensor<'bool'> {
    return compare('isInf', this);
  }

  /** Where a cell is neither NaN nor an infinity. */
  isFinite(): SparseTensor<'bool'> {
    return compare('isFinite', this);
  }

  /** Where `lo <= x <= hi`. The mask is dense if a bound is. */
  between<Lo extends Operand, Hi extends Operand>(
    lo: Lo,
    hi: Hi,
  ): Lo extends Scalar | SparseTensor ? Against<Hi, 'bool'> : Mask {
    return between(this, lo, hi);
  }

  /** Where `|x - other| <= atol + rtol * |other|`, or both are the same infinity. */
  isClose<Other extends Operand>(other: Other, options?: CloseOptions): Against<Other, 'bool'> {
    return isClose(this, other, options);
  }

  /** Where a cell equals one of the values. */
  isIn(values: Operand | ReadonlySet<Scalar>): SparseTensor<'bool'> {
    return isIn(this, values);
  }

  /** Where a cell passes a condition that takes no operand. */
  match(condition: UnaryCondition, ...rest: AfterCondition<UnaryCondition, never>): SparseTensor<'bool'>;
  /** Where a cell passes any one of the 16 conditions, given by name or by number. */
  match<C extends Condition, Other extends Operand = Scalar>(
    condition: C,
    operand: OperandFor<C, Other>,
    options?: ConditionOptions,
  ): Against<Other, 'bool'>;
  match(condition: Condition, ...rest: unknown[]): unknown {
    return withCondition('match', core.matches, this, condition, rest);
  }

  /** Where both are true. Here and in `or`, `xor` and `not`, any non-zero cell counts as true. */
  and<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return logic('and', this, other);
  }

  /** Where either is true. */
  or<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return logic('or', this, other);
  }

  /** Where just one of the two is true. */
  xor<Other extends Operand>(other: Other): Against<Other, 'bool'> {
    return logic('xor', this, other);
  }

  /** Where a cell is false, or zero. */
  not(): SparseTensor<'bool'> {
    return call('not', core.not, this);
  }

  // Ask

  /** Whether any cell is non-zero. */
  any<O extends SparseReduceOptions = NoOptions>(options?: Known<O, SparseReduceOptions>): SparseReduced<O, 'bool'> {
    return ask('any', this, options);
  }

  /** Whether every cell is non-zero. */
  all<O extends SparseReduceOptions = NoOptions>(options?: Known<O, SparseReduceOptions>): SparseReduced<O, 'bool'> {
    return ask('all', this, options);
  }

  /** Whether every cell is zero. */
  none<O extends SparseReduceOptions = NoOptions>(options?: Known<O, SparseReduceOptions>): SparseReduced<O, 'bool'> {
    return ask('none', this, options);
  }

  /** How many cells are non-zero. */
  count<O extends SparseReduceOptions = NoOptions>(options?: Known<O, SparseReduceOptions>): SparseReduced<O, 'int32'> {
    return ask('count', this, options);
  }

  /** Whether the shapes and all the cells are the same, whatever the fills. NaN equals nothing. */
  equals(other: Operand): boolean {
    return call('equals', core.equals, this, operand(other));
  }

  // Extremes

  /** The largest value, or NaN if there is one. */
  max<O extends SparseSkipOptions = NoOptions>(options?: Known<O, SparseSkipOptions>): SparseReduced<O, D> {
    return extreme('max', this, options);
  }

  /** The smallest value, or NaN if there is one. */
  min<O extends SparseSkipOptions = NoOptions>(options?: Known<O, SparseSkipOptions>): SparseReduced<O, D> {
    return extreme('min', this, options);
  }

  /** The first index of the largest value or of NaN: a flat one with no axis, and -1 where nothing is left to look at. */
  argmax<O extends SparseSkipOptions<number> = NoOptions>(
    options?: Known<O, SparseSkipOptions>,
  ): SparseReduced<O, 'int32'> {
    return extreme('argmax', this, options);
  }

  /** As `argmax`, for the smallest value. */
  argmin<O extends SparseSkipOptions<number> = NoOptions>(
    options?: Known<O, SparseSkipOptions>,
  ): SparseReduced<O, 'int32'> {
    return extreme('argmin', this, options);
  }

  /** Where `argmax()` is, as an index for each axis, however many cells there are. */
  argmaxCoords(options?: Pick<SparseSkipOptions, 'skipNaN' | 'stored'>): number[] {
    return extremeCoords('argmaxCoords', this, options);
  }

  /** Where `argmin()` is, as an index for each axis, however many cells there are. */
  argminCoords(options?: Pick<SparseSkipOptions, 'skipNaN' | 'stored'>): number[] {
    return extremeCoords('argminCoords', this, options);
  }

  // Choose

  /** The values that pass a condition, in row-major order, as a dense 1-D tensor. */
  choose<C extends Condition>(condition: C, ...rest: AfterChoosing<C>): Tensor<D> {
    return choose('choose', core.sparse_choose, this, condition, rest);
  }

  /** The values that pass a condition, and their flat indices, which must fit an int32. */
  chooseIndexed<C extends Condition>(condition: C, ...rest: AfterChoosing<C>): { values: Tensor<D>; indices: Indices } {
    const run = core.sparse_choose_indexed;
    const [values, indices] = choose<[Tensor<D>, Indices]>('chooseIndexed', run, this, condition, rest);
    return { values, indices };
  }

  /** The values that pass a condition, and their coordinates as a tensor for each axis. */
  chooseEntries<C extends Condition>(
    condition: C,
    ...rest: AfterChoosing<C>
  ): { values: Tensor<D>; coords: Indices[] } {
    const run = core.sparse_choose_entries;
    const [values, coords] = choose<[Tensor<D>, Indices[]]>('chooseEntries', run, this, condition, rest);
    return { values, coords };
  }

  /** How many cells pass a condition that takes no operand. */
  countWhere<O extends SparseWhereOptions<Axes> = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, SparseWhereOptions>,
  ): SparseReduced<O, 'int32'>;
  /** How many cells pass a condition. */
  countWhere<C extends Condition, O extends SparseWhereOptions<Axes> = NoOptions>(
    condition: C,
    operand: OperandFor<C, Operand>,
    options?: Known<O, SparseWhereOptions>,
  ): SparseReduced<O, 'int32'>;
  countWhere(condition: Condition, ...rest: unknown[]): unknown {
    return where('countWhere', this, condition, rest);
  }

  /** The index of the first cell that passes a condition that takes no operand, or -1. */
  firstIndex<O extends SparseWhereOptions = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, SparseWhereOptions>,
  ): SparseReduced<O, 'int32'>;
  /** The index of the first cell that passes a condition, or -1. It is a flat index where no axis is named. */
  firstIndex<C extends Condition, O extends SparseWhereOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, Operand>,
    options?: Known<O, SparseWhereOptions>,
  ): SparseReduced<O, 'int32'>;
  firstIndex(condition: Condition, ...rest: unknown[]): unknown {
    return where('firstIndex', this, condition, rest);
  }

  /** The index of the last cell that passes a condition that takes no operand, or -1. */
  lastIndex<O extends SparseWhereOptions = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, SparseWhereOptions>,
  ): SparseReduced<O, 'int32'>;
  /** The index of the last cell that passes a condition, or -1. It is a flat index where no axis is named. */
  lastIndex<C extends Condition, O extends SparseWhereOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, Operand>,
    options?: Known<O, SparseWhereOptions>,
  ): SparseReduced<O, 'int32'>;
  lastIndex(condition: Condition, ...rest: unknown[]): unknown {
    return where('lastIndex', this, condition, rest);
  }

  /** A copy in which the cells that pass a condition with no operand are replaced. Dense, unless `sparse` is set. */
  replaceWhere<O extends SparseReplaceOptions = NoOptions>(
    condition: UnaryCondition,
    replacement: Operand,
    options?: Known<O, SparseReplaceOptions>,
  ): AsAsked<O, D>;
  /** A copy in which the cells that pass a condition are replaced. Dense, unless `sparse` is set. */
  replaceWhere<C extends Condition, O extends SparseReplaceOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, Operand>,
    replacement: Operand,
    options?: Known<O, SparseReplaceOptions>,
  ): AsAsked<O, D>;
  replaceWhere(condition: Condition, ...rest: unknown[]): unknown {
    return replaceWhere(this, condition, rest);
  }

  /** The flat indices of the non-zero cells, which must fit an int32. */
  flatnonzero(): Indices {
    return call('flatnonzero', core.flatnonzero, this);
  }

  /** The coordinates of the non-zero cells, as a tensor for each axis. */
  nonzero(): Indices[] {
    return call('nonzero', core.nonzero, this);
  }

  /** The coordinates of the non-zero cells, as a row for each cell. */
  argwhere(): Indices {
    return call('argwhere', core.argwhere, this);
  }
}
