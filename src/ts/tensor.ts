import * as core from '#core';
import type { AfterCondition, Condition, ConditionOptions, OperandFor, UnaryCondition } from './condition.js';
import type { DTypeOf, IntegerArray, Nested, NestedValues, Scalar, TensorData, TensorObject } from './data.js';
import { sendTo } from './device/choice.js';
import type { DeviceTensor } from './device/tensor.js';
import type { DeviceChoice } from './device/types.js';
import { type DType, dtypeCode, type IntegerDType, type Promoted, type TypedArrayOf, type ValueOf } from './dtype.js';
import { fail } from './error.js';
import {
  alongAxis,
  binary,
  type Clipped,
  clip,
  type Divided,
  type Floating,
  type Met,
  matmul,
  type Summed,
  total,
  type UnlessBool,
  unary,
} from './ops/arithmetic.js';
import { countWhere, filter, findWhere, replaceWhere, withCondition } from './ops/choose.js';
import { between, compare, isClose, isIn, logic } from './ops/masks.js';
import {
  bincount,
  type SearchOptions,
  type SortOptions,
  scatter,
  searchsorted,
  sort,
  type TopkOptions,
  take,
  topk,
} from './ops/ranking.js';
import { ask, extreme, extremeCoords } from './ops/reductions.js';
import { squeeze, type ViewSpec, view } from './ops/views.js';
import type {
  Axes,
  AxisOptions,
  CloseOptions,
  Known,
  NoOptions,
  Reduced,
  ReduceOptions,
  SkipNaNOptions,
} from './options.js';
import { readOptions } from './options.js';
import { formatElements, heading } from './print.js';
import { call } from './runtime/call.js';
import { DENSE, registerKind } from './runtime/frame.js';
import { Handle } from './runtime/handle.js';
import { operand } from './runtime/host-data.js';
import { checkNestable, nest } from './runtime/nested.js';
import type { SparseTensor } from './sparse/tensor.js';

/** A tensor of booleans, stored as bits. */
export type Mask = Tensor<'bool'>;

/** Indices and counts. */
export type Indices = Tensor<'int32'>;

/** A scalar, a tensor, or an array in place of a tensor. */
export type Operand = Scalar | Tensor | SparseTensor | TensorData;

/** Indices as a tensor, a typed array or a JS array. A negative one counts from the end. */
export type IndexArray = Tensor<IntegerDType> | IntegerArray | Nested<number | bigint>;

/** One index or many. */
export type IndexOperand = number | bigint | IndexArray;

/** The options of `bincount`. */
export interface BincountOptions {
  /** The fewest bins. */
  minLength?: number | undefined;
  /** What each element adds to its bin, in place of 1. */
  weights?: Tensor | TensorData | undefined;
}

/** The options of `countWhere`, `firstIndex` and `lastIndex`. */
export interface WhereOptions<Axis = number> extends ReduceOptions<Axis>, ConditionOptions {}

const WHERE = ['where'] as const;

/** A dense, N-dimensional array. Its calls are synchronous, and run on SIMD wasm. */
export class Tensor<out D extends DType = DType> extends Handle<D> {
  /** Tells it from the other kinds of tensor. */
  get kind(): 'dense' {
    return 'dense';
  }

  /** The name of the class. */
  get [Symbol.toStringTag](): string {
    return 'Tensor';
  }

  // Look

  /** One element, by an index for each axis. */
  get(...index: number[]): ValueOf<D> {
    return call('get', core.get, this, index);
  }

  /** The element of a tensor that has just one. */
  item(): ValueOf<D> {
    return call('item', core.item, this);
  }

  /** A copy of the elements in row-major order. A mask gives bytes of 0 and 1. */
  toTypedArray(): TypedArrayOf<D> {
    return call('toTypedArray', core.elements, this);
  }

  /** A copy as nested JS arrays. */
  toArray(): NestedValues<D> {
    checkNestable('toArray', this);
    return nest(this, call('toArray', core.elements, this)) as NestedValues<D>;
  }

  /** A copy as plain data, fit for `postMessage` and for `tensor()`. */
  toObject(): TensorObject<D> {
    const data = call<TypedArrayOf<D>>('toObject', core.elements, this);
    return { dtype: this.dtype, shape: [...this.shape], data };
  }

  /** The dtype, the shape and the elements, shortened where there are many. */
  override toString(): string {
    if (this.isDisposed) return heading(this);
    return `${heading(this)}\n${formatElements(this, (index) => this.get(...index))}`;
  }

  /** A view of each position along axis 0. */
  *[Symbol.iterator](): IterableIterator<Tensor<D>> {
    Handle.storageOf('iteration', this);
    if (this.ndim === 0) fail('SHAPE', 'iteration', 'a 0-d tensor has no axis to go along; read it with item()');
    for (let index = 0; index < this.shape[0]; index++) yield this.view(index);
  }

