import * as core from '#core';
import type { DTypeOf, Scalar, TensorData } from '../data.js';
import type { DType, Promoted, ValueOf } from '../dtype.js';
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
} from '../ops/arithmetic.js';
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
} from '../ops/ranking.js';
import type { AxisOptions, Known, NoOptions, Reduced, SkipNaNOptions } from '../options.js';
import { call } from '../runtime/call.js';
import type { SparseTensor } from '../sparse/tensor.js';

import type { BincountOptions, IndexArray, IndexOperand, Indices, Operand, Tensor } from '../tensor.js';
import { DenseFinding } from './finding.js';

/** The calls with which a {@link Tensor} works on what it has found: selecting by index, ranking and arithmetic. */
export abstract class DenseComputing<D extends DType> extends DenseFinding<D> {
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

  // The dtype comes from `this` because the compiler cannot prove `Promoted<D, ...>` covariant in D.
  /** The matrix product. Either side may be a vector, whose axis the result then lacks. */
  matmul<E extends DType, O extends Tensor | SparseTensor | TensorData>(
    this: Tensor<E>,
    other: O,
  ): Tensor<Promoted<E, DTypeOf<O>>> {
    return matmul(this, other);
  }
}
