// Checks the `// => value` comments of a block of the manual while it runs.
import assert from 'node:assert/strict';
import { inspect, isDeepStrictEqual } from 'node:util';

const checked = new Set();

/** Typed arrays as plain ones, at any depth, so that the manual may write `[1, 2]` for either. */
function plain(value) {
  if (ArrayBuffer.isView(value) || Array.isArray(value)) return Array.from(value, plain);
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, plain(item)]));
}

function equalsAsJavaScript(actual, claim) {
  try {
    return isDeepStrictEqual(plain(actual), plain(new Function(`return (${claim}\n);`)()));
  } catch {
    return false;
  }
}

/** Leaves out what the manual need not repeat: spacing, and the length in `Int32Array(2) [1, 2]`. */
const compact = (text) => text.replace(/(?<=Array|Map|Set)\(\d+\)/g, '').replace(/\s+/g, '');

/** A claim is JavaScript for an equal value, or the value as Node prints it. */
export function check(number, actual, claim) {
  checked.add(number);
  const printed = inspect(actual, { depth: null, maxArrayLength: null, breakLength: Number.POSITIVE_INFINITY });
  const holds = equalsAsJavaScript(actual, claim) || compact(printed) === compact(claim);
  assert.ok(holds, `the manual says ${claim}, but the value is ${printed}`);
}

export function expectChecked(count) {
  assert.equal(checked.size, count, 'a statement with a `// =>` comment never ran');
}
