// Reading files that are already in memory.
import { prepared } from '../contest.mjs';
import { randomSource, uniform } from '../data.mjs';

/** @import { Input } from '../data.mjs' */

/**
 * @param {Uint8Array} data
 * @returns {Input}
 */
const file = (data) => ({ dtype: 'uint8', shape: [data.length], data });

/** @param {number} length */
function npyFile(length) {
  const dataStart = 128;
  const header = `${`{'descr': '<f4', 'fortran_order': False, 'shape': (${length},), }`.padEnd(dataStart - 11)}\n`;
  const bytes = new Uint8Array(dataStart + 4 * length);
  bytes.set(Array.from(`\x93NUMPY\x01\x00${String.fromCharCode(header.length)}\x00${header}`, (c) => c.charCodeAt(0)));
  new Float32Array(bytes.buffer, dataStart).set(uniform([length]).data);
  return file(bytes);
}

/**
 * A square matrix with ten entries a row on average, in random order, with values of 14 digits.
 * @param {number} entries
 */
function matrixMarketFile(entries) {
  const side = entries / 10;
  const random = randomSource(1);
  const bytes = new Uint8Array(100 + 34 * entries);
  const header = `%%MatrixMarket matrix coordinate real general\n${side} ${side} ${entries}\n`;
  let end = new TextEncoder().encodeInto(header, bytes).written;
  /** @type {(number: number, suffix: string) => void} */
  const write = (number, suffix) => {
    const text = Math.floor(number) + suffix;
    for (let i = 0; i < text.length; i++) bytes[end++] = text.charCodeAt(i);
  };
  for (let entry = 0; entry < entries; entry++) {
    write(1 + random() * side, ' ');
    write(1 + random() * side, ' 0.');
    write(1e6 + random() * 9e6, '');
    write(1e6 + random() * 9e6, '\n');
  }
  return file(bytes.subarray(0, end));
}

/** @type {import('../contest.mjs').Job[]} */
export const FILE_JOBS = [
  {
    name: 'npy',
    what: '`readNpy` of 100 MB',
    inputs: () => ({ bytes: npyFile(25e6) }),
    fromJsArrays: true,
    targets: { baseline: 1 / 2 },
    ndsift: ({ bytes }, { readNpy }) => readNpy(bytes),
    baseline: {
      name: 'copy',
      contender: prepared(({ bytes }) => {
        const copy = bytes.slice();
        return () => copy.set(bytes);
      }),
    },
  },
  {
    name: 'mtx',
    what: '`readMatrixMarket` of 1,000,000 unsorted entries, which SciPy leaves unsorted',
    inputs: () => ({ bytes: matrixMarketFile(1e6) }),
    fromJsArrays: true,
    tolerance: 1e-15,
    targets: { native: 1 / 1.5 },
    ndsift: ({ bytes }, { readMatrixMarket }) => readMatrixMarket(bytes),
  },
  {
    name: 'mtx-10x',
    what: 'the same with 10,000,000 entries',
    inputs: () => ({ bytes: matrixMarketFile(1e7), tenth: matrixMarketFile(1e6) }),
    fromJsArrays: true,
    tolerance: 1e-15,
    targets: { baseline: 1 / 13 },
    untimedNative: true,
    ndsift: ({ bytes }, { readMatrixMarket }) => readMatrixMarket(bytes),
    baseline: { name: 'mtx', contender: ({ tenth }, { readMatrixMarket }) => readMatrixMarket(tenth) },
  },
];
