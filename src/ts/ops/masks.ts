// The arguments of the calls that make masks, which every kind of tensor has.
import * as core from '#core';
import { BINARY_MODES, UNARY_MODES } from '../condition.js';
import { readOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { operand } from '../runtime/host-data.js';

const MODES = { ...BINARY_MODES, ...UNARY_MODES };
const LOGIC = { and: 0, or: 1, xor: 2 } as const;
const TOLERANCES = ['rtol', 'atol'] as const;

/** `gt`, `isNaN` and the other conditions that are calls of their own. */
export function compare<R>(name: keyof typeof MODES, receiver: unknown, other?: unknown): R {
  return call(name, core.compare, receiver, MODES[name], operand(other));
}

export function between<R>(receiver: unknown, lo: unknown, hi: unknown): R {
  return call('between', core.between, receiver, operand(lo), operand(hi));
}

export function isClose<R>(receiver: unknown, other: unknown, options: unknown): R {
  const { rtol, atol } = readOptions('isClose', options, TOLERANCES);
  return call('isClose', core.is_close, receiver, operand(other), rtol, atol);
}

export function isIn<R>(receiver: unknown, values: unknown): R {
  return call('isIn', core.is_in, receiver, operand(values instanceof Set ? [...values] : values));
}

export function logic<R>(name: keyof typeof LOGIC, receiver: unknown, other: unknown): R {
  return call(name, core.logic, receiver, LOGIC[name], operand(other));
}
