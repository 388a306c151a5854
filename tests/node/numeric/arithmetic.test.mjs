// Arithmetic: rounding over long inputs, and the rules for scalars.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { arange, concat, div, full, ones, stack, sub, tensor } from 'ndsift';
import { refuses, seeded } from './support.mjs';

const dtype = 'float32';

test('a float32 cumsum of 150,000 equal probabilities ends within 1e-6 of 1', () => {
  const last = full([150_000], 1 / 150_000, { dtype })
    .cumsum()
    .get(-1);
  assert.ok(Math.abs(last - 1) < 1e-6, `${last}`);
});

test('float32 sums do not stall at 2^24, and small integers do not wrap', () => {
  assert.equal(
    ones([1], { dtype })
      .broadcastTo([2 ** 24 + 2])
      .sum(),
    2 ** 24 + 2,
  );
  assert.equal(full([200_001], -128, { dtype: 'int8' }).sum(), -128 * 200_001);
  assert.equal(tensor([2n ** 62n, 1n]).sum(), 2n ** 62n + 1n);
  assert.equal(tensor([2n ** 62n, 2n ** 62n]).mean(), 2 ** 62);
});

test('long float32 products do not drift as a plain loop does, which is off by 1e-2 here', () => {
  const x = full([1_000_003], 0.1, { dtype });
  const errorOf = (product) => Math.abs(product / (x.size * Math.fround(0.1) ** 2) - 1);
  assert.ok(errorOf(x.matmul(x).item()) < 3e-6);
  assert.ok(errorOf(x.matmul(stack([x, x], { axis: 1 })).get(1)) < 3e-5);
});

test('arithmetic is right in every element of a tensor longer than a stretch', () => {
  const random = seeded(2);
  const data = Float32Array.from({ length: 140_003 }, random);
  const x = tensor(data);
  assert.deepEqual(
    x.mul(x).toTypedArray(),
    data.map((value) => value * value),
  );
  assert.deepEqual(
    x.clip(0.25, 0.5).toTypedArray(),
    data.map((value) => Math.min(Math.max(value, 0.25), 0.5)),
  );
  assert.equal(x.sum(), Math.fround(data.reduce((sum, value) => sum + value)));
});

test('softmax maps -Infinity to 0, survives large logits, and reaches subnormal results', () => {
  assert.deepEqual(tensor([1e30, -Infinity, 1e30], { dtype }).softmax().toArray(), [0.5, 0, 0.5]);
  assert.deepEqual(tensor([0, -100], { dtype }).softmax().toArray(), [1, Math.fround(Math.exp(-100))]);
});

test('softmax of long lanes is within 4e-6, and a NaN spoils only its own lane', () => {
  const [random, length] = [seeded(3), 5003];
  const lane = Float32Array.from({ length }, (_, at) => (at % 7 === 0 ? -Infinity : 10 * random() - 500));
  const sum = lane.reduce((total, logit) => total + Math.exp(logit), 0);
  const result = stack([lane, lane])
    .set([0, length - 1], NaN)
    .softmax();
  assert.ok(result.view(0).isNaN().all());
  assert.ok(
    result
      .view(1)
      .isClose(
        Float64Array.from(lane, (logit) => Math.exp(logit) / sum),
        { rtol: 4e-6, atol: 0 },
      )
      .all(),
  );
});

test('powers, exp and log are exact where users expect it', () => {
  for (const float of ['float32', 'float64']) {
    assert.deepEqual(tensor([2, 10, -3], { dtype: float }).pow(3).toArray(), [8, 1000, -27]);
    assert.deepEqual(tensor([0, -Infinity], { dtype: float }).exp().toArray(), [1, 0]);
    assert.deepEqual(tensor([1, 0, -1], { dtype: float }).log().toArray(), [0, -Infinity, NaN]);
  }
});

test('a scalar must fit an integer tensor, except as part of a division', () => {
  const pixels = tensor([64, 128], { dtype: 'uint8' });
  refuses(() => pixels.mul(0.5), 'DTYPE', /astype/);
  refuses(() => pixels.add(256), 'DTYPE', /astype/);
  refuses(() => arange(3).pow(-1), 'ARGUMENT', /astype/);
  assert.deepEqual(pixels.div(256).toArray(), [0.25, 0.5]);
  assert.deepEqual(div(0.5, pixels).toArray(), [1 / 128, 1 / 256]);
});

test('the functions take arrays and scalars on either side', () => {
  assert.deepEqual(sub(1, [0.25, 2]).toArray(), [0.75, -1]);
  assert.deepEqual(sub([5, 6], arange(2)).toArray(), [5, 5]);
  assert.deepEqual([div(1, 4).item(), div(1, 4).dtype], [0.25, 'float64']);
  assert.deepEqual(concat([[1], new Float32Array([2]), arange(1)]).toArray(), [1, 2, 0]);
  refuses(() => concat([]), 'ARGUMENT');
});

test('clip leaves out a bound of null', () => {
  assert.deepEqual(arange(4).clip(null, 2).toArray(), [0, 1, 2, 2]);
  assert.deepEqual(arange(4).clip(2).toArray(), [2, 2, 2, 3]);
});
