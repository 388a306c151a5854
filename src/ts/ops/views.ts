// The arguments of the view calls, which every kind of tensor has.
import * as core from '#core';
import { describe, fail } from '../error.js';
import { isRecord, readOptions } from '../options.js';
import { call } from '../runtime/call.js';

/** Python's `start:stop:step`. Ends that are out of range clamp. */
export interface Range {
  /** The first index. A negative one counts from the end. */
  start?: number | undefined;
  /** The index after the last one. */
  stop?: number | undefined;
  /** Default 1. A negative step runs backwards. */
  step?: number | undefined;
}

/** One axis of `view`: an index, a range such as `'1:-1'` or `'::2'`, `'...'` for the rest, or `null` for a new axis. */
export type ViewSpec = number | string | Range | null;

const RANGE = /^\s*([+-]?\d+)?\s*:\s*([+-]?\d+)?\s*(?::\s*([+-]?\d+)?\s*)?$/;
const RANGE_PARTS = ['start', 'stop', 'step'] as const;
const AXIS = ['axis'] as const;

/** The core takes a range as `[start, stop, step]`, and an ellipsis as `[]`. */
function readSpec(spec: unknown): unknown {
  if (spec === null || typeof spec === 'number' || typeof spec === 'bigint') return spec;
  if (spec === '...') return [];
  if (isRecord(spec)) {
    const { start, stop, step } = readOptions('view', spec, RANGE_PARTS);
    return [start, stop, step];
  }
  const parts = typeof spec === 'string' && spec.length < 200 && RANGE.exec(spec);
  if (parts) return [1, 2, 3].map((part) => (parts[part] === undefined ? undefined : Number(parts[part])));
  const forms = "an index, a range such as '1:5:2' or { start, stop, step }, '...' or null";
  return fail('ARGUMENT', 'view', `each argument is one axis, as ${forms}, but got ${describe(spec)}`);
}

/** @internal */
export function view<R>(receiver: unknown, specs: readonly unknown[]): R {
  return call('view', core.view, receiver, specs.map(readSpec));
}

/** @internal */
export function squeeze<R>(receiver: unknown, options: unknown): R {
  return call('squeeze', core.squeeze, receiver, readOptions('squeeze', options, AXIS).axis);
}
