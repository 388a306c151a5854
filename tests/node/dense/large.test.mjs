// Sizes past the kernels' blocks, stretches and bands, through each kind of view, against plain loops.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scope, tensor, where } from 'ndsift';

const ARRAYS = [Uint8Array, Int16Array, Float32Array, Float64Array];
const SHAPES = [
  [301, 523],
  [70_001, 3],
  [17, 9001],
];

/** Each view, and where in the base its element (row, column) lies. */
const VIEWS = {
  whole: [(x) => x.view(), (row, column) => [row, column]],
  transposed: [(x) => x.transpose(), (row, column) => [column, row]],
  sliced: [(x) => x.view('1:', '1:'), (row, column) => [row + 1, column + 1]],
  stepped: [(x) => x.view('::3', '::2'), (row, column) => [3 * row, 2 * column]],
  reversed: [(x) => x.view('::-1', '::-1'), (row, column, [rows, columns]) => [rows - 1 - row, columns - 1 - column]],
  broadcast: [(x) => x.view(':', ':1').broadcastTo(x.shape), (row) => [row, 0]],
};

function sample(TypedArray, size) {
  let state = size;
  const data = TypedArray.from({ length: size }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % 200;
  });
  // The largest value comes late, and more than once.
  for (const share of [0.61, 0.62, 0.93]) data[Math.floor(share * size)] = 250;
  return data;
}

function laneResults(flat, [rows, columns], axis, result) {
  const [lanes, length] = axis === 0 ? [columns, rows] : [rows, columns];
  const lane = new flat.constructor(length);
  return Int32Array.from({ length: lanes }, (_, number) => {
    for (let at = 0; at < length; at++) lane[at] = flat[axis === 0 ? at * columns + number : number * columns + at];
    return result(lane);
  });
}

const argmax = (values) => values.reduce((best, value, index) => (value > values[best] ? index : best), 0);
const countOver = (values, bound) => values.reduce((count, value) => count + (value > bound), 0);

function check(x, flat) {
  assert.deepEqual(x.toTypedArray(), flat);
  assert.equal(x.argmax(), argmax(flat));
  for (const bound of [20, 197]) {
    const mask = x.gt(bound);
    const indices = Int32Array.from(flat.keys()).filter((index) => flat[index] > bound);
    const values = flat.filter((value) => value > bound);
    assert.deepEqual(mask.flatnonzero().toTypedArray(), indices);
    assert.deepEqual(x.choose('gt', bound).toTypedArray(), values);
    assert.deepEqual(x.chooseIndexed('gt', bound).indices.toTypedArray(), indices);
    assert.deepEqual(x.filter(mask).toTypedArray(), values);
    assert.deepEqual([x.countWhere('gt', bound), x.lastIndex('gt', bound)], [indices.length, indices.at(-1) ?? -1]);
    const cleared = flat.map((value) => (value > bound ? value : 0));
    assert.deepEqual(where(mask, x, 0).toTypedArray(), cleared);
    assert.deepEqual(where(mask, x.clone(), x.clone().assign(0)).toTypedArray(), cleared);
  }
  for (const axis of [0, 1]) {
    assert.deepEqual(x.argmax({ axis }).toTypedArray(), laneResults(flat, x.shape, axis, argmax));
    const counts = laneResults(flat, x.shape, axis, (lane) => countOver(lane, 20));
    assert.deepEqual(x.countWhere('gt', 20, { axis }).toTypedArray(), counts);
  }
}

for (const [name, [makeView, source]] of Object.entries(VIEWS)) {
  test(`a large ${name} view`, () => {
    for (const TypedArray of ARRAYS) {
      for (const shape of SHAPES) {
        scope(() => {
          const data = sample(TypedArray, shape[0] * shape[1]);
          const x = makeView(tensor(data, { shape }));
          const columns = x.shape[1];
          const flat = new TypedArray(x.size).map((_, index) => {
            const [row, column] = source(Math.floor(index / columns), index % columns, shape);
            return data[row * shape[1] + column];
          });
          check(x, flat);
        });
      }
    }
  });
}

test('in a long lane the first NaN wins, or with skipNaN is passed over', () => {
  const data = new Float32Array(300_000).fill(Number.NaN, 100_000);
  data.set([Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY], 50_000);
  const x = tensor(data);
  assert.deepEqual([x.argmax(), x.argmax({ skipNaN: true }), x.argmin({ skipNaN: true })], [100_000, 50_000, 50_001]);
  assert.equal(x.view('100000:').argmax({ skipNaN: true }), -1);
  assert.equal(x.view('100000:').reshape([400, 500]).transpose().argmax({ skipNaN: true }), -1);
});

test('int16 marks run out past 65,535 rows without losing the index', () => {
  const data = new Int16Array(70_000 * 16);
  for (let column = 0; column < 16; column++) data[(65_528 + column) * 16 + column] = 1;
  const expected = Array.from({ length: 16 }, (_, column) => 65_528 + column);
  assert.deepEqual(
    tensor(data, { shape: [70_000, 16] })
      .argmax({ axis: 0 })
      .toArray(),
    expected,
  );
});
