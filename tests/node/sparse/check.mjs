// What the sparse tests assert about every result.
import assert from 'node:assert/strict';
import { NdsiftError } from 'ndsift';

/** Equal as the fill rule has it: NaN equals NaN, and -0 equals 0. */
export const alike = (a, b) => a === b || Object.is(a, b);

export function throwsCode(code, run, message = /./) {
  assert.throws(run, (error) => {
    assert.ok(error instanceof NdsiftError, error);
    assert.equal(error.code, code, error.message);
    assert.match(error.message, message);
    return true;
  });
}

/** The entries as `[index, value]`, checked to be in range, in row-major order, unique and free of the fill. */
export function canonicalEntries(sparse) {
  // Read first, since it is counted apart from the entries while writes are pending.
  const { nnz, shape, fill } = sparse;
  const entries = [...sparse.entries()];
  assert.equal(nnz, entries.length, 'nnz');
  let before;
  for (const [index, value] of entries) {
    if (alike(value, fill)) assert.fail(`[${index}] stores the fill`);
    if (!shape.every((length, axis) => index[axis] >= 0 && index[axis] < length)) assert.fail(`[${index}] is outside`);
    const axis = index.findIndex((coordinate, axis) => coordinate !== before?.[axis]);
    if (before && !(index[axis] > before[axis])) assert.fail(`[${index}] follows [${before}]`);
    before = index;
  }
  return entries;
}

/** The dense elements, worked out from the entries and not by `toDense`. */
function elementsOf(sparse) {
  const elements = Array(sparse.size).fill(sparse.fill);
  for (const [index, value] of canonicalEntries(sparse)) {
    elements[index.reduce((flat, coordinate, axis) => flat * sparse.shape[axis] + coordinate, 0)] = value;
  }
  return sparse.dtype === 'bool' ? elements.map(Number) : elements;
}

/** Compares a sparse call's result with the dense call's. Floats may differ by `tolerance` of their size. */
export function assertSame(actual, expected, tolerance = 0) {
  if (expected?.kind) {
    assert.deepEqual([actual.dtype, actual.shape], [expected.dtype, expected.shape]);
    const elements = actual.kind === 'sparse' ? elementsOf(actual) : actual.toTypedArray();
    const wanted = expected.toTypedArray();
    const at = wanted.findIndex((value, index) => !near(elements[index], value, tolerance));
    if (at >= 0) assert.fail(`element ${at} is ${elements[at]}, not ${wanted[at]}`);
  } else if (typeof expected === 'object') {
    assert.deepEqual(Object.keys(actual), Object.keys(expected));
    for (const key of Object.keys(expected)) assertSame(actual[key], expected[key], tolerance);
  } else if (!near(actual, expected, tolerance)) assert.fail(`got ${actual}, not ${expected}`);
}

function near(a, b, tolerance) {
  return alike(a, b) || (typeof a === 'number' && Number.isFinite(b) && Math.abs(a - b) <= tolerance * Math.abs(b));
}
