import * as core from '#core';
import type { NestedValues, Scalar, TensorData } from '../data.js';
import { type DType, dtypeCode, type IntegerDType, type TypedArrayOf, type ValueOf } from '../dtype.js';
import { alongAxis, binary, clip, matmul, total, unary } from '../ops/arithmetic.js';
import { type SortOptions, sort, type TopkOptions, take, topk } from '../ops/ranking.js';
import { squeeze, type ViewSpec, view } from '../ops/views.js';
import {
  type Axes,
  type AxisOptions,
  type Known,
  type NoOptions,
  readOptions,
  type SkipNaNOptions,
} from '../options.js';
import { call } from '../runtime/call.js';
import { DEVICE, registerKind } from '../runtime/frame.js';
import { checkNestable, nest } from '../runtime/nested.js';
import type { IndexArray, IndexOperand, Tensor } from '../tensor.js';
import { DeviceFinding } from './finding.js';
import { later, reduced } from './later.js';
import type { DeviceSparseTensor } from './sparse.js';
import type { DeviceOperand, DeviceReduced, GpuBufferCopy } from './types.js';

/** A mask on a device, stored as bits. */
export type DeviceMask = DeviceTensor<'bool'>;

/** Indices and counts on a device. */
export type DeviceIndices = DeviceTensor<'int32'>;

/**
 * An immutable dense tensor on WebGPU or on wasm, from `await tensor.to(device)`. Its calls have the names and the
 * answers of a `Tensor`'s. Those that give a tensor only queue their work; those that need a read give a promise.
 */
export class DeviceTensor<out D extends DType = DType> extends DeviceFinding<D> {
  /** Tells it from the other kinds of tensor. */
  get kind(): 'device' {
    return 'device';
  }

  /** The name of the class. */
  get [Symbol.toStringTag](): string {
    return 'DeviceTensor';
  }

  // Read

  /** One element, by an index for each axis. */
  get(...index: number[]): Promise<ValueOf<D>> {
    return later('get', () => call('get', core.get, this, index));
  }

  /** The element of a tensor that has just one. */
  item(): Promise<ValueOf<D>> {
    return later('item', () => call('item', core.item, this));
  }

  /** A copy of the elements in row-major order. A mask gives bytes of 0 and 1. */
  toTypedArray(): Promise<TypedArrayOf<D>> {
    return later('toTypedArray', () => call('toTypedArray', core.device_elements, this));
  }

  /** A copy as nested JS arrays. */
  toArray(): Promise<NestedValues<D>> {
    const start = (): number => {
      checkNestable('toArray', this);
      return call('toArray', core.device_elements, this);
    };
    return later('toArray', start, (flat: ArrayLike<unknown>) => nest(this, flat) as NestedValues<D>);
  }

  /** A copy on the host. */
  toTensor(): Promise<Tensor<D>> {
    return later('toTensor', () => call('toTensor', core.to_host, this));
  }

  /** The elements other than `fill`, by default 0, as a sparse tensor on this device. */
  toSparse(options?: { fill?: Scalar | undefined }): Promise<DeviceSparseTensor<D>> {
    return later('toSparse', () =>
      call('toSparse', core.to_sparse, this, readOptions('toSparse', options, ['fill']).fill),
    );
  }

  /** A contiguous copy for your own shaders; a mask as bits, lowest first, in 32-bit words. Not on `'wasm'`. */
  gpuBuffer(): Promise<GpuBufferCopy> {
    let copy: GpuBufferCopy;
    const start = (): number => {
      const ticket = call<number>('gpuBuffer', core.export_buffer, this);
      copy = { buffer: core.take_exported(), device: core.take_exported() };
      return ticket;
    };
    return later('gpuBuffer', start, () => copy);
  }

  // Views

  /** NumPy's `x[...]`, with an argument for each axis. It shares the data. */
  view(...specs: ViewSpec[]): DeviceTensor<D> {
    return view(this, specs);
  }

  /** A view with the axes in that order, or with none given, reversed. */
  transpose(axes?: readonly number[]): DeviceTensor<D> {
    return call('transpose', core.transpose, this, axes);
  }

  /** A view without the named axes of length 1, or with none named, without all of them. */
  squeeze(options?: AxisOptions<Axes>): DeviceTensor<D> {
    return squeeze(this, options);
  }

  /** A view with a new axis of length 1 at that position. */
  expandDims(axis: Axes): DeviceTensor<D> {
    return call('expandDims', core.expand_dims, this, axis);
  }

  /** A view that repeats the elements to fill a shape. */
  broadcastTo(shape: readonly number[]): DeviceTensor<D> {
    return call('broadcastTo', core.broadcast_to, this, shape);
  }

  /** The same elements in another shape, where one length may be -1. A view, or where that cannot be, a copy. */
  reshape(shape: readonly number[]): DeviceTensor<D> {
    return call('reshape', core.reshape, this, shape);
  }

