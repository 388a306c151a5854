// Inputs that array libraries tend to get wrong.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { choose, full, NdsiftError, tensor, zeros } from 'ndsift';

test('argmax finds the first NaN at every length and in every position', () => {
  for (const TypedArray of [Float32Array, Float64Array]) {
    for (let length = 3; length <= 200; length++) {
      for (let at = 0; at < length; at++) {
        const data = new TypedArray(length).fill(2).fill(9, at + 1);
        data[at] = Number.NaN;
        const x = tensor(data);
        assert.deepEqual([x.argmax(), x.argmin(), x.max()], [at, at, Number.NaN], `${at} of ${length}`);
        x.dispose();
      }
    }
  }
});

test('argmax of negative values, of equal values, and past 2^53', () => {
  assert.equal(tensor([-7, -3]).argmax(), 1);
  assert.equal(full([5000], 4, { dtype: 'float32' }).argmax(), 0);
  assert.equal(tensor([2n ** 53n, 2n ** 53n + 1n, 2n ** 53n]).argmax(), 1);
  assert.equal(tensor([2n ** 64n - 2n, 2n ** 64n - 1n], { dtype: 'uint64' }).max(), 2n ** 64n - 1n);
});

test('an axis argmax is int32 whatever the size', () => {
  for (const length of [31, 32]) {
    assert.deepEqual(zeros([1, length]).argmax({ axis: 1 }).toTypedArray(), Int32Array.of(0));
  }
});

test('scalars are exact against integers, and rounded against floats', () => {
  assert.equal(tensor(Int32Array.of(1)).lt(1.5).item(), true);
  assert.equal(tensor([1e-16]).gt(0).item(), true);
  assert.equal(tensor(Uint8Array.of(0, 255)).gt(-1).all(), true);
  assert.equal(tensor(Float32Array.of(0.1)).eq(0.1).item(), true);
  assert.equal(tensor(Int8Array.of(-128)).match('absGt', 127).item(), true);
});

test('firstIndex gives -1 for a lane with no match', () => {
  const x = tensor([
    [0, 3, 4],
    [0, 0, 0],
  ]);
  assert.deepEqual(x.firstIndex('gt', 0, { axis: 1 }).toArray(), [1, -1]);
});

test("ND4J's choose takes the scalar on either side", () => {
  for (const { values, count } of [choose([0, 1, 2, 3], 0, 'gt'), choose(0, [0, 1, 2, 3], 3)]) {
    assert.deepEqual([values.toArray(), count], [[1, 2, 3], 3]);
  }
});

test('an array that was handed out outlasts its tensor and the growth of wasm memory', () => {
  const x = tensor(Float32Array.of(1, 2, 3));
  const array = x.toTypedArray();
  x.dispose();
  full([3], 7, { dtype: 'float32' });
  full([2 ** 24], 7).dispose();
  assert.deepEqual(array, Float32Array.of(1, 2, 3));
});

test('bad input gets its own code, names the call, and leaves the library working', () => {
  const detached = new Float32Array(4);
  structuredClone(detached.buffer, { transfer: [detached.buffer] });
  const disposed = tensor([1]);
  disposed.dispose();
  const x = tensor([1, 2, 3]);
  const refusals = [
    ['SHAPE', /^tensor: .*ragged/, () => tensor([[1, 2], [3]])],
    ['SHAPE', /^tensor: .*ragged/, () => tensor([1, [2]])],
    ['SHAPE', /^tensor: shape \[2, 2\] does not fit 3/, () => tensor(new Float32Array(3), { shape: [2, 2] })],
    ['INDEX', /^get: index 1.5 /, () => x.get(1.5)],
    ['ARGUMENT', /^tensor: .*detached/, () => tensor(detached)],
    ['LIMIT', /^zeros: shape \[1000000, 1000000\]/, () => zeros([1e6, 1e6])],
    ['LIMIT', /^zeros: /, () => zeros([1e12])],
    ['DISPOSED', /^argmax: /, () => disposed.argmax()],
    ['DISPOSED', /^gt: /, () => x.gt(disposed)],
    ['DTYPE', /^set: int32 cannot hold 1.5.*astype/, () => tensor(new Int32Array(1)).set([0], 1.5)],
    ['DTYPE', /^tensor: uint8 cannot hold 300/, () => tensor([1, 300], { dtype: 'uint8' })],
    ['DTYPE', /^tensor: int64 cannot hold/, () => tensor([2 ** 63], { dtype: 'int64' })],
    ['ARGUMENT', /^max: there is no option 'keepDims'/, () => x.max({ keepDims: true })],
    ['ARGUMENT', /^max: options go in an object/, () => x.max(0)],
    ['ARGUMENT', /^choose: isNaN takes no operand/, () => x.choose('isNaN', 0)],
    ['ARGUMENT', /gt\(\).*item\(\)/, () => x > 0],
  ];
  for (const [code, message, attempt] of refusals) {
    assert.throws(attempt, NdsiftError);
    assert.throws(attempt, { code, message });
    assert.equal(x.argmax(), 2);
  }
});
