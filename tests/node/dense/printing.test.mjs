import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { arange, tensor, zeros } from 'ndsift';

test('a small tensor is shown whole and aligned, with the fewest digits', () => {
  const x = tensor(Float32Array.of(0.1, -0, Number.NaN, 250), { shape: [2, 2] });
  const text = 'Tensor float32 [2, 2]\n[[0.1,  -0],\n [NaN, 250]]';
  assert.deepEqual([x.toString(), `${x}`, inspect(x)], [text, text, text]);
});

test('a large tensor is shortened, whatever its rank', () => {
  assert.equal(arange(1000).toString(), 'Tensor int32 [1000]\n[0, 1, 2, ..., 997, 998, 999]');
  assert.ok(zeros([]).broadcastTo(Array(30).fill(2)).toString().length < 20_000);
});

test('empty, 0-d and disposed tensors are shown too', () => {
  assert.equal(zeros([0, 3]).toString(), 'Tensor float64 [0, 3]\n[]');
  const x = tensor(true);
  assert.equal(x.toString(), 'Tensor bool []\ntrue');
  x.dispose();
  assert.equal(inspect(x), 'Tensor bool [] (disposed)');
});
