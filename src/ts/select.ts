// The functions that pick elements from their arguments.
import * as core from '#core';
import { type Condition, type ConditionOptions, modeOf } from './condition.js';
import type { DTypeOf, Scalar } from './data.js';
import type { DeviceTensor } from './device/tensor.js';
import type { DeviceOperand } from './device/types.js';
import type { DType, Promoted } from './dtype.js';
import { type DTypeOptions, dtypeOption } from './make.js';
import { readOptions } from './options.js';
import { call } from './runtime/call.js';
import { operand } from './runtime/host-data.js';
import type { Operand, Tensor } from './tensor.js';

/** The dtype in which two operands meet. A scalar takes that of a tensor. */
export type CommonDType<A, B> = A extends Scalar
  ? B extends Scalar
    ? Promoted<DTypeOf<A>, DTypeOf<B>>
    : DTypeOf<B>
  : B extends Scalar
    ? DTypeOf<A>
    : Promoted<DTypeOf<A>, DTypeOf<B>>;

const EPS = ['eps'] as const;

/** Each element from `a` where the mask is true, and from `b` elsewhere. All three broadcast together. */
export function where<A extends Operand, B extends Operand, D extends DType = CommonDType<A, B>>(
  mask: Operand,
  a: A,
  b: B,
  options?: DTypeOptions<D>,
): Tensor<NoInfer<D>>;
/** The same on the device of whichever of the three is on one. */
export function where<A extends DeviceOperand, B extends DeviceOperand, D extends DType = CommonDType<A, B>>(
  mask: DeviceOperand,
  a: A,
  b: B,
  options?: DTypeOptions<D>,
): DeviceTensor<NoInfer<D>>;
export function where(mask: unknown, a: unknown, b: unknown, options?: DTypeOptions<DType>): Tensor | DeviceTensor {
  return call('where', core.select, operand(mask), operand(a), operand(b), dtypeOption('where', options));
}

/**
 * ND4J's `choose`, not NumPy's: the elements that pass a condition, and how many they are. Either of `a` and `b` may be
 * the scalar, and the other's elements are then tested against it. Of two tensors, `a` is tested against `b`.
 */
export function choose<A extends Operand, B extends Operand | undefined>(
  a: A,
  b: B,
  condition: Condition,
  options?: ConditionOptions,
): { values: Tensor<DTypeOf<A extends Scalar ? (B extends undefined ? A : B) : A>>; count: number } {
  const { eps } = readOptions('choose', options, EPS);
  const values = call<Tensor<never>>(
    'choose',
    core.choose_between,
    operand(a),
    operand(b),
    modeOf('choose', condition),
    eps,
  );
  return { values, count: values.size };
}
