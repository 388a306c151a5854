// Files made by NumPy and SciPy are read to the last bit, and what we write from them loads there as the same.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import * as library from 'ndsift';
import { runPython } from '../../support/python.mjs';
import { beside, scratchFolder } from './support.mjs';

const ndsift = { ...library };
const folder = scratchFolder();
const python = (command) => JSON.parse(runPython([beside('round_trip.py'), command, folder]));
const cases = python('make');

function described(x) {
  if (x instanceof Map) return [...x].map(([name, member]) => [name, described(member)]);
  const { buffer } = (x.kind === 'sparse' ? x.toDense() : x).toTypedArray();
  return { dtype: x.dtype, shape: [...x.shape], bits: Buffer.from(buffer).toString('hex') };
}

for (const format of new Set(cases.map((each) => each.format))) {
  test(`read${format} and read give what Python wrote, gzipped or not`, () => {
    for (const { name, path, kind, holds } of cases.filter((each) => each.format === format)) {
      for (const reader of [ndsift[`read${format}`], ndsift.read]) {
        for (const file of [readFileSync(path), new Uint8Array(readFileSync(`${path}.gz`)).buffer]) {
          const result = reader(file);
          assert.equal(result.kind ?? 'arrays', kind, name);
          assert.deepEqual(described(result), holds, name);
        }
      }
    }
  });
}

test('Python loads what each writer wrote with the same dtype, shape and bits', () => {
  for (const { path, format } of cases) {
    const contents = ndsift.read(readFileSync(path));
    writeFileSync(`${path}.back`, ndsift[`write${format}`](contents));
    if (format === 'Npz') writeFileSync(`${path}.deflated`, ndsift.writeNpz(contents, { compress: true }));
  }
  const same = python('check');
  for (const [number, { name }] of cases.entries()) assert.equal(same[number], true, name);
});

test('Python loads views, and the dtypes that Matrix Market widens', () => {
  const grid = ndsift.arange(24).reshape([2, 3, 4]);
  const files = {
    'view.npy': ndsift.writeNpy(grid.transpose([2, 0, 1]).view('::-2', 1)),
    'mask.npy': ndsift.writeNpy(grid.gt(5).view(0, ':', '1::2')),
    'broadcast.npy': ndsift.writeNpy(ndsift.arange(2).broadcastTo([2, 2])),
    'view.npz': ndsift.writeSparseNpz(grid.toSparse().view(0, '::-1', ':2').transpose()),
    'float32.mtx': ndsift.writeMatrixMarket(ndsift.tensor(Float32Array.of(0.1, 1e-45), { shape: [1, 2] })),
    'int8.mtx': ndsift.writeMatrixMarket(ndsift.tensor([[0, -128]], { dtype: 'int8' }).toSparse()),
    'bool.mtx': ndsift.writeMatrixMarket(grid.view(0, ':2', ':2').gt(0).toSparse()),
    'empty.mtx': ndsift.writeMatrixMarket(ndsift.coo({ shape: [1, 2] })),
  };
  for (const [name, bytes] of Object.entries(files)) writeFileSync(join(folder, name), bytes);
  const script = `
import json, sys, numpy, scipy.io, scipy.sparse
load = {"npy": numpy.load, "npz": scipy.sparse.load_npz, "mtx": scipy.io.mmread}
arrays = [load[name[-3:]](name) for name in sys.argv[1:]]
print(json.dumps([[x.dtype.name, (x.toarray() if scipy.sparse.issparse(x) else x).tolist()] for x in arrays]))`;
  const loaded = JSON.parse(runPython(['-c', script, ...Object.keys(files)], { cwd: folder }));
  assert.deepEqual(
    loaded.map(([dtype, rows]) => `${dtype} ${rows.join(' ')}`),
    [
      'int32 15,19,23 13,17,21',
      'bool false,false false,true true,true',
      'int32 0,1 0,1',
      'int32 8,4,0 9,5,1',
      `float64 ${Math.fround(0.1)},${Math.fround(1e-45)}`,
      'int64 0,-128',
      'int64 0,1 1,1',
      'float64 0,0',
    ],
  );
});

test('readNpz names the members that are not real numbers', () => {
  const script = `
import numpy as np, zipfile
np.savez("mixed", x=[1.5], text="abc", z=[1j], pickle=np.array([{}]), record=np.zeros(1, "i4,f4"), day=np.datetime64("2020"))
with zipfile.ZipFile("mixed.npz", "a") as archive:
    archive.writestr("notes.txt", "hello")
    archive.writestr("folder/", "")
np.savez("lookalike", format="png", shape=[1], data=[2])`;
  runPython(['-c', script], { cwd: folder });
  const arrays = ndsift.readNpz(readFileSync(join(folder, 'mixed.npz')));
  assert.deepEqual([...arrays.keys()], ['x']);
  assert.deepEqual(arrays.skipped, ['text', 'z', 'pickle', 'record', 'day', 'notes.txt']);
  assert.deepEqual([...ndsift.read(readFileSync(join(folder, 'lookalike.npz'))).keys()], ['shape', 'data']);
});
