// The calls that touch stored entries only: matmul, against SciPy, and mul and div by a dense tensor.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { coo, fromCSR, tensor, where } from 'ndsift';
import { root } from '../../../pkg-config/paths.mjs';
import { runPython } from '../../support/python.mjs';
import { assertSame, canonicalEntries, throwsCode } from './check.mjs';
import { Draw, DTYPES } from './draw.mjs';

/** Unsorted entries with duplicates. They are small whole numbers, so that float sums are exact in any order. */
function triplets(draw, shape, dtype) {
  const count = Math.ceil(shape[0] * shape[1] * draw.oneOf([0, 0.01, 0.1, 0.7]));
  const value = () => (dtype === 'bool' ? true : draw.below(12) - (dtype.startsWith('u') ? 0 : 5));
  const coords = shape.map((length) => draw.list(count, () => draw.below(length)));
  return { shape, dtype, coords, values: draw.list(count, value) };
}

const plain = (x) =>
  JSON.parse(JSON.stringify(x.toArray(), (_, value) => (typeof value === 'bigint' ? Number(value) : value)));

test('products agree with SciPy in every dtype, and at every width of the dense side', () => {
  const draw = new Draw(1);
  const cases = draw.list(150, (number) => {
    const [rows, inner, columns] = [1 + draw.below(40), 1 + draw.below(200), 1 + (number % 75)];
    const dtype = number % 2 ? draw.oneOf(['float32', 'float64']) : DTYPES[number % DTYPES.length];
    return {
      left: triplets(draw, [rows, inner], dtype),
      right: triplets(draw, [inner, columns], draw.chance(0.8) ? dtype : draw.dtype()),
    };
  });
  const answers = JSON.parse(
    runPython([join(root, 'tests/oracle/sparse.py'), 'products'], { input: JSON.stringify(cases) }),
  );
  for (const [number, { left, right }] of cases.entries()) {
    const turned = (matrix) => (number % 3 ? matrix : matrix.transpose().clone().transpose());
    const [a, b] = [turned(coo(left)), turned(coo(right))];
    const product = a.matmul(b);
    canonicalEntries(product);
    const { indptr, indices, values } = product.toCSR();
    const results = {
      sparseDense: a.matmul(turned(b.toDense())),
      denseSparse: turned(a.toDense()).matmul(b),
      sparseVector: a.matmul(b.toDense().view(':', 0)),
      vectorSparse: a.toDense().view(0).matmul(b),
      values,
    };
    for (const result of Object.values(results))
      assert.deepEqual([result.kind, result.dtype], ['dense', answers[number].dtype]);
    for (const [name, result] of Object.entries({ ...results, indptr, indices })) {
      assertSame(plain(result), answers[number][name]);
    }
    assertSame(fromCSR(product.toCSR()), product.toDense());
  }
});

test('large products agree with the dense ones, with empty, short and very long rows', () => {
  const draw = new Draw(3);
  for (const dtype of ['float32', 'float64', 'int16']) {
    const shape = [60, 9000];
    const rows = draw
      .list(shape[0], (row) => Array(row === 7 ? 20000 : draw.oneOf([0, 1, 15, 16, 17, 90])).fill(row))
      .flat();
    const coords = [rows, rows.map(() => draw.below(shape[1]))];
    const matrix = coo({ shape, coords, values: rows.map(() => 1 + draw.below(3)), dtype });
    const other = tensor(
      draw.list(shape[1] * 30, () => draw.below(3)),
      { shape: [shape[1], 30], dtype },
    );
    for (const dense of [other, other.view(':', 0), other.view(':', 1)]) {
      assertSame(matrix.matmul(dense), matrix.toDense().matmul(dense));
      // The row pointers of one product must not serve the next.
      matrix.set([0, draw.below(shape[1])], 5);
    }
  }
  const neighbours = coo({ shape: [2, 4], dtype: 'float32' }).assign([[1], [NaN]]);
  assertSame(neighbours.matmul(Float32Array.of(1, 1, 1, 1)).toArray(), [4, NaN]);
});

test('sparse vectors and empty axes multiply as dense ones do', () => {
  const draw = new Draw(2);
  const shapes = [
    [[5], [5]],
    [[5], [5, 3]],
    [[3, 5], [5]],
    [
      [0, 4],
      [4, 2],
    ],
    [
      [2, 0],
      [0, 3],
    ],
    [
      [2, 3],
      [3, 0],
    ],
  ];
  for (const [left, right] of shapes.flatMap((pair) => Array(10).fill(pair))) {
    const [[a, denseA], [b, denseB]] = [draw.pair(left, 'int32', 0), draw.pair(right, 'int16', 0)];
    for (const product of [a.matmul(b), a.matmul(denseB), denseA.matmul(b)]) assertSame(product, denseA.matmul(denseB));
  }
});

test('mul and div by a dense tensor are sparse, and touch stored entries only', () => {
  for (let seed = 0; seed < 300; seed++) {
    const draw = new Draw(seed);
    const [sparse, dense] = draw.pair(draw.shape(), draw.dtype(), 0);
    const [, other] = draw.operand(draw.compatible(dense.shape), draw.dtype(), ['dense']);
    for (const name of ['mul', 'div']) {
      const result = sparse[name](other);
      assert.equal(result.kind, 'sparse');
      assertSame(result, where(dense.ne(0), dense[name](other), 0));
    }
  }
  const one = coo({ shape: [1, 2], points: [[0, 1]], values: [2] });
  assert.deepEqual(one.matmul([NaN, 3]).toArray(), [6]);
  assert.deepEqual(tensor([Infinity]).matmul(one).toArray(), [0, Infinity]);
});

test('they need fill 0, and shapes that fit', () => {
  const [filled, zero] = [coo({ shape: [2, 2], fill: 1 }), coo({ shape: [2, 2] })];
  const dense = zero.toDense();
  for (const run of [
    () => filled.matmul(dense),
    () => dense.matmul(filled),
    () => filled.matmul(zero),
    () => zero.matmul(filled),
    () => filled.mul(dense),
    () => filled.div(dense),
  ]) {
    throwsCode('ARGUMENT', run, /fill must be 0, not 1/);
  }
  throwsCode('SHAPE', () => zero.matmul([1, 2, 3]));
  throwsCode('SHAPE', () => zero.expandDims(0).matmul(zero));
});
