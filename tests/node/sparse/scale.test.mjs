// Shapes that no dense tensor could have, and runs of writes long enough to be merged many times.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { concat, configure, coo, memory, scope, tensor } from 'ndsift';
import { assertSame, canonicalEntries, throwsCode } from './check.mjs';
import { Draw } from './draw.mjs';

const [SIDE, LONGEST, MIB] = [1e6, 2 ** 31 - 1, 2 ** 20];

const peakBytes = () => 1024 * process.resourceUsage().maxRSS;

test('10^18 cells with 10^6 entries are built, viewed, transposed, compared, reduced and searched', () => {
  const draw = new Draw(1);
  // The first coordinates are a permutation, so no cell comes twice.
  const x = new Int32Array(SIDE).map((_, entry) => (entry * 7919) % SIDE);
  const [y, z] = draw.list(2, () => x.map(() => draw.below(SIDE)));
  const values = new Float32Array(SIDE).map((_, entry) => 1 + (entry % 1000));
  values[777] = 5000;
  const peak = [x[777], y[777], z[777]];
  const among = (passes) => values.reduce((count, _, entry) => count + passes(entry), 0);
  const before = peakBytes();
  const cube = coo({ shape: [SIDE, SIDE, SIDE], coords: [x, y, z], values });
  const steps = [
    () => assert.deepEqual([cube.nnz, cube.size, cube.get(...peak)], [SIDE, 1e18, 5000]),
    () => throwsCode('LIMIT', () => cube.toDense()),
    () => assert.deepEqual(canonicalEntries(cube.view(peak[0])), [[peak.slice(1), 5000]]),
    () =>
      assert.equal(
        cube.view('::2', '1000:', '::-1').nnz,
        among((entry) => x[entry] % 2 === 0 && y[entry] >= 1000),
      ),
    () => assert.deepEqual(cube.transpose([2, 0, 1]).argmaxCoords(), [peak[2], peak[0], peak[1]]),
    () => assert.ok(cube.transpose().clone().transpose().equals(cube)),
    () => assert.deepEqual([cube.lt(1).fill, cube.lt(1).nnz, cube.gt(1000).count()], [true, SIDE, 1]),
    () => assert.deepEqual([cube.ge(cube.neg()).all(), cube.sub(cube).nnz], [true, 0]),
    () => assert.deepEqual([cube.min(), cube.min({ stored: true }), cube.argmin()], [0, 1, 0]),
    () => assert.equal(cube.sum(), Math.fround(values.reduce((sum, value) => sum + value))),
    () => assert.equal(cube.max({ axis: [0, 2] }).get(peak[1]), 5000),
    () => assert.equal(cube.argmax({ axis: 1, sparse: true }).get(peak[0], peak[2]), peak[1]),
    () => throwsCode('LIMIT', () => cube.max({ axis: 1 })),
    () =>
      assert.deepEqual(
        cube.chooseEntries('gt', 1000).coords.map((axis) => axis.item()),
        peak,
      ),
    () =>
      assert.equal(
        cube.countWhere('le', 10, { stored: true }),
        among((entry) => values[entry] <= 10),
      ),
    () => {
      const passing = among((entry) => z[entry] < 7 && values[entry] > 3) + among((entry) => z[entry] >= 7);
      const bounds = z.map((_, at) => (at < 7 ? 3 : 0));
      assert.equal(
        cube.countWhere(
          'le',
          bounds.map((_, at) => (at < 7 ? 3 : -1)),
        ),
        7e12 - among((entry) => z[entry] < 7 && values[entry] > 3),
      );
      assert.equal(cube.countWhere('gt', bounds, { axis: [1, 2] }).sum(), passing);
    },
    () => throwsCode('LIMIT', () => cube.argmax(), /argmaxCoords/),
    () => throwsCode('LIMIT', () => cube.countWhere('le', 10), /stored/),
    () => throwsCode('LIMIT', () => cube.chooseIndexed('gt', 1000), /chooseEntries/),
    () => throwsCode('LIMIT', () => cube.choose('lt', 1), /stored/),
    () => throwsCode('LIMIT', () => cube.assign(1)),
    () =>
      assert.equal(
        cube.reshape([1e9, -1]).get(peak[0] * 1000 + Math.floor(peak[1] / 1000), (peak[1] % 1000) * SIDE + peak[2]),
        5000,
      ),
    () => assert.equal(cube.assign(0, { where: cube.lt(1001) }).nnz, 1),
  ];
  for (const step of steps) scope(step);
  // The entries take 16 MB.
  assert.ok(peakBytes() - before < 200 * MIB, `${peakBytes() - before} bytes`);
});

