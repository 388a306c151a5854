import assert from 'node:assert/strict';
import { test } from 'node:test';
import { arange, batches, coo, memory, scope, tensor, zeros } from 'ndsift';
import { refuses } from './support.mjs';

const loaderOf = (rows, options) => batches({ data: arange(rows) }, options);
/** The rows of each batch as digits: '012 345'. */
const spelt = (epoch) => Array.from(epoch, (batch) => batch.rows.toArray().join('')).join(' ');
const rowsOf = (epoch) => [...epoch].flatMap((batch) => batch.rows.toArray());

test('each way to end an epoch', () => {
  const expected = {
    partial: ['012 345 678 9', '012 345 678 9'],
    discard: ['012 345 678', '012 345 678'],
    pad: ['012 345 678 901', '012 345 678 901'],
    rollOver: ['012 345 678', '901 234 567', '890 123 456 789', '012 345 678'],
  };
  for (const [lastBatch, epochs] of Object.entries(expected)) {
    const loader = loaderOf(10, { batchSize: 3, lastBatch });
    epochs.forEach((rows, n) => {
      const { length } = rows.split(' ');
      assert.deepEqual([loader.length, loader.epoch(n).length], [length, length]);
      assert.deepEqual([spelt(loader.epoch(n)), spelt(loader)], [rows, rows]);
    });
  }
});

test('pad counts its filler, marks it, and cycles as often as it must', () => {
  const facts = (loader) => Array.from(loader, ({ pad, valid }) => [pad, valid.toArray().map(Number).join('')]);
  assert.deepEqual(facts(loaderOf(4, { batchSize: 3, lastBatch: 'pad' })), [
    [0, '111'],
    [2, '100'],
  ]);
  const tiny = loaderOf(2, { batchSize: 7, lastBatch: 'pad' });
  assert.deepEqual([spelt(tiny), facts(tiny)], ['0101010', [[5, '1100000']]]);
  assert.deepEqual(facts(loaderOf(4, { batchSize: 3, lastBatch: 'rollOver' }).epoch(1)), [[0, '111']]);
});

test('rollOver loses no row, also when a batch spans several shuffled epochs', () => {
  for (const batchSize of [2, 7, 13]) {
    const options = { batchSize, shuffle: true, seed: 5, parts: 2, part: 1 };
    const [whole, rolled] = ['partial', 'rollOver'].map((lastBatch) => loaderOf(11, { ...options, lastBatch }));
    const epochs = (loader) => Array.from({ length: batchSize }, () => rowsOf(loader)).flat();
    assert.deepEqual(epochs(rolled), epochs(whole));
  }
});

test('a seed gives these orders in every release', () => {
  const shuffled = (rows, seed) => loaderOf(rows, { batchSize: rows, shuffle: true, seed });
  const loader = shuffled(10, 42);
  assert.deepEqual(rowsOf(loader), [1, 7, 2, 5, 6, 4, 0, 9, 8, 3]);
  assert.deepEqual(rowsOf(loader), [0, 8, 6, 5, 1, 3, 7, 4, 2, 9]);
  for (const seed of [-1, 2n ** 64n - 1n])
    assert.deepEqual(rowsOf(shuffled(10, seed).epoch(1000)), [9, 7, 4, 2, 5, 1, 0, 8, 6, 3]);
  assert.deepEqual(rowsOf(shuffled(100_000, 0)).slice(0, 5), [73556, 9696, 3417, 27091, 1470]);
});

test('with no seed, loaders differ, but each agrees with itself', () => {
  const [one, other] = [0, 1].map(() => loaderOf(50, { batchSize: 8, shuffle: true }));
  assert.notDeepEqual(rowsOf(one.epoch(0)), rowsOf(other.epoch(0)));
  assert.deepEqual(rowsOf(one.epoch(0)), rowsOf(one));
});

test('a loop that is left early does not end its epoch', () => {
  const loader = loaderOf(9, { batchSize: 3, shuffle: true, seed: 1 });
  for (const _ of loader) break;
  assert.equal(spelt(loader), spelt(loader.epoch(0)));
  assert.equal(spelt(loader), spelt(loader.epoch(1)));
});

test('a part takes every parts-th row of the order, before the last batch is settled', () => {
  const options = { batchSize: 3, shuffle: true, seed: 9 };
  const order = rowsOf(loaderOf(10, options));
  for (const part of [0, 1, 2]) {
    assert.deepEqual(
      rowsOf(loaderOf(10, { ...options, parts: 3, part })),
      order.filter((_, at) => at % 3 === part),
    );
  }
  assert.equal(spelt(loaderOf(10, { batchSize: 2, parts: 3, part: 1, lastBatch: 'pad' })), '14 71');
  assert.equal(spelt(loaderOf(2, { batchSize: 2, parts: 5, part: 4, lastBatch: 'pad' })), '');
});

