// The functions that make dense tensors.
import * as core from '#core';
import type { DTypeOf, Scalar } from './data.js';
import { type DType, optionalDtypeCode } from './dtype.js';
import { isRecord, readOptions } from './options.js';
import { call } from './runtime/call.js';
import { Handle } from './runtime/handle.js';
import { operand } from './runtime/host-data.js';
import type { Operand, Tensor } from './tensor.js';

/** The option of the calls that make a tensor. */
export interface DTypeOptions<D extends DType = DType> {
  /** The dtype of the result. */
  dtype?: D | undefined;
}

/** The options of {@link tensor}. */
export interface TensorOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** The length of each axis, of which one may be -1. Default: the shape that the data has. */
  shape?: readonly number[] | undefined;
}

const DTYPE = ['dtype'] as const;
const SHAPE_AND_DTYPE = ['shape', 'dtype'] as const;

/** @internal The number of the `dtype` in a call's options. */
export function dtypeOption(name: string, options: unknown): number | undefined {
  return optionalDtypeCode(name, readOptions(name, options, DTYPE).dtype);
}

/**
 * Copies data into a new tensor: a typed array, which sets the dtype; nested arrays, as float64, bool or int64; a scalar;
 * `{ data, shape, dtype }` or an ONNX Runtime tensor; an Arrow column; or an `ImageData`, as `[height, width, 4]`.
 */
export function tensor<Data extends Operand, D extends DType = DTypeOf<Data>>(
  data: Data,
  options?: TensorOptions<D>,
): Tensor<NoInfer<D>> {
  const { shape, dtype } = readOptions('tensor', options, SHAPE_AND_DTYPE);
  return call('tensor', core.make, operand(data), Handle.is(data), shape, optionalDtypeCode('tensor', dtype));
}

/** A tensor of zeros, float64 by default. */
export function zeros<D extends DType = 'float64'>(
  shape: readonly number[],
  options?: DTypeOptions<D>,
): Tensor<NoInfer<D>> {
  return call('zeros', core.full, shape, 0, dtypeOption('zeros', options));
}

/** A tensor of ones, float64 by default. */
export function ones<D extends DType = 'float64'>(
  shape: readonly number[],
  options?: DTypeOptions<D>,
): Tensor<NoInfer<D>> {
  return call('ones', core.full, shape, 1, dtypeOption('ones', options));
}

/** A tensor with one value everywhere. By default a number makes float64, a boolean bool, and a bigint int64. */
export function full<Value extends Scalar, D extends DType = DTypeOf<Value>>(
  shape: readonly number[],
  value: Value,
  options?: DTypeOptions<D>,
): Tensor<NoInfer<D>> {
  return call('full', core.full, shape, value, dtypeOption('full', options));
}

type Bound = number | bigint;

/** Counts from `start` up to, but not including, `stop`; given one number, from 0 up to it. int32 by default. */
export function arange<D extends DType = 'int32'>(
  start: Bound,
  ...rest:
    | [options?: DTypeOptions<D>]
    | [stop: Bound | undefined, options?: DTypeOptions<D>]
    | [stop: Bound | undefined, step: Bound | undefined, options?: DTypeOptions<D>]
): Tensor<NoInfer<D>> {
  const bounds: unknown[] = rest;
  const options = bounds.length > 2 || isRecord(bounds.at(-1)) ? bounds.pop() : undefined;
  return call('arange', core.arange, start, bounds[0], bounds[1], dtypeOption('arange', options));
}
