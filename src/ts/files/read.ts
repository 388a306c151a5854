// The functions that read files.
import * as core from '#core';
import type { TypedArray } from '../data.js';
import { describe, fail } from '../error.js';
import { readOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { isTypedArray, operand } from '../runtime/host-data.js';
import type { SparseTensor } from '../sparse/tensor.js';
import type { Tensor } from '../tensor.js';

/** The content of a file, gzipped or not. A Node `Buffer` is a `Uint8Array`. */
export type FileBytes = TypedArray<'Uint8Array'> | ArrayBufferLike;

/** The arrays of an npz file, by name. */
export interface NpzArrays extends Map<string, Tensor> {
  /** The names of the members that are not real numbers, such as text or pickled objects. */
  readonly skipped: string[];
}

/** What a tns file does not say of itself. */
export interface TnsOptions {
  /** The length of each axis. Default: what the file's header states, or else the least that holds its entries. */
  shape?: readonly number[] | undefined;
  /** The first coordinate of an axis in the file. Default 1. */
  base?: 0 | 1 | undefined;
}

/** In the order of `Format::WANTED` in the Rust core. */
const READERS = ['read', 'readNpy', 'readNpz', 'readSparseNpz', 'readMatrixMarket', 'readTns'] as const;
type Reader = (typeof READERS)[number];

const TEXT_READERS: readonly Reader[] = ['read', 'readMatrixMarket', 'readTns'];
const TNS_OPTIONS = ['shape', 'base'] as const;

/** By tag, so that buffers from another realm count too. */
function isBuffer(value: unknown): value is ArrayBufferLike {
  return /^an? (Shared)?ArrayBuffer$/.test(describe(value));
}

function bytesOf(name: Reader, file: unknown): object {
  const takesText = TEXT_READERS.includes(name);
  if (takesText && typeof file === 'string') return new TextEncoder().encode(file);
  if (isTypedArray(file) && file[Symbol.toStringTag] === 'Uint8Array') return file;
  if (!isBuffer(file)) {
    const forms = takesText ? 'a string, a Uint8Array' : 'a Uint8Array';
    fail('ARGUMENT', name, `it takes a file's content, as ${forms} or an ArrayBuffer, but got ${describe(file)}`);
  }
  try {
    return new Uint8Array(file);
  } catch {
    return fail('ARGUMENT', name, 'the buffer is detached, as after a transfer; pass a copy made before that');
  }
}

/** From each name followed by its tensor, if it has one. As in NumPy, the last member of a name wins. */
function arraysOf(members: (string | Tensor | undefined)[]): NpzArrays {
  const arrays = new Map<string, Tensor>();
  const skipped: string[] = [];
  for (let index = 0; index < members.length; index += 2) {
    const [name, tensor] = [members[index] as string, members[index + 1] as Tensor | undefined];
    if (tensor) {
      arrays.get(name)?.dispose();
      arrays.set(name, tensor);
    } else skipped.push(name);
  }
  return Object.assign(arrays, { skipped });
}

function readAs<Result>(name: Reader, file: unknown, shape?: unknown, base?: unknown): Result {
  const bytes = bytesOf(name, file);
  let reply: unknown;
  // The core uses its copy of the bytes up. Where it had to try again with more room, it asks for another.
  while (reply === undefined) reply = call(name, core.read_file, operand(bytes), READERS.indexOf(name), shape, base);
  return (Array.isArray(reply) ? arraysOf(reply) : reply) as Result;
}

/** Reads a NumPy `.npy` file. float16 is widened to float32. */
export function readNpy(file: FileBytes): Tensor {
  return readAs('readNpy', file);
}

/** Reads a NumPy `.npz` archive as a `Map` of name to tensor. Its `skipped` names the members that are not real numbers. */
export function readNpz(file: FileBytes): NpzArrays {
  return readAs('readNpz', file);
}

/** Reads what `scipy.sparse.save_npz` wrote, in any of its formats. Entries in one cell are summed. */
export function readSparseNpz(file: FileBytes): SparseTensor {
  return readAs('readSparseNpz', file);
}

/** Reads a Matrix Market file: sparse for `coordinate`, dense for `array`. A symmetric one is filled in. */
export function readMatrixMarket(file: FileBytes | string): Tensor | SparseTensor {
  return readAs('readMatrixMarket', file);
}

/** Reads a FROSTT `.tns` file: a line for each entry, with its coordinates and then its value. */
export function readTns(file: FileBytes | string, options?: TnsOptions): SparseTensor<'float64'> {
  const { shape, base } = readOptions('readTns', options, TNS_OPTIONS);
  return readAs('readTns', file, shape, base);
}

/** Reads npy, npz, SciPy's sparse npz, Matrix Market or tns, whichever the content shows the file to be. */
export function read(file: FileBytes | string): Tensor | SparseTensor | NpzArrays {
  return readAs('read', file);
}
