// What a release wrote must open in every later one. Add to released/, and never write its files again.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { test } from 'node:test';
import { read } from 'ndsift';
import { beside } from './support.mjs';

const HOLDS = {
  '0.1-array.mtx': 'dense float64 [2,2] 0.1,-Infinity,NaN,5e-324',
  '0.1-coordinate.mtx': 'sparse uint64 [2,2] 0,18446744073709551615,3,0',
  '0.1-deflated.npz': 'größe: dense int16 [2] -1,2; mask: dense bool [3] 1,0,1',
  '0.1-matrix.npz': 'sparse uint64 [2,2] 0,18446744073709551615,3,0',
  '0.1-rank3.npz': 'sparse float64 [2,1,3] 0,1.5,0,-2,0,0',
  '0.1-stored.npz': 'größe: dense int16 [2] -1,2; mask: dense bool [3] 1,0,1',
  '0.1.npy': 'dense float64 [2,2] 0.1,-Infinity,NaN,5e-324',
  '0.1.tns': 'sparse float64 [2,1,3] 0,1.5,0,-2,0,0',
};

function summary(x) {
  if (x instanceof Map) return [...x].map(([name, member]) => `${name}: ${summary(member)}`).join('; ');
  return `${x.kind} ${x.dtype} [${x.shape}] ${(x.kind === 'sparse' ? x.toDense() : x).toTypedArray()}`;
}

test('the files of every release still open', () => {
  const found = readdirSync(beside('released')).map((name) => [name, read(readFileSync(beside(`released/${name}`)))]);
  assert.deepEqual(Object.fromEntries(found.map(([name, contents]) => [name, summary(contents)])), HOLDS);
});
