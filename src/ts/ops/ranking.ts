// The arguments of the calls that select by index and that rank, which several kinds of tensor have.
import * as core from '#core';
import { type AxisOptions, oneOf, readOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { operand } from '../runtime/host-data.js';

/** The options of `topk`. The axis is the last one by default. */
export interface TopkOptions extends AxisOptions {
  /** `false` asks for the smallest values. */
  largest?: boolean | undefined;
}

/** The options of `sort` and `argsort`. The axis is the last one by default. */
export interface SortOptions extends AxisOptions {
  /** Puts the largest first. Ties keep their order either way. */
  descending?: boolean | undefined;
}

/** The option of `searchsorted`. */
export interface SearchOptions {
  /** Whether a value goes before its equals, as by default, or after them. */
  side?: 'left' | 'right' | undefined;
}

const SCATTERS = { put: 0, scatterAdd: 1 } as const;
const AXIS = ['axis'] as const;

/** @internal */
export function take<R>(name: 'take' | 'takeAlongAxis', receiver: unknown, indices: unknown, options: unknown): R {
  const run = name === 'take' ? core.take : core.take_along_axis;
  return call(name, run, receiver, operand(indices), readOptions(name, options, AXIS).axis);
}

/** @internal */
export function scatter<R>(
  name: keyof typeof SCATTERS,
  receiver: R,
  indices: unknown,
  values: unknown,
  options: unknown,
): R {
  const { axis } = readOptions(name, options, AXIS);
  call(name, core.scatter, receiver, SCATTERS[name], operand(indices), operand(values), axis);
  return receiver;
}

/** @internal */
export function topk<Values, Indices>(
  receiver: unknown,
  k: unknown,
  options: unknown,
): { values: Values; indices: Indices } {
  const { axis, largest } = readOptions('topk', options, ['axis', 'largest']);
  const [values, indices] = call<[Values, Indices]>('topk', core.topk, receiver, k, axis, largest);
  return { values, indices };
}

/** @internal */
export function sort<R>(name: 'sort' | 'argsort', receiver: unknown, options: unknown): R {
  const { axis, descending } = readOptions(name, options, ['axis', 'descending']);
  return call(name, name === 'sort' ? core.sort : core.argsort, receiver, axis, descending);
}

/** @internal */
export function searchsorted<R>(receiver: unknown, values: unknown, options: unknown): R {
  const { side } = readOptions('searchsorted', options, ['side']);
  return call(
    'searchsorted',
    core.searchsorted,
    receiver,
    operand(values),
    oneOf('searchsorted', 'side', side, ['left', 'right']),
  );
}

/** @internal */
export function bincount<R>(receiver: unknown, options: unknown): R {
  const { minLength, weights } = readOptions('bincount', options, ['minLength', 'weights']);
  return call('bincount', core.bincount, receiver, minLength, operand(weights));
}
