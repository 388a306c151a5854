// Inputs that are easy to get wrong, and the calls that dense tensors have no twin for.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { inspect } from 'node:util';
import { batches, coo, div, fromCSR, sub, tensor, where, zeros } from 'ndsift';
import { assertSame, canonicalEntries, throwsCode } from './check.mjs';
import { Draw } from './draw.mjs';

const diagonal = () =>
  coo({
    shape: [5, 5],
    points: [
      [0, 3],
      [1, 2],
      [2, 1],
      [3, 4],
    ],
    values: [1, 2, 3, 4],
  });

test('a view holds only its own entries, in its own coordinates', () => {
  const a = diagonal();
  assert.deepEqual(canonicalEntries(a.view('1:3', '1:3')), [
    [[0, 1], 2],
    [[1, 0], 3],
  ]);
  assert.deepEqual(canonicalEntries(a.view(':', 0)), []);
  assert.deepEqual(a.view('1:3', '::-1').transpose().toBaseIndex(3, 1), [2, 1]);
  assert.deepEqual([a.isView, a.view('...').isView, a.view(1).clone().isView], [false, true, false]);
});

test('overwriting leaves nnz alone, the fill lowers it, and -1 is the last along its own axis', () => {
  const a = diagonal();
  assert.equal(a.set([1, 2], 9).nnz, 4);
  assert.equal(a.set([1, 2], 0).nnz, 3);
  assert.equal(a.set([1, 2], -0).nnz, 3);
  assert.equal(a.density, 3 / 25);
  const b = coo({ shape: [2, 7] }).set([-1, -1], 5);
  assert.deepEqual(canonicalEntries(b), [[[1, 6], 5]]);
  throwsCode('INDEX', () => b.set([2, 0], 1));
});

test("entries 1 and 5 in one cell read as 6, and the caller's arrays are untouched", () => {
  const given = () => ({
    shape: [2, 2],
    coords: [Int32Array.of(1, 0, 1), tensor(Int32Array.of(1, 0, 1))],
    values: tensor([1, 2, 5]),
  });
  const parts = given();
  const a = coo(parts);
  assert.deepEqual([a.get(1, 1), a.max(), a.nnz, a.countWhere('eq', 6), a.sum()], [6, 6, 2, 1, 8]);
  assert.deepEqual(a.matmul([0, 1]).toArray(), [0, 6]);
  assert.deepEqual(
    [[...parts.coords[0]], parts.coords[1].toArray(), parts.values.toArray()],
    [
      [1, 0, 1],
      [1, 0, 1],
      [1, 2, 5],
    ],
  );
  assert.equal(coo({ ...given(), duplicates: 'last' }).get(1, 1), 5);
  throwsCode('ARGUMENT', () => coo({ ...given(), duplicates: 'error' }), /\[1, 1\]/);
  assert.equal(coo({ shape: [1], coords: [[0, 0]], values: [2, -2] }).nnz, 0);
  assert.equal(coo({ shape: [1], coords: [[0, 0]], values: [2, 0], duplicates: 'last' }).nnz, 0);
});

test('a sparse tensor shares nothing with the dense tensors that go in or come out', () => {
  const [coords, values] = [tensor(Int32Array.of(0, 1)), tensor([1, 2])];
  const a = coo({ shape: [2, 2], coords: [coords, coords], values });
  const b = a.withValues(values);
  const chosen = a.chooseEntries('gt', 0);
  const csr = a.toCSR();
  const out = [...a.coords(), a.values(), ...a.nonzero(), chosen.values, ...chosen.coords, csr.indices, csr.values];
  for (const dense of [coords, values, a.choose('gt', 0), a.chooseIndexed('gt', 0).values, ...out]) dense.assign(7);
  a.clone().set([0, 0], 9).values();
  for (const sparse of [a, b])
    assert.deepEqual(sparse.toDense().toArray(), [
      [1, 0],
      [0, 2],
    ]);
});

test('an unstored cell can be the argmax, and a tiny value is kept', () => {
  const a = coo({ shape: [3], coords: [[0, 2]], values: [-3, -1] });
  assert.deepEqual([a.argmax(), a.argmax({ stored: true })], [1, 2]);
  assert.deepEqual(tensor([1e-16, 0, 5e-324]).toSparse().set([1], 1e-16).values().toArray(), [1e-16, 1e-16, 5e-324]);
});