test('five rows in batches of two give each id once, exact past 2^24 and 2^53', () => {
  const offsets = [1, 3, 5, 7, 9];
  const numbers = offsets.map((offset) => 2 ** 24 + offset);
  const bigints = (base) => offsets.map((offset) => base + BigInt(offset));
  for (const ids of [numbers, Uint32Array.from(numbers), bigints(2n ** 53n), BigUint64Array.from(bigints(2n ** 63n))]) {
    const all = [...batches({ data: arange(5), ids }, { batchSize: 2, shuffle: true, seed: 3 })];
    const found = all.flatMap((batch) => batch.index.toArray());
    assert.deepEqual(
      found,
      rowsOf(all).map((row) => ids[row]),
    );
    assert.deepEqual(found.sort(), [...ids]);
  }
});

test('records of dense tensors, views, arrays and sparse tensors stay in step', () => {
  const grid = arange(12).reshape([2, 6]).transpose();
  const sparse = coo({ shape: [6, 1e9], coords: [arange(6), arange(6)], values: arange(1, 7) });
  const label = { data: new Int8Array([0, 1, 2, 3, 4, 5]), shape: [6, 1] };
  for (const batch of batches({ data: { grid, sparse }, label }, { batchSize: 4, shuffle: true, lastBatch: 'pad' })) {
    const rows = batch.rows.toArray();
    assert.deepEqual(batch.index.toArray(), rows);
    assert.deepEqual(
      batch.data.grid.toArray(),
      rows.map((row) => [row, row + 6]),
    );
    assert.deepEqual(
      batch.label.toArray(),
      rows.map((row) => [row]),
    );
    assert.deepEqual([batch.data.sparse.kind, batch.data.sparse.nnz], ['sparse', 4]);
    assert.deepEqual(
      rows.map((row, at) => batch.data.sparse.get(at, row) - 1),
      rows,
    );
  }
});

test('a batch owns its data, and its parts share none', () => {
  const data = arange(4);
  const [batch] = batches({ data }, { batchSize: 4 });
  batch.data.assign(9);
  batch.index.assign(8);
  assert.deepEqual(
    [data.toArray(), batch.rows.toArray()],
    [
      [0, 1, 2, 3],
      [0, 1, 2, 3],
    ],
  );
});

test('a loader outlives its sources and a scope, and frees all that it holds', () => {
  const before = memory().bytes;
  let loader;
  scope(() => {
    loader = batches({ data: arange(5), label: [1, 2, 3, 4, 5] }, { batchSize: 2, lastBatch: 'pad' });
  });
  const seen = [];
  for (const batch of loader) {
    seen.push(...batch.data.toArray());
    batch.dispose();
  }
  assert.deepEqual(seen, [0, 1, 2, 3, 4, 0]);
  const epoch = loader.epoch(0);
  loader.dispose();
  loader.dispose();
  scope(() => refuses(() => batches({ data: zeros([2]), label: [1] }, { batchSize: 1 }), 'SHAPE'));
  assert.equal(memory().bytes, before);
  refuses(() => [...loader], 'DISPOSED', /loader/);
  refuses(() => [...epoch], 'DISPOSED', /loader/);
});

test('faults are refused by name', () => {
  const data = zeros([4, 2]);
  const withSources = (sources) => () => batches({ data, ...sources }, { batchSize: 2 });
  const withOptions = (options) => () => batches({ data }, { batchSize: 2, ...options });
  refuses(withSources({ label: { boxes: zeros([3]) } }), 'SHAPE', /label\.boxes has 3 rows, but data has 4/);
  refuses(withSources({ ids: arange(5) }), 'SHAPE', /ids has 5 rows/);
  refuses(withSources({ ids: zeros([4]) }), 'DTYPE', /ids/);
  refuses(withSources({ data: tensor(1) }), 'SHAPE', /data/);
  refuses(withSources({ data: undefined }), 'ARGUMENT', /data/);
  refuses(withSources({ labels: data }), 'ARGUMENT', /labels/);
  for (const batchSize of [0, -1, 1.5, undefined]) refuses(withOptions({ batchSize }), 'ARGUMENT', /batchSize/);
  refuses(withOptions({ parts: 2, part: 2 }), 'ARGUMENT', /part must be from 0 to 1/);
  refuses(withOptions({ parts: 0 }), 'ARGUMENT', /parts/);
  refuses(withOptions({ parts: 2, shuffle: true }), 'ARGUMENT', /seed/);
  refuses(withOptions({ shuffle: true, seed: 0.5 }), 'ARGUMENT', /seed/);
  refuses(withOptions({ lastBatch: 'drop' }), 'ARGUMENT', /lastBatch/);
  refuses(() => withOptions({})().epoch(-1), 'ARGUMENT', /epoch/);
});
