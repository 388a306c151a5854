// Each stated limit is refused with LIMIT before anything is allocated, and what lies just inside it works.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { arange, concat, coo, full, memory, ones, ravelIndex, stack, tensor, where, zeros } from 'ndsift';

const MOST = 2 ** 31 - 1;
const rank = (axes) => Array(axes).fill(1);
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

const deepest = zeros(rank(32));
const column = zeros([65536, 1], { dtype: 'float32' });
const row = column.transpose();
const columnMask = column.eq(0);
const manyBytes = ones([1], { dtype: 'uint8' }).broadcastTo([2 ** 30]);
const cube = coo({ shape: [1e6, 1e6, 1e6], points: [[999999, 0, 0]], values: [1] });
const square = coo({ shape: [1e5, 1e5], points: [[99999, 0]], values: [1] });
const longest = coo({ shape: [MOST] });
const onDevice = await column.to('wasm');

const PAST_A_LIMIT = {
  'rank 33 from a shape': () => zeros(rank(33)),
  'rank 33 from nested arrays': () => tensor(nested(33)),
  'rank 33 by expandDims': () => deepest.expandDims(0),
  'rank 33 by a new axis': () => deepest.view(null),
  'rank 33 by reshape': () => deepest.reshape(rank(33)),
  'rank 33 by broadcastTo': () => deepest.broadcastTo(rank(33)),
  'rank 33 by stack': () => stack([deepest]),
  'rank 33 by take': () => deepest.take([[0]], { axis: 0 }),
  'rank 33 in a sparse tensor': () => coo({ shape: rank(33) }),
  '2^31 elements of one bit': () => zeros([2 ** 31], { dtype: 'bool' }),
  '2^32 elements, which is 0 in 32 bits': () => ones([65536, 65536], { dtype: 'uint8' }),
  '2^64 elements': () => full([65536, 65536, 65536, 65536], 1),
  '10^12 elements': () => zeros([1e6, 1e6]),
  '2 GiB of float32': () => zeros([2 ** 29], { dtype: 'float32' }),
  '2 GiB of float64': () => full([2 ** 28], 1),
  '2 GiB by arange': () => arange(2 ** 29),
  '2 GiB by astype': () => manyBytes.astype('int16'),
  '2 GiB by argsort': () => manyBytes.argsort(),
  '2 GiB by cumsum': () => manyBytes.cumsum(),
  '2 GiB by bincount': () => tensor(Int32Array.of(2 ** 30)).bincount(),
  '2 GiB by minLength': () => arange(3).bincount({ minLength: 2 ** 30 }),
  '2^31 elements by concat': () => concat([manyBytes, manyBytes]),
  '2^32 elements by broadcastTo': () => column.broadcastTo([65536, 65536]),
  '2^32 elements by a comparison': () => column.gt(row),
  '2^32 elements by arithmetic': () => column.add(row),
  '2^32 elements by where': () => where(columnMask, row, 0),
  '2^32 elements by matmul': () => column.matmul(row),
  '2^32 elements by take': () => column.take(new Uint8Array(65536), { axis: 1 }),
  '2^32 elements on a device': () => onDevice.gt(row),
  'a sparse axis of 2^31': () => coo({ shape: [2 ** 31, 1] }),
  'a sparse axis of 2^31 by concat': () => concat([longest, longest]),
  'a sparse axis of 10^10 by reshape': () => square.reshape([-1]),
  'toDense of 10^18 cells': () => cube.toDense(),
  'a dense reduction to 10^12 cells': () => cube.max({ axis: 0 }),
  'choosing 10^18 unstored cells': () => cube.choose('lt', 1),
  'a flat index past 2^53': () => cube.argmax(),
  'a count past 2^53': () => cube.countWhere('eq', 0),
  'a flat index past int32 in a tensor': () => square.chooseIndexed('gt', 0),
  'a ravelled index past int32 in a tensor': () => ravelIndex([[99999], [0]], [1e5, 1e5]),
};

for (const [name, call] of Object.entries(PAST_A_LIMIT)) {
  test(`${name} is refused at once`, () => {
    const { bytes } = memory();
    const { maxRSS } = process.resourceUsage();
    assert.throws(call, { name: 'NdsiftError', code: 'LIMIT' });
    assert.ok(memory().bytes <= bytes + 100, 'it kept memory');
    assert.ok(process.resourceUsage().maxRSS - maxRSS < 32 * 1024, 'it allocated first');
  });
}

test('what lies just inside the limits works', () => {
  assert.deepEqual(tensor(nested(32)).transpose().gt(0).argwhere().toArray(), [Array(32).fill(0)]);
  assert.equal(manyBytes.view(':1').broadcastTo([MOST]).get(-1), 1);
  assert.equal(zeros([0, MOST, MOST]).size, 0);
  assert.equal(longest.clone().set([-1], 5).argmax(), MOST - 1);
  assert.equal(square.argmax(), 99999 * 1e5);
  assert.deepEqual(cube.argmaxCoords(), [999999, 0, 0]);
});
