// The functions that make sparse tensors.
import * as core from '#core';
import type { DTypeOf, Scalar, TensorData } from '../data.js';
import { type DType, optionalDtypeCode } from '../dtype.js';
import { fail } from '../error.js';
import type { DTypeOptions } from '../make.js';
import { oneOf, readOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { operand } from '../runtime/host-data.js';
import type { Operand, Tensor } from '../tensor.js';
import type { SparseTensor } from './tensor.js';

/** What {@link coo} and {@link fromCSR} both take. */
export interface EntryOptions<D extends DType = DType> extends DTypeOptions<D> {
  /** The length of each axis. */
  shape: readonly number[];
  /** The value of every cell with no entry. Entries equal to it are not stored. Default 0. */
  fill?: Scalar | undefined;
  /** What becomes of entries in one cell. Default 'sum'. */
  duplicates?: 'sum' | 'last' | 'error' | undefined;
}

/** What {@link coo} takes. */
export interface CooOptions<Values = Operand, D extends DType = DType> extends EntryOptions<D> {
  /** For each axis, the coordinate of each entry. */
  coords?: readonly (Tensor | TensorData)[] | Tensor | undefined;
  /** In place of `coords`: for each entry, its coordinates. */
  points?: Tensor | TensorData | undefined;
  /** The value of each entry, or one for them all. */
  values?: Values | undefined;
}

/** What {@link fromCSR} takes. */
export interface CSROptions<Values = Operand, D extends DType = DType> extends EntryOptions<D> {
  /** Row `r` has the entries from `indptr[r]` up to `indptr[r + 1]`. */
  indptr: Tensor | TensorData;
  /** The column of each entry, in any order within a row. */
  indices: Tensor | TensorData;
  /** The value of each entry, or one for them all. */
  values: Values;
}

const DUPLICATES = ['sum', 'last', 'error'];
const CONTENTS = ['values', 'dtype', 'fill', 'duplicates'] as const;
const COO = ['shape', 'coords', 'points', ...CONTENTS] as const;
const CSR = ['shape', 'indptr', 'indices', ...CONTENTS] as const;
const MAX_RANK = 32;

function contents(name: string, options: { readonly [N in (typeof CONTENTS)[number]]?: unknown }): unknown[] {
  const { values, dtype, fill, duplicates } = options;
  return [operand(values), optionalDtypeCode(name, dtype), fill, oneOf(name, 'duplicates', duplicates, DUPLICATES)];
}

function readColumns(coords: unknown): unknown {
  if (!Array.isArray(coords)) return operand(coords);
  if (coords.length <= MAX_RANK) return coords.map(operand);
  return fail('SHAPE', 'coo', `coords has an array for each axis, not ${coords.length}; for one an entry, pass points`);
}

/** A sparse tensor from entries in any order, or with none given, an empty one. It copies them. */
export function coo<Values extends Operand = number, D extends DType = DTypeOf<Values>>(
  options: CooOptions<Values, D>,
): SparseTensor<NoInfer<D>> {
  const read = readOptions('coo', options, COO);
  return call('coo', core.coo, read.shape, readColumns(read.coords), operand(read.points), ...contents('coo', read));
}

/** A sparse matrix from compressed sparse rows. It copies them. */
export function fromCSR<Values extends Operand, D extends DType = DTypeOf<Values>>(
  options: CSROptions<Values, D>,
): SparseTensor<NoInfer<D>> {
  const read = readOptions('fromCSR', options, CSR);
  const { shape, indptr, indices } = read;
  return call('fromCSR', core.from_csr, shape, operand(indptr), operand(indices), ...contents('fromCSR', read));
}
