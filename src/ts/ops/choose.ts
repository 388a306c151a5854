// The arguments of the calls that take a condition or a mask, which every kind of tensor has.
import * as core from '#core';
import { modeOf, takesOperand } from '../condition.js';
import { fail } from '../error.js';
import { isRecord, readOptions } from '../options.js';
import { call, type Export } from '../runtime/call.js';
import { operand } from '../runtime/host-data.js';

const EPS = ['eps'] as const;
const EPS_ALONG = ['axis', 'keepdims', 'eps'] as const;
const AXIS = ['axis'] as const;
export const ENDS = { firstIndex: 0, lastIndex: 1 } as const;

/**
 * Gives the mode, the operand, and then the call's other arguments. A condition with no operand leaves it out, or has
 * `undefined` in its place; `others` says how many arguments come between the operand and the options.
 */
export function readCondition(name: string, condition: unknown, rest: readonly unknown[], others = 0): unknown[] {
  const mode = modeOf(name, condition);
  if (takesOperand(mode) || rest[0] === undefined) return [mode, operand(rest[0]), rest[1], rest[2]];
  if (rest[others] !== undefined && !isRecord(rest[others])) fail('ARGUMENT', name, `${condition} takes no operand`);
  return [mode, undefined, rest[0], rest[1]];
}

/** `match`, `choose` and the other calls that take a condition and `eps` alone. */
export function withCondition<R>(name: string, run: Export, receiver: unknown, condition: unknown, rest: unknown[]): R {
  const [mode, other, options] = readCondition(name, condition, rest);
  return call(name, run, receiver, mode, other, readOptions(name, options, EPS).eps);
}

export function countWhere<R>(receiver: unknown, condition: unknown, rest: unknown[]): R {
  const [mode, other, options] = readCondition('countWhere', condition, rest);
  const { axis, keepdims, eps } = readOptions('countWhere', options, EPS_ALONG);
  return call('countWhere', core.count_where, receiver, mode, other, eps, axis, keepdims);
}

export function findWhere<R>(name: keyof typeof ENDS, receiver: unknown, condition: unknown, rest: unknown[]): R {
  const [mode, other, options] = readCondition(name, condition, rest);
  const { axis, keepdims, eps } = readOptions(name, options, EPS_ALONG);
  return call(name, core.find_where, receiver, ENDS[name], mode, other, eps, axis, keepdims);
}

export function replaceWhere<R>(receiver: unknown, condition: unknown, rest: unknown[]): R {
  const [mode, other, replacement, options] = readCondition('replaceWhere', condition, rest, 1);
  const { eps } = readOptions('replaceWhere', options, EPS);
  return call('replaceWhere', core.replace_where, receiver, mode, other, eps, operand(replacement));
}

export function filter<R>(receiver: unknown, mask: unknown, options: unknown): R {
  return call('filter', core.filter, receiver, operand(mask), readOptions('filter', options, AXIS).axis);
}