test('axes of 2^31 - 1 need no array as long as an axis', () => {
  const [end, before] = [LONGEST - 1, peakBytes()];
  const a = coo({
    shape: [LONGEST, LONGEST],
    points: [
      [end, 0],
      [0, end],
      [5, end],
    ],
    values: [2, 3, -4],
  });
  assert.deepEqual(canonicalEntries(a.matmul(a)), [
    [[0, 0], 6],
    [[5, 0], -8],
    [[end, end], 6],
  ]);
  assert.deepEqual(canonicalEntries(a.view('::-1', `::${end}`)), [
    [[0, 0], 2],
    [[end - 5, 1], -4],
    [[end, 1], 3],
  ]);
  assert.deepEqual(canonicalEntries(a.sum({ axis: 0, sparse: true })), [
    [[0], 2],
    [[end], -1],
  ]);
  assert.deepEqual(canonicalEntries(a.mul(a.view(0))), [
    [[0, end], 9],
    [[5, end], -12],
  ]);
  assert.deepEqual(canonicalEntries(a.take([-1, 7], { axis: 1 })), [
    [[0, 0], 3],
    [[5, 0], -4],
  ]);
  assert.deepEqual(a.take([-LONGEST, end, 1]).toDense().toArray(), [2, 3, 0]);
  assert.deepEqual(a.view(':', -1).topk(3).indices.toArray(), [0, 1, 2]);
  assert.deepEqual(
    [a.argmin(), a.view(5).lastIndex('ge', 0), a.view(0).countWhere('eq', 0)],
    [6 * LONGEST - 1, end - 1, end],
  );
  a.view(7).assign(a.view(':', -1));
  a.put([0], 0, { axis: 0 }).scatterAdd([6n * BigInt(LONGEST) - 1n], 4);
  assert.deepEqual(canonicalEntries(a), [
    [[7, 0], 3],
    [[7, 5], -4],
    [[end, 0], 2],
  ]);
  throwsCode('LIMIT', () => a.toCSR());
  throwsCode('LIMIT', () => concat([a, a]));
  assert.ok(peakBytes() - before < 50 * MIB);
});

test('rank 32 with the longest axes sorts and reshapes exactly', () => {
  const draw = new Draw(3);
  const shape = draw.list(32, (axis) => LONGEST - (axis % 3));
  const points = draw.list(200, () => shape.map((length) => draw.oneOf([0, 1, length - 1])));
  const a = coo({ shape, points, values: draw.list(200, (entry) => entry + 1) });
  const flat = (x) =>
    canonicalEntries(x).map(([index]) => index.reduce((sum, at, axis) => sum * BigInt(x.shape[axis]) + BigInt(at), 0n));
  assert.equal(flat(a.transpose()).length, 200);
  assert.deepEqual(flat(a.reshape([...shape.slice(1), -1])), flat(a));
  assert.deepEqual(a.argmaxCoords(), points[199]);
  throwsCode('SHAPE', () => a.reshape(Array(32).fill(LONGEST)));
});

test('long lists sort and merge rightly at every width of key', () => {
  const draw = new Draw(6);
  for (const shape of [[LONGEST], [3, 5000], [SIDE, 5000], [SIDE, SIDE], [LONGEST, LONGEST], [LONGEST, 7, LONGEST]]) {
    const sums = new Map();
    const [a, b] = [9000, 1500].map((count) => {
      const points = draw.list(count, () => shape.map((length) => draw.below(draw.oneOf([3, length]))));
      const values = points.map(() => 1 + draw.below(9));
      for (const [entry, point] of points.entries()) sums.set(`${point}`, (sums.get(`${point}`) ?? 0) + values[entry]);
      return coo({ shape, points, values, dtype: count > 2000 ? 'float32' : 'float64' });
    });
    for (const sum of [a.add(b), b.transpose().add(a.transpose()).transpose()]) {
      const entries = canonicalEntries(sum);
      assert.equal(entries.length, sums.size);
      assert.ok(entries.every(([index, value]) => sums.get(`${index}`) === value));
    }
  }
});

test('long operands of unlike dtypes and fills combine as dense ones do', () => {
  const draw = new Draw(7);
  const long = (dtype, fill) =>
    tensor(
      draw.list(5e4, () => draw.below(3)),
      { shape: [100, -1] },
    )
      .astype(dtype)
      .toSparse({ fill });
  const [flags, bytes, floats] = [long('bool', true), long('int8', 2), long('float64', 0)];
  for (const [a, name, b] of [
    [flags, 'xor', bytes],
    [bytes, 'div', floats],
    [floats, 'le', flags],
    [flags, 'add', flags.not()],
  ]) {
    assertSame(a[name](b), a.toDense()[name](b.toDense()));
  }
});

test('set alternates with get, nnz and row views, across many merges', () => {
  const draw = new Draw(4);
  const [matrix, rows] = [coo({ shape: [300, 300], dtype: 'int32' }), draw.list(300, () => new Int32Array(300))];
  let stored = 0;
  for (let step = 0; step < 60000; step++) {
    const [row, column, value] = [draw.below(300), draw.below(300), draw.below(4)];
    stored += Math.sign(value) - Math.sign(rows[row][column]);
    rows[row][column] = value;
    assert.equal(matrix.set([row, column], value).nnz, stored);
    assert.equal(matrix.get(column, row), rows[column][row]);
    if (step % 20 === 0) scope(() => assertSame(matrix.view(column), tensor(rows[column])));
  }
  assertSame(matrix, tensor(rows, { dtype: 'int32' }));
});

test('undisposed sparse tensors keep to the memory budget, also those that grow by writes', (context) => {
  context.after(() => configure({ memoryBudget: 512 * MIB }));
  configure({ memoryBudget: 4 * MIB });
  const before = memory().bytes;
  const kept = Array.from({ length: 30 }, (_, number) => {
    const grown = coo({ shape: [SIDE, 5e4] });
    grown
      .view(number)
      .assign(number + 1)
      .dispose();
    grown.set([-1, -1], 0.5);
    assert.ok(memory().wasmBytes <= 4 * MIB);
    return grown;
  });
  assert.ok(memory().bytes - before >= 30 * 5e4 * 16);
  for (const [number, grown] of kept.entries()) assert.equal(grown.sum(), 5e4 * (number + 1) + 0.5);
  for (const grown of kept) grown.dispose();
  assert.equal(memory().bytes, before);
});