test('three entries in a 3 x 3 x 3 tensor are read rightly from coords and from points', () => {
  const table = [
    [0, 1, 2],
    [2, 0, 0],
    [1, 1, 0],
  ];
  for (const given of [table, tensor(table, { dtype: 'int64' })]) {
    const read = (name) => canonicalEntries(coo({ shape: [3, 3, 3], [name]: given, values: [7, 8, 9] }));
    assert.deepEqual(read('coords'), [
      [[0, 2, 1], 7],
      [[1, 0, 1], 8],
      [[2, 0, 0], 9],
    ]);
    assert.deepEqual(read('points'), [
      [[0, 1, 2], 7],
      [[1, 1, 0], 9],
      [[2, 0, 0], 8],
    ]);
  }
});

test("bad coordinates are refused with the entry's number", () => {
  const make =
    (columns, values = [1, 2, 3]) =>
    () =>
      coo({ shape: [4, 4], coords: [[0, 1, 2], columns], values });
  for (const bad of [4, -1, 1.5, NaN, Infinity, 2 ** 32 + 1])
    throwsCode('INDEX', make([0, 1, bad]), /entry 2 .* axis 1/);
  throwsCode('INDEX', make(BigInt64Array.of(0n, 2n ** 32n, 0n)), /entry 1 /);
  throwsCode('INDEX', make(Float32Array.of(0.5, 9, 0)), /entry 0 /);
  throwsCode('SHAPE', make([0, 1]), /entry 2 /);
  throwsCode('SHAPE', make([0, 1, 2], [1]), /entry 1 /);
  throwsCode('DTYPE', make([true, false, true]));
  throwsCode(
    'INDEX',
    () =>
      coo({
        shape: [4, 4],
        points: [
          [0, 0],
          [1, 4],
        ],
        values: [1, 2],
      }),
    /entry 1 /,
  );
  throwsCode('SHAPE', () => coo({ shape: [4, 4], points: [[0, 0], [1]], values: [1, 2] }), /\[1\]/);
  throwsCode('SHAPE', () => coo({ shape: [4, 4], coords: [[0]], values: [1] }));
  throwsCode('INDEX', () => coo({ shape: [0], coords: [[0]], values: [1] }));
  throwsCode('ARGUMENT', () => coo({ shape: [1], coords: [[0]], points: [[0]], values: [1] }));
  throwsCode('ARGUMENT', () => coo({ shape: [1], coords: [[0]] }));
  throwsCode('LIMIT', () => coo({ shape: [2 ** 31] }));
  throwsCode('DTYPE', () => coo({ shape: [1], dtype: 'int8', fill: NaN }));
});

test('duplicates sum in every dtype, in lists long enough for each way of sorting', () => {
  for (const [seed, count] of [5, 70, 3000, 70000].flatMap((count) => [count, count, count]).entries()) {
    const draw = new Draw(seed);
    const [shape, dtype] = [draw.list(1 + (seed % 3), () => 2 + draw.below(60)), draw.dtype()];
    const coords = shape.map((length) => draw.list(count, () => draw.below(length)));
    const values = tensor(draw.list(count, () => draw.below(3))).astype(dtype);
    const flat = coords[0].map((_, entry) => coords.reduce((sum, axis, at) => sum * shape[at] + axis[entry], 0));
    assertSame(coo({ shape, coords, values }), zeros(shape, { dtype }).scatterAdd(flat, values));
  }
});