  // Views

  /** NumPy's `x[...]`, with an argument for each axis: `x.view(0, '1:-1', '::2')`. It shares the data. */
  view(...specs: ViewSpec[]): Tensor<D> {
    return view(this, specs);
  }

  /** A view with the axes in that order, or with none given, reversed. */
  transpose(axes?: readonly number[]): Tensor<D> {
    return call('transpose', core.transpose, this, axes);
  }

  /** A view without the named axes of length 1, or with none named, without all of them. */
  squeeze(options?: AxisOptions<Axes>): Tensor<D> {
    return squeeze(this, options);
  }

  /** A view with a new axis of length 1 at that position. */
  expandDims(axis: Axes): Tensor<D> {
    return call('expandDims', core.expand_dims, this, axis);
  }

  /** A read-only view that repeats the elements to fill a shape. */
  broadcastTo(shape: readonly number[]): Tensor<D> {
    return call('broadcastTo', core.broadcast_to, this, shape);
  }

  /** The same elements in another shape, where one length may be -1. A view, or where that cannot be, a read-only copy. */
  reshape(shape: readonly number[]): Tensor<D> {
    return call('reshape', core.reshape, this, shape);
  }

  // Copy and write

  /** A contiguous, writable copy. */
  clone(): Tensor<D> {
    return call('clone', core.copy, this);
  }

  /** A copy in another dtype. Float to integer truncates and saturates, with NaN as 0; integer to integer wraps. */
  astype<E extends DType>(dtype: E): Tensor<E> {
    return call('astype', core.astype, this, dtypeCode('astype', dtype));
  }

  /** A sparse copy, which stores the elements that differ from `fill`, 0 by default. */
  toSparse(options?: { fill?: Scalar | undefined }): SparseTensor<D> {
    return call('toSparse', core.to_sparse, this, readOptions('toSparse', options, ['fill']).fill);
  }

  /** An immutable copy on a device: `'auto'`, `'webgpu'`, `'wasm'`, or wherever another tensor is. */
  to(device: DeviceChoice): Promise<DeviceTensor<D>> {
    return sendTo(this, device);
  }

  /** Writes one element. */
  set(index: readonly number[], value: Scalar): this {
    call('set', core.set, this, index, value);
    return this;
  }

  /** Writes a scalar, or values that broadcast, over every element, or only `where` a mask is true. */
  assign(value: Operand, options?: { where?: Mask | SparseTensor<'bool'> | TensorData | undefined }): this {
    call('assign', core.assign, this, operand(value), operand(readOptions('assign', options, WHERE).where));
    return this;
  }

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

  // Select by index

  /** The elements at these flat indices, in their shape. With `axis`, the rows or columns at these positions of it. */
  take(indices: IndexOperand, options?: AxisOptions): Tensor<D> {
    return take('take', this, indices, options);
  }

  /** From each lane along an axis, the elements at that lane's own indices, such as `argsort` gives. */
  takeAlongAxis(indices: IndexArray, options?: AxisOptions): Tensor<D> {
    return take('takeAlongAxis', this, indices, options);
  }

  /** Writes values, which broadcast, to the cells that `take` would read. Of equal indices, the last wins. */
  put(indices: IndexOperand, values: Operand, options?: AxisOptions): this {
    return scatter('put', this, indices, values, options);
  }

  /** Adds values, which broadcast, to the cells that `take` would read. Equal indices all count. */
  scatterAdd(indices: IndexOperand, values: Operand, options?: AxisOptions): this {
    return scatter('scatterAdd', this, indices, values, options);
  }

  // Rank

  /** The `k` largest values along an axis, best first, and their indices. A `k` past the axis gives all of it. */
  topk(k: number, options?: TopkOptions): { values: Tensor<D>; indices: Indices } {
    return topk(this, k, options);
  }

  /** A copy that is sorted along an axis. NaN is the largest value. */
  sort(options?: SortOptions): Tensor<D> {
    return sort('sort', this, options);
  }

  /** The indices that sort along an axis. Ties keep their order. */
  argsort(options?: SortOptions): Indices {
    return sort('argsort', this, options);
  }

  /** The distinct values in rising order, how often each occurs, and for each element the place of its value. */
  unique(): { values: Tensor<D>; counts: Indices; inverse: Indices } {
    const [values, counts, inverse] = call<[Tensor<D>, Indices, Indices]>('unique', core.unique, this);
    return { values, counts, inverse };
  }

  /** Where each value would go in this sorted 1-D tensor to keep it sorted: a number for a scalar. */
  searchsorted<V extends Operand>(values: V, options?: SearchOptions): V extends Scalar ? number : Indices {
    return searchsorted(this, values, options);
  }

