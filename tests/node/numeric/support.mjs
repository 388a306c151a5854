import assert from 'node:assert/strict';

/** Asserts that `run` throws an `NdsiftError` with this code, whose message matches. */
export function refuses(run, code, message = /./) {
  assert.throws(run, { name: 'NdsiftError', code, message });
}

/** Seeded numbers from 0 up to 1. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