  /** A copy in another dtype. Both dtypes must have 32 bits or fewer. */
  astype<E extends DType>(dtype: E): DeviceTensor<E> {
    return call('astype', core.astype, this, dtypeCode('astype', dtype));
  }

  // Select by index, and rank

  /** The elements at these flat indices, or positions of `axis`. A bad index rejects the reads that depend on it. */
  take(indices: IndexOperand | DeviceTensor<IntegerDType>, options?: AxisOptions): DeviceTensor<D> {
    return take('take', this, indices, options);
  }

  /** From each lane along an axis, the elements at that lane's own indices, such as `argsort` gives. */
  takeAlongAxis(indices: IndexArray | DeviceTensor<IntegerDType>, options?: AxisOptions): DeviceTensor<D> {
    return take('takeAlongAxis', this, indices, options);
  }

  /** The `k` largest values along an axis, best first, and their indices. A `k` past the axis gives all of it. */
  topk(k: number, options?: TopkOptions): { values: DeviceTensor<D>; indices: DeviceIndices } {
    return topk(this, k, options);
  }

  /** A copy that is sorted along an axis. NaN is the largest value. */
  sort(options?: SortOptions): DeviceTensor<D> {
    return sort('sort', this, options);
  }

  /** The indices that sort along an axis. Ties keep their order. */
  argsort(options?: SortOptions): DeviceIndices {
    return sort('argsort', this, options);
  }

  // Arithmetic

  /** `x + other`. Here and below, a device works in float32 alone, and refuses other dtypes with `DTYPE`. */
  add(other: DeviceOperand): DeviceTensor<'float32'> {
    return binary('add', this, other);
  }

  /** `x - other`. */
  sub(other: DeviceOperand): DeviceTensor<'float32'> {
    return binary('sub', this, other);
  }

  /** `x * other`. */
  mul(other: DeviceOperand): DeviceTensor<'float32'> {
    return binary('mul', this, other);
  }

  /** `x / other`. */
  div(other: DeviceOperand): DeviceTensor<'float32'> {
    return binary('div', this, other);
  }

  /** `x ** other`. */
  pow(other: DeviceOperand): DeviceTensor<'float32'> {
    return binary('pow', this, other);
  }

  /** The smaller of the two. */
  minimum(other: DeviceOperand): DeviceTensor<'float32'> {
    return binary('minimum', this, other);
  }

  /** The larger of the two. */
  maximum(other: DeviceOperand): DeviceTensor<'float32'> {
    return binary('maximum', this, other);
  }

  /** `-x`. */
  neg(): DeviceTensor<'float32'> {
    return unary('neg', this);
  }

  /** `|x|`. */
  abs(): DeviceTensor<'float32'> {
    return unary('abs', this);
  }

  /** The square root. */
  sqrt(): DeviceTensor<'float32'> {
    return unary('sqrt', this);
  }

  /** `e ** x`. */
  exp(): DeviceTensor<'float32'> {
    return unary('exp', this);
  }

  /** The natural logarithm. */
  log(): DeviceTensor<'float32'> {
    return unary('log', this);
  }

  /** `1 / (1 + e ** -x)`. */
  sigmoid(): DeviceTensor<'float32'> {
    return unary('sigmoid', this);
  }

  /** Rounds down. */
  floor(): DeviceTensor<'float32'> {
    return unary('floor', this);
  }

  /** Rounds up. */
  ceil(): DeviceTensor<'float32'> {
    return unary('ceil', this);
  }

  /** Rounds to the nearest whole number, and a half to the even one. */
  round(): DeviceTensor<'float32'> {
    return unary('round', this);
  }

  /** Raises what is under `lo` and lowers what is over `hi`. A bound of `null` does not apply. */
  clip(lo: DeviceOperand | null | undefined, hi?: DeviceOperand | null): DeviceTensor<'float32'> {
    return clip(this, lo, hi);
  }

  /** The sum. */
  sum<O extends SkipNaNOptions = NoOptions>(options?: Known<O, SkipNaNOptions>): DeviceReduced<O, 'float32'> {
    return reduced('sum', options, () => total('sum', this, options));
  }

  /** The mean. */
  mean<O extends SkipNaNOptions = NoOptions>(options?: Known<O, SkipNaNOptions>): DeviceReduced<O, 'float32'> {
    return reduced('mean', options, () => total('mean', this, options));
  }

  /** Running sums along an axis, or with none, of all elements as a 1-D tensor. */
  cumsum(options?: AxisOptions): DeviceTensor<'float32'> {
    return alongAxis('cumsum', this, options);
  }

  /** `e ** x`, scaled to sum to 1 along an axis, the last by default. -Infinity gives 0. */
  softmax(options?: AxisOptions): DeviceTensor<'float32'> {
    return alongAxis('softmax', this, options);
  }

  /** The matrix product. Either side may be a vector, whose axis the result then lacks. */
  matmul(other: DeviceTensor | Tensor | TensorData): DeviceTensor<'float32'> {
    return matmul(this, other);
  }
}

registerKind(DEVICE, DeviceTensor);
