// The options and plain data of sparse tensors, and the kind of result that each call gives.
import type { ConditionOptions } from '../condition.js';
import type { Scalar } from '../data.js';
import type { DType, TypedArrayOf, ValueOf } from '../dtype.js';
import type { Axes, Reduced, ReduceOptions } from '../options.js';
import type { Indices, Tensor } from '../tensor.js';
import type { SparseTensor } from './tensor.js';

/** The option of the sparse calls that can pass over unstored cells. */
export interface StoredOptions {
  /** Looks at stored entries alone. A lane with none gives index -1 and value NaN, or 0 for integers. */
  stored?: boolean | undefined;
}

/** The options of the sparse calls whose result is dense unless it is asked to be sparse. */
export interface SparseOptions extends StoredOptions {
  /** Gives a sparse tensor in place of a dense one. */
  sparse?: boolean | undefined;
}

/** The options of a sparse reduction. */
export interface SparseReduceOptions<Axis = Axes> extends ReduceOptions<Axis>, SparseOptions {}

/** The options of a sparse reduction that can pass over NaN. */
export interface SparseSkipOptions<Axis = Axes> extends SparseReduceOptions<Axis> {
  /** Passes over NaN, which otherwise decides the result. */
  skipNaN?: boolean | undefined;
}

/** The options of a sparse `countWhere`, `firstIndex` or `lastIndex`. */
export interface SparseWhereOptions<Axis = number> extends SparseReduceOptions<Axis>, ConditionOptions {}

/** The options of a sparse `choose` and its kin. */
export interface SparseChooseOptions extends StoredOptions, ConditionOptions {}

/** The options of a sparse `replaceWhere`. */
export interface SparseReplaceOptions extends SparseOptions, ConditionOptions {}

/** A sparse tensor where the options ask for one, and otherwise a dense one. */
export type AsAsked<Options, D extends DType> = Options extends { sparse: true }
  ? SparseTensor<D>
  : Options extends { sparse: false | undefined }
    ? Tensor<D>
    : 'sparse' extends keyof Options
      ? SparseTensor<D> | Tensor<D>
      : Tensor<D>;

/** What a sparse reduction gives: a JS value with no axis, and otherwise a tensor of dtype `D`. */
export type SparseReduced<Options, D extends DType> = Reduced<Options, ValueOf<D>, AsAsked<Options, D>>;

/** The result of an elementwise call: sparse against a scalar or a sparse tensor, and dense against a dense one. */
export type Against<Other, D extends DType> = Other extends Scalar | { readonly kind: 'sparse' }
  ? SparseTensor<D>
  : Tensor<D>;

/** A sparse tensor as plain data, fit for `postMessage`, `structuredClone` and `coo()`. */
export interface SparseObject<out D extends DType = DType> {
  /** The type of the values. */
  dtype: D;
  /** The length of each axis. */
  shape: number[];
  /** For each axis, the coordinate of each entry. */
  coords: Int32Array<ArrayBuffer>[];
  /** The value of each entry. */
  values: TypedArrayOf<D>;
  /** The value of every other cell. */
  fill: ValueOf<D>;
}

/** A matrix in compressed sparse rows, as `fromCSR` takes it. */
export interface CSR<out D extends DType = DType> {
  /** The rows and the columns. */
  shape: number[];
  /** Row `r` has the entries from `indptr[r]` up to `indptr[r + 1]`. */
  indptr: Indices;
  /** The column of each entry, rising within a row. */
  indices: Indices;
  /** The value of each entry. */
  values: Tensor<D>;
  /** The value of every other cell. */
  fill: ValueOf<D>;
}
