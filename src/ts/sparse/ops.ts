// The arguments of the calls that take `stored` or `sparse` beside their dense options.
import * as core from '#core';
import { TOTALS } from '../ops/arithmetic.js';
import { ENDS, readCondition } from '../ops/choose.js';
import { EXTREMES, QUESTIONS } from '../ops/reductions.js';
import { readOptions } from '../options.js';
import { call, type Export } from '../runtime/call.js';
import { operand } from '../runtime/host-data.js';

const ALONG = ['axis', 'keepdims', 'stored', 'sparse'] as const;
const ALONG_SKIPPING = [...ALONG, 'skipNaN'] as const;
const ALONG_EPS = [...ALONG, 'eps'] as const;
const SKIPPING = ['skipNaN', 'stored'] as const;
const CHOOSING = ['eps', 'stored'] as const;
const REPLACING = [...CHOOSING, 'sparse'] as const;

export function ask<R>(name: keyof typeof QUESTIONS, receiver: unknown, options: unknown): R {
  const { axis, keepdims, stored, sparse } = readOptions(name, options, ALONG);
  return call(name, core.sparse_ask, receiver, QUESTIONS[name], axis, keepdims, stored, sparse);
}

export function extreme<R>(name: 'max' | 'min' | 'argmax' | 'argmin', receiver: unknown, options: unknown): R {
  const { axis, keepdims, skipNaN, stored, sparse } = readOptions(name, options, ALONG_SKIPPING);
  const run = name === 'max' || name === 'min' ? core.sparse_extreme_value : core.sparse_extreme_index;
  return call(name, run, receiver, EXTREMES[name], skipNaN, axis, keepdims, stored, sparse);
}

export function extremeCoords(name: 'argmaxCoords' | 'argminCoords', receiver: unknown, options: unknown): number[] {
  const { skipNaN, stored } = readOptions(name, options, SKIPPING);
  return call(name, core.sparse_extreme_coords, receiver, EXTREMES[name], skipNaN, stored);
}

export function total<R>(name: keyof typeof TOTALS, receiver: unknown, options: unknown): R {
  const { axis, keepdims, skipNaN, stored, sparse } = readOptions(name, options, ALONG_SKIPPING);
  return call(name, core.sparse_total, receiver, TOTALS[name], axis, keepdims, skipNaN, stored, sparse);
}

export function choose<R>(name: string, run: Export, receiver: unknown, condition: unknown, rest: unknown[]): R {
  const [mode, other, options] = readCondition(name, condition, rest);
  const { eps, stored } = readOptions(name, options, CHOOSING);
  return call(name, run, receiver, mode, other, eps, stored);
}

/** `countWhere`, `firstIndex` and `lastIndex`. */
export function where<R>(
  name: 'countWhere' | keyof typeof ENDS,
  receiver: unknown,
  condition: unknown,
  rest: unknown[],
): R {
  const [mode, other, options] = readCondition(name, condition, rest);
  const { axis, keepdims, eps, stored, sparse } = readOptions(name, options, ALONG_EPS);
  const args = [mode, other, eps, axis, keepdims, stored, sparse];
  if (name === 'countWhere') return call(name, core.sparse_count_where, receiver, ...args);
  return call(name, core.sparse_find_where, receiver, ENDS[name], ...args);
}

export function replaceWhere<R>(receiver: unknown, condition: unknown, rest: unknown[]): R {
  const [mode, other, replacement, options] = readCondition('replaceWhere', condition, rest, 1);
  const { eps, stored, sparse } = readOptions('replaceWhere', options, REPLACING);
  const values = operand(replacement);
  return call('replaceWhere', core.sparse_replace_where, receiver, mode, other, eps, values, stored, sparse);
}
