// The functions that make one tensor out of several.
import * as core from '#core';
import type { DTypeOf, TensorData } from './data.js';
import type { DeviceTensor } from './device/tensor.js';
import type { DType, Promoted } from './dtype.js';
import { BINARY, binary, type Divided } from './ops/arithmetic.js';
import { type AxisOptions, readOptions } from './options.js';
import { call } from './runtime/call.js';
import { Handle } from './runtime/handle.js';
import { operand, operands } from './runtime/host-data.js';
import type { CommonDType } from './select.js';
import type { SparseTensor } from './sparse/tensor.js';
import type { Against } from './sparse/types.js';
import type { Operand, Tensor } from './tensor.js';

/** The dtype in which all of a list of tensors meet. */
export type Joined<Parts extends readonly unknown[]> = Parts extends readonly [infer Only]
  ? DTypeOf<Only>
  : Parts extends readonly [infer First, ...infer Rest]
    ? Promoted<DTypeOf<First>, Extract<Joined<Rest>, DType>>
    : Promoted<DTypeOf<Parts[number]>, DTypeOf<Parts[number]>>;

type Parts = readonly (Tensor | SparseTensor | DeviceTensor | TensorData)[];

type IsSparse = { readonly kind: 'sparse' };

type IsOnDevice = { readonly kind: 'device' };

/** Those of some operands that are of a kind. Operands of type `any` count as dense. */
type OfKind<Operands, Kind> = 0 extends 1 & Operands ? never : Extract<Operands, Kind>;

/** On a device if any part is, and otherwise sparse if any part is. */
type JoinOf<P extends Parts> = [OfKind<P[number], IsOnDevice>] extends [never]
  ? [OfKind<P[number], IsSparse>] extends [never]
    ? Tensor<Joined<P>>
    : SparseTensor<Joined<P>>
  : DeviceTensor<Joined<P>>;

/** On a device if either side is. Sparse between a sparse tensor and a scalar or another sparse one. */
type Between<A, B, D extends DType> = [OfKind<A | B, IsOnDevice>] extends [never]
  ? OnHost<A, B, D>
  : DeviceTensor<'float32'>;

type OnHost<A, B, D extends DType> = A extends IsSparse
  ? Against<B, D>
  : B extends IsSparse
    ? Against<A, D>
    : Tensor<D>;

const JOINS = { concat: 0, stack: 1 } as const;

/** The receiver is whichever side is a tensor; of two, the one that is not a plain dense one. */
function between<R>(name: 'sub' | 'div', a: unknown, b: unknown): R {
  if (Handle.is(b) && (!Handle.is(a) || Handle.tagOf(b) > Handle.tagOf(a))) return binary(name, b, a, true);
  return Handle.is(a) ? binary(name, a, b) : call(name, core.binary_of_data, BINARY[name], operand(a), operand(b));
}

function join<R>(name: keyof typeof JOINS, tensors: unknown, options: unknown): R {
  return call(name, core.join, JOINS[name], operands(tensors), readOptions(name, options, ['axis']).axis);
}

/** `a - b`, where `a` may be a scalar: `sub(1, x)`. */
export function sub<A extends Operand | DeviceTensor, B extends Operand | DeviceTensor>(
  a: A,
  b: B,
): Between<A, B, CommonDType<A, B>> {
  return between('sub', a, b);
}

/** `a / b`, where `a` may be a scalar: `div(1, x)`. Integers give float64. */
export function div<A extends Operand | DeviceTensor, B extends Operand | DeviceTensor>(
  a: A,
  b: B,
): Between<A, A extends IsSparse ? A : B, Divided<CommonDType<A, B>>> {
  return between('div', a, b);
}

/** Joins tensors end to end along an axis that they have, the first by default. */
export function concat<const P extends Parts>(tensors: P, options?: AxisOptions): JoinOf<P> {
  return join('concat', tensors, options);
}

/** Joins tensors of one shape along a new axis, the first by default. */
export function stack<const P extends Parts>(tensors: P, options?: AxisOptions): JoinOf<P> {
  return join('stack', tensors, options);
}
