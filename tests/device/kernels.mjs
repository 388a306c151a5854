// A device against the host, at the sizes where a kernel changes its method or crosses a border.
import { arange, concat, coo, where } from 'ndsift';
import { anyBits, close, DTYPES, drawn, float32, same } from './check.mjs';

/** A load, a mask word, a short lane, a workgroup, a tile of the sort, of compaction and of a reduction. */
const BLOCKS = [4, 32, 128, 256, 4096, 8192, 16_384];
const LENGTHS = BLOCKS.flatMap((block) => [block - 1, block, block + 1]);

/** Makes the same calls on the host and on the device. */
async function agree(put, inputs, calls, check = same) {
  const label = inputs.map((input) => `${input.dtype} [${input.shape}]`).join(', ');
  await check(calls(...(await Promise.all(inputs.map(put)))), calls(...inputs), label);
}

const scans = (x) => ({
  mask: x.gt(0),
  count: [x.countWhere('gt', 0), x.gt(0).count()],
  extremes: [x.argmax(), x.min(), x.lastIndex('gt', 0)],
  chosen: x.chooseIndexed('gt', 0),
});

function crowded(fill = 0) {
  const [rows, columns, spread] = [300, 5000, 1000];
  // Row 7 is full, the last rows are empty, and the others have a few entries.
  const others = [drawn([spread], 'uint16', rows - 5, 2), drawn([spread], 'uint16', columns, 3)];
  const full = [arange(columns).mul(0).add(7), arange(columns)];
  const coords = full.map((axis, n) => concat([axis, others[n]]));
  const values = drawn([columns + spread], 'uint8', 200).astype('float32');
  return coo({ shape: [rows, columns], coords, values: values.add(1), fill, duplicates: 'last' });
}

export const KERNELS = {
  async 'scans are right either side of every block size'({ put }) {
    for (const length of LENGTHS) {
      for (const dtype of ['float32', length % 2 ? 'int8' : 'uint16', 'float64'])
        await agree(put, [drawn([length], dtype, 9, length)], scans);
      await agree(put, [drawn([length], 'int32')], (x) => [scans(x.view('1:')), x.astype('float32').cumsum()]);
    }
  },

  async 'ranking is stable either side of every block size'({ put }) {
    for (const length of LENGTHS.filter((length) => length > 100 && length < 9000)) {
      await agree(put, [drawn([length])], (x) => [x.argsort(), x.topk(50), x.topk(length - 9, { largest: false })]);
    }
  },

  async 'every dtype ranks any bits, along either axis'({ put }) {
    for (const dtype of DTYPES) {
      const x = anyBits(3 * 700, dtype).reshape([700, 3]);
      await agree(put, [x], (x) => [x.argsort({ axis: 0, descending: true }), x.topk(200, { axis: 0 }), x.topk(2)]);
    }
  },

  async 'every pair of dtypes meets with the bits of the host'({ put }) {
    for (const [n, from] of DTYPES.entries()) {
      await agree(put, [anyBits(600, from, n), ...DTYPES.map((dtype) => anyBits(600, dtype))], (x, ...others) =>
        others.map((y) => [x.lt(y), x.match('absGe', y), where(true, x, y, { dtype: y.dtype })]),
      );
    }
  },

  async 'reductions take several passes, along and across memory'({ put }) {
    const calls = (x) => [0, 1].map((axis) => [x.argmin({ axis }), x.max({ axis }), x.count({ axis })]);
    for (const shape of [
      [3, 20_000],
      [20_000, 3],
      [130, 257],
    ])
      await agree(put, [drawn(shape)], calls);
  },

  async 'exp, log and pow keep five digits over their whole range'({ put }) {
    const steps = arange(4001, undefined, 1, { dtype: 'float32' }).div(2000).sub(1);
    await agree(put, [steps.mul(87)], (x) => [x.exp(), x.sigmoid()], close);
    await agree(put, [concat([steps.mul(87).exp(), steps.mul(1e-3).add(1)])], (x) => x.log(), close);
    const bases = float32([1.001, 1.3, 0.72, 1.99, 3e4, 1e-30], [6, 1]);
    await agree(put, [bases, steps.mul(86).div(bases.log())], (x, y) => x.pow(y), close);
  },

  async 'matrix products are right either side of a tile'({ put }) {
    for (const [rows, inner, columns] of [
      [63, 17, 65],
      [64, 129, 64],
      [65, 300, 130],
      [1, 700, 70],
      [70, 700, 2],
    ]) {
      await agree(put, [drawn([rows, inner]), drawn([columns, inner])], (a, b) => a.matmul(b.transpose()).add(0));
    }
  },

  async 'a sparse product is right where one row holds most entries'({ put }) {
    const dense = drawn([5000, 3], 'uint8').astype('float32');
    await agree(put, [crowded(), dense], (s, x) => [s.matmul(x), s.matmul(x.view(':', 1))], close);
  },

  async 'sparse extremes and counts are right where one row holds most entries'({ put }) {
    const calls = (s) =>
      [undefined, 0, 1].map((axis) => [s.argmax({ axis }), s.min({ axis }), s.countWhere('lt', 60, { axis })]);
    await agree(put, [crowded(50)], calls);
  },

  async 'a sparse tensor answers as on the host, for every dtype and fill'({ put }) {
    const calls = (s) => [
      [s.nnz, s.fill, s.values(), s.toDense()],
      [false, true].map((stored) => [
        [s.choose('gt', 0, { stored }), s.chooseEntries('le', 0, { stored })],
        [{}, { axis: 0 }, { axis: -1, keepdims: true }].map((along) => [
          [s.argmax({ ...along, stored }), s.argmin({ ...along, stored, skipNaN: true })],
          [s.max({ ...along, stored }), s.min({ ...along, stored, skipNaN: true })],
          s.countWhere('ge', 1, { ...along, stored }),
        ]),
      ]),
    ];
    const holes = float32([NaN, NaN, NaN, 0, 0, 0, 1, NaN, 0, -1, -2, -3], [4, 3]);
    const inputs = DTYPES.map((dtype, n) =>
      drawn(n % 2 ? [9, 4] : [3, 2, 5], dtype, 3, n).toSparse({ fill: n % 3 ? 0 : 1 }),
    );
    for (const sparse of [...inputs, holes.toSparse(), holes.toSparse({ fill: NaN }), coo({ shape: [2, 3] })]) {
      await agree(put, [sparse], calls);
      await same(put(sparse), sparse);
      await agree(put, [sparse.toDense()], (x) => x.transpose().toSparse({ fill: sparse.fill }));
    }
  },

  async 'a sparse tensor may have more cells than 32 bits count'({ put }) {
    const points = [
      [0, 0],
      [0, 1],
      [999_999, 999_998],
    ];
    const sparse = coo({ shape: [1e6, 1e6], points, values: [2, 3, 9], dtype: 'float32' });
    await agree(put, [sparse], (s) => [s.argmax(), s.argmin(), s.countWhere('lt', 3), s.chooseEntries('gt', 2)]);
  },
};
