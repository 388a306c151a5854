// Sparse matrices of 100,000 x 100,000, with a million entries.
import { prepared } from '../contest.mjs';
import { randomIndices, uniform } from '../data.mjs';
import { buildCsr, timesMatrix, timesVector } from './sparse-loops.mjs';

/** @import { Contender, Job } from '../contest.mjs' */
/** @typedef {Record<string, any>} Arrays */

const [SIDE, ENTRIES, WIDTH] = [1e5, 1e6, 32];
const SPARSE = { fromJsArrays: true, tolerance: 1e-5 };

/** @param {number} seed */
function triplets(seed) {
  const values = uniform([ENTRIES], { seed });
  // We store no zeros and SciPy does, so there are none.
  for (let i = 0; i < ENTRIES; i++) values.data[i] ||= 1;
  return { rows: randomIndices(ENTRIES, SIDE, seed + 1), columns: randomIndices(ENTRIES, SIDE, seed + 2), values };
}

/** @param {Arrays} arrays */
const secondOf = ({ rows2, columns2, values2 }) => ({ rows: rows2, columns: columns2, values: values2 });

/**
 * @param {typeof import('ndsift')} ndsift
 * @param {Arrays} arrays
 */
function ourMatrix({ coo }, { rows, columns, values }) {
  return coo({ shape: [SIDE, SIDE], coords: [rows, columns], values });
}

/**
 * mathjs keeps compressed columns, and cannot build them from triplets.
 * @param {any} math
 * @param {Arrays} arrays
 */
function mathjsMatrix(math, { rows, columns, values }) {
  const transposed = buildCsr(columns, rows, values, SIDE);
  return math.SparseMatrix.fromJSON({
    values: Array.from(transposed.values),
    index: Array.from(transposed.columns),
    ptr: Array.from(transposed.starts),
    size: [SIDE, SIDE],
    datatype: 'number',
  });
}

/** @param {Arrays} arrays */
const plainMatrix = ({ rows, columns, values }) => buildCsr(rows, columns, values, SIDE);

/**
 * @param {number[]} shape
 * @returns {Job['ndsift']}
 */
function timesDense(shape) {
  return prepared((arrays, ndsift) => {
    const [matrix, dense] = [ourMatrix(ndsift, arrays), ndsift.tensor(arrays.dense, { shape })];
    return () => matrix.matmul(dense);
  });
}

const VIEWED_ROWS = 1000;

/**
 * Sums the first rows through views, in a matrix that keeps only the entries above row `height`.
 * @param {number} height
 * @returns {Contender<typeof import('ndsift')>}
 */
function sumsOfRows(height) {
  return prepared(({ rows, columns, values }, ndsift) => {
    const above = (/** @type {Int32Array} */ array) => array.filter((_, i) => rows[i] < height);
    const matrix = ourMatrix(ndsift, { rows: above(rows), columns: above(columns), values: above(values) });
    return () =>
      new Float32Array(VIEWED_ROWS).map((_, row) => {
        const view = matrix.view(row);
        const sum = Number(view.sum());
        view.dispose();
        return sum;
      });
  });
}

/** @type {Job[]} */
export const SPARSE_JOBS = [
  {
    ...SPARSE,
    name: 'coo-build',
    what: '`coo` from 1,000,000 unsorted triplets, duplicates summed',
    inputs: () => triplets(1),
    targets: { native: 1 },
    ndsift: (arrays, ndsift) => {
      const matrix = ourMatrix(ndsift, arrays);
      // A read, so that no sorting can be left for later.
      matrix.get(0, 0);
      return matrix;
    },
    loop: (arrays) => {
      const { rows, columns, values } = plainMatrix(arrays);
      return [rows, columns, values];
    },
  },
  {
    ...SPARSE,
    name: 'spmv',
    what: 'that matrix times a vector',
    inputs: () => ({ ...triplets(1), dense: uniform([SIDE], { seed: 9 }) }),
    targets: { native: 0.9 },
    ndsift: timesDense([SIDE]),
    peers: {
      mathjs: prepared((arrays, math) => {
        const [matrix, vector] = [mathjsMatrix(math, arrays), math.matrix(Array.from(arrays.dense), 'dense', 'number')];
        return () => math.matrix(math.multiply(matrix, vector), 'dense');
      }),
    },
    loop: prepared((arrays) => {
      const matrix = plainMatrix(arrays);
      return () => timesVector(matrix, arrays.dense);
    }),
  },
  {
    ...SPARSE,
    name: 'spmm',
    what: 'that matrix times [100000, 32]',
    inputs: () => ({ ...triplets(1), dense: uniform([SIDE, WIDTH], { seed: 9 }) }),
    targets: { native: 1.2 },
    ndsift: timesDense([SIDE, WIDTH]),
    loop: prepared((arrays) => {
      const matrix = plainMatrix(arrays);
      return () => timesMatrix(matrix, arrays.dense, WIDTH);
    }),
  },
  {
    ...SPARSE,
    name: 'coo-add',
    what: '`add` of two such matrices',
    inputs: () => {
      const { rows, columns, values } = triplets(4);
      return { ...triplets(1), rows2: rows, columns2: columns, values2: values };
    },
    targets: { native: 1 },
    ndsift: prepared((arrays, ndsift) => {
      const [a, b] = [ourMatrix(ndsift, arrays), ourMatrix(ndsift, secondOf(arrays))];
      return () => a.add(b);
    }),
    peers: {
      mathjs: prepared((arrays, math) => {
        const [a, b] = [mathjsMatrix(math, arrays), mathjsMatrix(math, secondOf(arrays))];
        return () => math.add(a, b);
      }),
    },
  },
  {
    ...SPARSE,
    name: 'set-get',
    what: '1,000,000 `set` calls in random order, with a `get` after each',
    inputs: () => triplets(1),
    targets: { baseline: 1 / 3 },
    untimedNative: true,
    ndsift: ({ rows, columns, values }, { coo }, temp) => {
      const matrix = temp(coo({ shape: [SIDE, SIDE], dtype: 'float32' }));
      let total = 0;
      for (let i = 0; i < ENTRIES; i++) {
        matrix.set([rows[i], columns[i]], values[i]);
        total += matrix.get(rows[i], columns[i]);
      }
      return [total, matrix.nnz];
    },
    baseline: {
      name: 'Map',
      contender: ({ rows, columns, values }) => {
        const cells = new Map();
        let total = 0;
        for (let i = 0; i < ENTRIES; i++) {
          cells.set(`${rows[i]},${columns[i]}`, values[i]);
          total += cells.get(`${rows[i]},${columns[i]}`);
        }
        return [total, cells.size];
      },
    },
  },
  {
    ...SPARSE,
    name: 'row-view',
    what: '`view(row).sum()` for 1,000 rows of that matrix, beside the same rows among 1% of its entries',
    inputs: () => triplets(1),
    // The logarithm of the number of entries grows by half; a scan would take a hundred times as long.
    targets: { baseline: 1 / 1.5 },
    ndsift: sumsOfRows(SIDE),
    baseline: { name: '1%', contender: sumsOfRows(VIEWED_ROWS) },
  },
];
