// The arguments of the questions and the extremes, which every kind of tensor has.
import * as core from '#core';
import { readOptions } from '../options.js';
import { call } from '../runtime/call.js';

export const QUESTIONS = { any: 0, all: 1, none: 2, count: 3 } as const;
export const EXTREMES = { max: 0, argmax: 0, argmaxCoords: 0, min: 1, argmin: 1, argminCoords: 1 } as const;

const ALONG = ['axis', 'keepdims'] as const;
const ALONG_SKIPPING = [...ALONG, 'skipNaN'] as const;
const SKIPPING = ['skipNaN'] as const;

export function ask<R>(name: keyof typeof QUESTIONS, receiver: unknown, options: unknown): R {
  const { axis, keepdims } = readOptions(name, options, ALONG);
  return call(name, core.ask, receiver, QUESTIONS[name], axis, keepdims);
}

export function extreme<R>(name: 'max' | 'min' | 'argmax' | 'argmin', receiver: unknown, options: unknown): R {
  const { axis, keepdims, skipNaN } = readOptions(name, options, ALONG_SKIPPING);
  const run = name === 'max' || name === 'min' ? core.extreme_value : core.extreme_index;
  return call(name, run, receiver, EXTREMES[name], skipNaN, axis, keepdims);
}

export function extremeCoords<R>(name: 'argmaxCoords' | 'argminCoords', receiver: unknown, options: unknown): R {
  return call(name, core.extreme_coords, receiver, EXTREMES[name], readOptions(name, options, SKIPPING).skipNaN);
}