test('CSR goes in unsorted and comes out canonical', () => {
  const parts = { shape: [3, 4], indptr: [0, 3, 3, 4], indices: [2, 0, 2, 3], values: Int8Array.of(1, 2, 3, 4) };
  const { shape, indptr, indices, values } = fromCSR(parts).toCSR();
  assert.deepEqual(
    [shape, indptr.toArray(), indices.toArray()],
    [
      [3, 4],
      [0, 2, 2, 3],
      [0, 2, 3],
    ],
  );
  assert.deepEqual(values.toTypedArray(), Int8Array.of(2, 4, 4));
  for (const bad of [
    [1, 3, 3, 4],
    [0, 3, 2, 4],
    [0, 3, 3, 3],
    [0, 3, 3, 5],
    [0, 1.5, 3, 4],
  ]) {
    throwsCode('INDEX', () => fromCSR({ ...parts, indptr: bad }), /indptr\[/);
  }
  throwsCode('SHAPE', () => fromCSR({ ...parts, indptr: [0, 4] }));
  throwsCode('INDEX', () => fromCSR({ ...parts, indices: [2, 0, 4, 3] }), /entry 2 /);
  throwsCode('SHAPE', () => coo({ shape: [3] }).toCSR());
});

test('toObject survives a structured clone, and toSparse and toCSR keep the fill', () => {
  for (let seed = 0; seed < 100; seed++) {
    const draw = new Draw(seed);
    const [sparse, dense] = draw.pair(draw.shape());
    const copies = [coo(structuredClone(sparse.toObject())), dense.toSparse({ fill: sparse.fill })];
    if (sparse.ndim === 2) copies.push(fromCSR(sparse.toCSR()));
    for (const copy of copies) assert.deepEqual(copy.toObject(), sparse.toObject());
  }
});

test('withValues keeps the cells, and drops those that become the fill', () => {
  const a = diagonal().transpose();
  assert.deepEqual(canonicalEntries(a.withValues([5, 0, 6, 0])), [
    [[1, 2], 5],
    [[3, 0], 6],
  ]);
  assert.equal(a.withValues(a.values().gt(2)).dtype, 'bool');
  throwsCode('SHAPE', () => a.withValues([1, 2]), /4 entries/);
});

test('results are sparse or dense as promised, each with its own fill', () => {
  const [a, dense] = [diagonal(), zeros([5])];
  const fills = [
    a.lt(1),
    a.eq(a),
    a.add(2),
    a.neg(),
    a.div(0),
    sub(1, a),
    div(1, a),
    a.argmax({ axis: 0, sparse: true }),
  ];
  assert.deepEqual(
    fills.map(({ fill }) => fill),
    [true, true, 2, 0, NaN, 1, Infinity, 0],
  );
  const results = [
    a.gt(dense),
    a.add(dense),
    a.max({ axis: 0 }),
    a.replaceWhere('gt', 1, 0),
    sub(dense, a),
    dense.mul(a),
  ];
  for (const result of results) assert.equal(result.kind, 'dense');
  throwsCode('ARGUMENT', () => a.reshape([25]).view('1:').set([0], 1), /read-only/);
});

test('dense calls take a sparse tensor for its dense form', () => {
  const a = diagonal();
  assertSame(tensor(a), a.toDense());
  assertSame(zeros([5, 5]).assign(a), a.toDense());
  assert.deepEqual(a.toDense().filter(a.gt(2)).toArray(), [3, 4]);
  assert.equal(where(a.gt(2), a, 1).sum(), 30);
  assert.ok(a.toDense().equals(a));
});

test('it prints its entries, shortened', () => {
  assert.equal(inspect(diagonal().view(1)), 'SparseTensor float64 [5], 1 stored, fill 0\n  [2] 2');
  assert.match(String(coo({ shape: [99] }).assign(0.5)), /99 stored.*\[4\] 0.5\n {2}\.\.\.\n {2}\[94\].*\[98\] 0.5$/s);
});

test('a view outlives the tensor that it came from, and a disposed one is refused', () => {
  const a = diagonal();
  const row = a.view(1);
  a.dispose();
  assert.equal(row.get(2), 2);
  throwsCode('DISPOSED', () => a.nnz);
  assert.match(String(a), /disposed/);
});

test('batches of sparse data and labels are those of the dense ones, in every lastBatch mode', () => {
  const draw = new Draw(5);
  const [[data, denseData], [label, denseLabel]] = [
    draw.pair([10, 4, 3], 'float32', NaN),
    draw.pair([10], 'int64', 0n),
  ];
  for (const lastBatch of ['partial', 'discard', 'pad', 'rollOver']) {
    for (const shuffle of [false, true]) {
      const options = { batchSize: 3, lastBatch, shuffle, seed: 4 };
      const ours = batches({ data: { x: data }, label }, options);
      const dense = batches({ data: { x: denseData }, label: denseLabel }, options);
      for (let epoch = 0; epoch < 3; epoch++) {
        const made = [...ours];
        assert.deepEqual([made[0].data.x.kind, made[0].label.kind, made[0].label.isView], ['sparse', 'sparse', false]);
        assertSame(made, [...dense]);
      }
    }
  }
});
