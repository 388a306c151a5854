// The arguments of the arithmetic calls, which several kinds of tensor have, and the dtypes of their results.
import * as core from '#core';
import type { DTypeOf, Scalar } from '../data.js';
import type { DType, FloatDType, Promoted } from '../dtype.js';
import { readOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { operand } from '../runtime/host-data.js';

/** The dtype in which a tensor of dtype `D` meets an operand. A scalar takes that of the tensor. */
export type Met<D extends DType, Other> = Other extends Scalar ? D : Promoted<D, DTypeOf<Other>>;

/** The dtype of a quotient or a mean: float64 unless it is a float already. */
export type Divided<D extends DType> = D extends FloatDType ? D : 'float64';

/** The dtype of `sqrt` and its like: the smallest float that NumPy turns a dtype into. */
export type Floating<D extends DType> = Promoted<D, 'float32'>;

/** A dtype, or for bool, the one that stands in for it. */
export type UnlessBool<D extends DType, Instead extends DType> = D extends 'bool' ? Instead : D;

/** The dtype of a sum: int32 for bool, and float64 for integers of up to 32 bits. */
export type Summed<D extends DType> = D extends 'bool' ? 'int32' : D extends 'int64' | 'uint64' ? D : Divided<D>;

/** The dtype of `clip`, where a bound that is left out has no say. */
export type Clipped<D extends DType, Lo, Hi> = Bounded<Bounded<D, Lo>, Hi>;
type Bounded<D extends DType, Bound> = Bound extends null | undefined ? D : Met<D, Bound>;

/** @internal */
export const BINARY = { add: 0, sub: 1, mul: 2, div: 3, pow: 4, minimum: 5, maximum: 6 } as const;
const UNARY = { neg: 0, abs: 1, sqrt: 2, exp: 3, log: 4, sigmoid: 5, floor: 6, ceil: 7, round: 8 } as const;
/** @internal */
export const TOTALS = { sum: 0, mean: 1 } as const;

/** @internal `receiver` and then `other`, or the other way round if `reversed`. */
export function binary<R>(name: keyof typeof BINARY, receiver: unknown, other: unknown, reversed?: true): R {
  return call(name, core.binary, receiver, BINARY[name], operand(other), reversed);
}

/** @internal */
export function unary<R>(name: keyof typeof UNARY, receiver: unknown): R {
  return call(name, core.unary, receiver, UNARY[name]);
}

/** @internal */
export function clip<R>(receiver: unknown, lo: unknown, hi: unknown): R {
  return call('clip', core.clip, receiver, operand(lo ?? undefined), operand(hi ?? undefined));
}

/** @internal */
export function total<R>(name: keyof typeof TOTALS, receiver: unknown, options: unknown): R {
  const { axis, keepdims, skipNaN } = readOptions(name, options, ['axis', 'keepdims', 'skipNaN']);
  return call(name, core.total, receiver, TOTALS[name], axis, keepdims, skipNaN);
}

/** @internal */
export function alongAxis<R>(name: 'cumsum' | 'softmax', receiver: unknown, options: unknown): R {
  return call(
    name,
    name === 'cumsum' ? core.cumsum : core.softmax,
    receiver,
    readOptions(name, options, ['axis']).axis,
  );
}

/** @internal */
export function matmul<R>(receiver: unknown, other: unknown): R {
  return call('matmul', core.matmul, receiver, operand(other));
}