  /** How often each whole number from 0 up occurs. */
  bincount(options?: BincountOptions & { weights?: undefined }): Indices;
  /** For each whole number from 0 up, the sum of the weights of the elements that equal it. */
  bincount(options: BincountOptions & { weights: Tensor | TensorData }): Tensor<'float64'>;
  /** Counts, or sums of weights if there are any. */
  bincount(options?: BincountOptions): Tensor<'int32' | 'float64'>;
  bincount(options?: BincountOptions): Tensor {
    return bincount(this, options);
  }

  // Arithmetic

  /** `x + other`. Here and below, the two broadcast, a scalar takes this dtype, and integers wrap. */
  add<O extends Operand>(other: O): Tensor<Met<D, O>> {
    return binary('add', this, other);
  }

  /** `x - other`. */
  sub<O extends Operand>(other: O): Tensor<Met<D, O>> {
    return binary('sub', this, other);
  }

  /** `x * other`. */
  mul<O extends Operand>(other: O): Tensor<Met<D, O>> {
    return binary('mul', this, other);
  }

  /** `x / other`. Integers give float64. */
  div<O extends Operand>(other: O): Tensor<Divided<Met<D, O>>> {
    return binary('div', this, other);
  }

  /** `x ** other`. Integers have no negative powers. */
  pow<O extends Operand>(other: O): Tensor<UnlessBool<Met<D, O>, 'int8'>> {
    return binary('pow', this, other);
  }

  /** The smaller of the two, or NaN where either is. */
  minimum<O extends Operand>(other: O): Tensor<Met<D, O>> {
    return binary('minimum', this, other);
  }

  /** The larger of the two, or NaN where either is. */
  maximum<O extends Operand>(other: O): Tensor<Met<D, O>> {
    return binary('maximum', this, other);
  }

  /** `-x`. */
  neg(): Tensor<D> {
    return unary('neg', this);
  }

  /** `|x|`. */
  abs(): Tensor<D> {
    return unary('abs', this);
  }

  /** The square root. */
  sqrt(): Tensor<Floating<D>> {
    return unary('sqrt', this);
  }

  /** `e ** x`. */
  exp(): Tensor<Floating<D>> {
    return unary('exp', this);
  }

  /** The natural logarithm. */
  log(): Tensor<Floating<D>> {
    return unary('log', this);
  }

  /** `1 / (1 + e ** -x)`. */
  sigmoid(): Tensor<Floating<D>> {
    return unary('sigmoid', this);
  }

  /** Rounds down. */
  floor(): Tensor<D> {
    return unary('floor', this);
  }

  /** Rounds up. */
  ceil(): Tensor<D> {
    return unary('ceil', this);
  }

  /** Rounds to the nearest whole number, and a half to the even one. */
  round(): Tensor<UnlessBool<D, 'float32'>> {
    return unary('round', this);
  }

  /** Raises what is under `lo` and lowers what is over `hi`. A bound of `null` does not apply. */
  clip<Lo extends Operand | null | undefined, Hi extends Operand | null | undefined = undefined>(
    lo: Lo,
    hi?: Hi,
  ): Tensor<Clipped<D, Lo, Hi>> {
    return clip(this, lo, hi);
  }

  /** The sum. Floats add up in float64; a mask gives int32, and integers of up to 32 bits give float64. */
  sum<O extends SkipNaNOptions = NoOptions>(
    options?: Known<O, SkipNaNOptions>,
  ): Reduced<O, ValueOf<Summed<D>>, Tensor<Summed<D>>> {
    return total('sum', this, options);
  }

  /** The mean, which is NaN where there is nothing to take it of. Integers give float64. */
  mean<O extends SkipNaNOptions = NoOptions>(
    options?: Known<O, SkipNaNOptions>,
  ): Reduced<O, number, Tensor<Divided<D>>> {
    return total('mean', this, options);
  }

  /** Running sums along an axis, or with none, of all elements as a 1-D tensor. */
  cumsum(options?: AxisOptions): Tensor<Summed<D>> {
    return alongAxis('cumsum', this, options);
  }

  /** `e ** x`, scaled to sum to 1 along an axis, the last by default. -Infinity gives 0. */
  softmax(options?: AxisOptions): Tensor<Floating<D>> {
    return alongAxis('softmax', this, options);
  }

  /** The matrix product. Either side may be a vector, whose axis the result then lacks. */
  matmul<O extends Tensor | SparseTensor | TensorData>(other: O): Tensor<Promoted<D, DTypeOf<O>>> {
    return matmul(this, other);
  }
}

registerKind(DENSE, Tensor);
