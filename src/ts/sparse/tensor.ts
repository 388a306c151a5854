import * as core from '#core';
import type { DTypeOf, Nested, Scalar, TensorData } from '../data.js';
import { sendTo } from '../device/choice.js';
import type { DeviceSparseTensor } from '../device/sparse.js';
import type { DeviceChoice } from '../device/types.js';
import { type DType, dtypeCode, type Promoted, type TypedArrayOf, type ValueOf } from '../dtype.js';
import { binary, type Divided, type Met, matmul, type Summed, unary } from '../ops/arithmetic.js';
import { filter } from '../ops/choose.js';
import { scatter, type TopkOptions, take } from '../ops/ranking.js';
import { squeeze, type ViewSpec, view } from '../ops/views.js';
import { type Axes, type AxisOptions, type Known, type NoOptions, readOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { registerKind, SPARSE } from '../runtime/frame.js';
import { operand } from '../runtime/host-data.js';
import type { IndexOperand, Indices, Mask, Operand, Tensor } from '../tensor.js';
import { SparseFinding } from './finding.js';
import { total } from './ops.js';
import { formatSparse } from './print.js';
import type { Against, CSR, SparseObject, SparseReduced, SparseSkipOptions, StoredOptions } from './types.js';

type AnyMask = Mask | SparseTensor<'bool'> | TensorData;

/**
 * An N-dimensional array that stores only the cells that differ from its fill. Each call gives what it would give on
 * `toDense()`, in time and memory that follow the stored entries and the size of the result.
 */
export class SparseTensor<out D extends DType = DType> extends SparseFinding<D> {
  /** Tells it from the other kinds of tensor. */
  get kind(): 'sparse' {
    return 'sparse';
  }

  /** The name of the class. */
  get [Symbol.toStringTag](): string {
    return 'SparseTensor';
  }

  // Look

  /** How many entries are stored. A view counts its own. */
  get nnz(): number {
    return call('nnz', core.nnz, this);
  }

  /** The share of the cells that are stored, from 0 to 1. */
  get density(): number {
    return this.nnz / (this.size || 1);
  }

  /** The value of every cell that has no entry. */
  get fill(): ValueOf<D> {
    return call('fill', core.sparse_fill, this);
  }

  /** One cell, stored or not, by an index for each axis. */
  get(...index: number[]): ValueOf<D> {
    return call('get', core.get, this, index);
  }

  /** The cell of a tensor that has just one. */
  item(): ValueOf<D> {
    return call('item', core.item, this);
  }

  /** Whether a cell has an entry. */
  isStored(...index: number[]): boolean {
    return call('isStored', core.is_stored, this, index);
  }

  /** The place of a cell's entry in `values()`, or -1. */
  positionOf(...index: number[]): number {
    return call('positionOf', core.position_of, this, index);
  }

  /** A copy of the entries' coordinates in row-major order, as a tensor for each axis. */
  coords(): Indices[] {
    return call('coords', core.sparse_coords, this);
  }

  /** A copy of the entries' values in row-major order. */
  values(): Tensor<D> {
    return call('values', core.sparse_values, this);
  }

  /** Each entry as `[index, value]`, in row-major order. Later writes do not show in it. */
  entries(): IterableIterator<[index: number[], value: ValueOf<D>]> {
    return eachEntry(plainData('entries', this));
  }

  /** A dense copy. One past the dense limits is refused before anything is allocated. */
  toDense(): Tensor<D> {
    return call('toDense', core.to_dense, this);
  }

  /** An immutable copy on a device: `'auto'`, `'webgpu'`, `'wasm'`, or wherever another tensor is. */
  to(device: DeviceChoice): Promise<DeviceSparseTensor<D>> {
    return sendTo(this, device);
  }

  /** A copy of a matrix as compressed sparse rows. */
  toCSR(): CSR<D> {
    const [indptr, indices, values] = call<[Indices, Indices, Tensor<D>]>('toCSR', core.to_csr, this);
    return { shape: [...this.shape], indptr, indices, values, fill: this.fill };
  }

  /** A copy as plain data, fit for `postMessage` and for `coo()`. */
  toObject(): SparseObject<D> {
    return plainData('toObject', this);
  }

  /** The dtype, the shape, the fill and the entries, shortened where there are many. */
  override toString(): string {
    return formatSparse(this);
  }

  // Views

  /** NumPy's `x[...]`, with an argument for each axis. It shares the entries, and writes pass both ways. */
  view(...specs: ViewSpec[]): SparseTensor<D> {
    return view(this, specs);
  }

  /** A view with the axes in that order, or with none given, reversed. */
  transpose(axes?: readonly number[]): SparseTensor<D> {
    return call('transpose', core.transpose, this, axes);
  }

  /** A view without the named axes of length 1, or with none named, without all of them. */
  squeeze(options?: AxisOptions<Axes>): SparseTensor<D> {
    return squeeze(this, options);
  }

  /** A view with a new axis of length 1 at that position. */
  expandDims(axis: Axes): SparseTensor<D> {
    return call('expandDims', core.expand_dims, this, axis);
  }

  /** The index of the same cell in the tensor that owns the entries. */
  toBaseIndex(...index: number[]): number[] {
    return call('toBaseIndex', core.to_base_index, this, index);
  }

  // Copy

  /** A writable copy with entries of its own. */
  clone(): SparseTensor<D> {
    return call('clone', core.copy, this);
  }

  /** A copy with the values and the fill in another dtype. */
  astype<E extends DType>(dtype: E): SparseTensor<E> {
    return call('astype', core.astype, this, dtypeCode('astype', dtype));
  }

  /** The same cells and fill, with a new value for each entry. A tensor or a typed array sets the dtype. */
  withValues<Values extends Operand>(
    values: Values,
  ): SparseTensor<Values extends Scalar | Nested<Scalar> ? D : DTypeOf<Values>> {
    return call('withValues', core.with_values, this, operand(values));
  }

  /** A read-only copy in another shape, where one length may be -1. */
  reshape(shape: readonly number[]): SparseTensor<D> {
    return call('reshape', core.reshape, this, shape);
  }

  /** The cells at these flat indices, in their shape. With `axis`, the rows or columns at these positions of it. */
  take(indices: IndexOperand, options?: AxisOptions): SparseTensor<D> {
    return take('take', this, indices, options);
  }

  /** NumPy's `x[mask]`: the mask covers the leading axes, or with `axis`, that one. */
  filter(mask: AnyMask, options?: AxisOptions): SparseTensor<D> {
    return filter(this, mask, options);
  }

  // Write

  /** Adds or updates the entry of one cell, or removes it if the value is the fill. */
  set(index: readonly number[], value: Scalar): this {
    call('set', core.set, this, index, value);
    return this;
  }

  /** Writes a scalar, or a dense or sparse tensor that broadcasts, over every cell or only `where` a mask is true. */
  assign(value: Operand, options?: { where?: AnyMask | undefined }): this {
    call('assign', core.assign, this, operand(value), operand(readOptions('assign', options, ['where']).where));
    return this;
  }

  /** Writes values, which broadcast, to the cells that `take` would read. Of equal indices, the last wins. */
  put(indices: IndexOperand, values: Operand, options?: AxisOptions): this {
    return scatter('put', this, indices, values, options);
  }

  /** Adds values, which broadcast, to the cells that `take` would read. Equal indices all count. */
  scatterAdd(indices: IndexOperand, values: Operand, options?: AxisOptions): this {
    return scatter('scatterAdd', this, indices, values, options);
  }

  // Rank

  /** The `k` largest values along an axis, best first, and their indices. With `stored`, short lanes are padded. */
  topk(k: number, options?: TopkOptions & StoredOptions): { values: Tensor<D>; indices: Indices } {
    const { axis, largest, stored } = readOptions('topk', options, ['axis', 'largest', 'stored']);
    const [values, indices] = call<[Tensor<D>, Indices]>('topk', core.sparse_topk, this, k, axis, largest, stored);
    return { values, indices };
  }

  // Arithmetic

  /** `x + other`: sparse, with its own fill, against a scalar or a sparse tensor, and dense against a dense one. */
  add<O extends Operand>(other: O): Against<O, Met<D, O>> {
    return binary('add', this, other);
  }

  /** `x - other`, of the same kind as in `add`. */
  sub<O extends Operand>(other: O): Against<O, Met<D, O>> {
    return binary('sub', this, other);
  }

  /** `x * other`. Against a dense tensor it touches stored entries only, and needs fill 0. */
  mul<O extends Operand>(other: O): SparseTensor<Met<D, O>> {
    return binary('mul', this, other);
  }

  /** `x / other`. Against a dense tensor it touches stored entries only, and needs fill 0. */
  div<O extends Operand>(other: O): SparseTensor<Divided<Met<D, O>>> {
    return binary('div', this, other);
  }

  /** The smaller of the two, or NaN where either is. */
  minimum<O extends Operand>(other: O): Against<O, Met<D, O>> {
    return binary('minimum', this, other);
  }

  /** The larger of the two, or NaN where either is. */
  maximum<O extends Operand>(other: O): Against<O, Met<D, O>> {
    return binary('maximum', this, other);
  }

  /** `-x`. */
  neg(): SparseTensor<D> {
    return unary('neg', this);
  }

  /** `|x|`. */
  abs(): SparseTensor<D> {
    return unary('abs', this);
  }

  /** The sum. Floats add up in float64; a mask gives int32, and integers of up to 32 bits give float64. */
  sum<O extends SparseSkipOptions = NoOptions>(options?: Known<O, SparseSkipOptions>): SparseReduced<O, Summed<D>> {
    return total('sum', this, options);
  }

  /** The mean of all cells, or with `stored`, of the entries. Integers give float64. */
  mean<O extends SparseSkipOptions = NoOptions>(options?: Known<O, SparseSkipOptions>): SparseReduced<O, Divided<D>> {
    return total('mean', this, options);
  }

  /** The product of matrices or vectors: sparse if both are. It touches stored entries only, and needs fill 0. */
  matmul<E extends DType, O extends Tensor | SparseTensor | TensorData>(
    this: SparseTensor<E>,
    other: O,
  ): Against<O, Promoted<E, DTypeOf<O>>> {
    return matmul(this, other);
  }
}

function plainData<D extends DType>(name: string, tensor: SparseTensor<D>): SparseObject<D> {
  const [coords, values] = call<[Int32Array<ArrayBuffer>[], TypedArrayOf<D>]>(name, core.sparse_elements, tensor);
  return { dtype: tensor.dtype, shape: [...tensor.shape], coords, values, fill: tensor.fill };
}

function* eachEntry<D extends DType>({ dtype, coords, values }: SparseObject<D>): Generator<[number[], ValueOf<D>]> {
  for (let entry = 0; entry < values.length; entry++) {
    const value = dtype === 'bool' ? values[entry] !== 0 : values[entry];
    yield [coords.map((axis) => axis[entry]), value as ValueOf<D>];
  }
}

registerKind(SPARSE, SparseTensor);
