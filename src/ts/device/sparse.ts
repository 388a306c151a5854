import * as core from '#core';
import type { Condition, OperandFor, UnaryCondition } from '../condition.js';
import type { Scalar, TensorData } from '../data.js';
import type { DType, ValueOf } from '../dtype.js';
import { matmul } from '../ops/arithmetic.js';
import type { Axes, Known, NoOptions, SkipNaNOptions } from '../options.js';
import { call } from '../runtime/call.js';
import { DEVICE_SPARSE, registerKind } from '../runtime/frame.js';
import { choose, extreme, where } from '../sparse/ops.js';
import type { SparseTensor } from '../sparse/tensor.js';
import type { SparseChooseOptions, StoredOptions } from '../sparse/types.js';
import type { Tensor, WhereOptions } from '../tensor.js';
import { DeviceHandle } from './handle.js';
import { later, named, reduced } from './later.js';
import type { DeviceIndices, DeviceTensor } from './tensor.js';
import type { DeviceReduced } from './types.js';

/** The options of an extreme of a sparse tensor on a device. */
export interface DeviceExtremeOptions<Axis = Axes> extends SkipNaNOptions<Axis>, StoredOptions {}

/** The options of `countWhere` of a sparse tensor on a device. */
export interface DeviceCountOptions extends WhereOptions<Axes>, StoredOptions {}

/** What follows a condition: its scalar if it takes one, and the options. */
export type AfterScalarCondition<C extends Condition> = C extends UnaryCondition
  ? [options?: SparseChooseOptions] | [operand: undefined, options?: SparseChooseOptions]
  : [operand: Scalar, options?: SparseChooseOptions];

/** An immutable sparse tensor on WebGPU or on wasm. Unstored cells count, unless `{ stored: true }` is given. */
export class DeviceSparseTensor<out D extends DType = DType> extends DeviceHandle<D> {
  /** Tells it from the other kinds of tensor. */
  get kind(): 'deviceSparse' {
    return 'deviceSparse';
  }

  /** The name of the class. */
  get [Symbol.toStringTag](): string {
    return 'DeviceSparseTensor';
  }

  /** The number of stored entries. */
  get nnz(): number {
    return call('nnz', core.nnz, this);
  }

  /** The value of every cell that is not stored. */
  get fill(): ValueOf<D> {
    return call('fill', core.sparse_fill, this);
  }

  /** The stored values, in row-major order. */
  values(): DeviceTensor<D> {
    return call('values', core.sparse_values, this);
  }

  /** Every cell, on this device. */
  toDense(): DeviceTensor<D> {
    return call('toDense', core.to_dense, this);
  }

  /** A copy on the host. */
  toSparse(): Promise<SparseTensor<D>> {
    return later('toSparse', () => call('toSparse', core.to_host, this));
  }

  /** The float32 product with a dense vector or matrix. The fill must be 0. */
  matmul(other: DeviceTensor | Tensor | TensorData): DeviceTensor<'float32'> {
    return matmul(this, other);
  }

  /** How many cells pass a condition that takes no operand. */
  countWhere<O extends DeviceCountOptions = NoOptions>(
    condition: UnaryCondition,
    options?: Known<O, DeviceCountOptions>,
  ): DeviceReduced<O, 'int32'>;
  /** How many cells pass a condition against a scalar. */
  countWhere<C extends Condition, O extends DeviceCountOptions = NoOptions>(
    condition: C,
    operand: OperandFor<C, Scalar>,
    options?: Known<O, DeviceCountOptions>,
  ): DeviceReduced<O, 'int32'>;
  countWhere(condition: Condition, ...rest: unknown[]): Promise<number> | DeviceIndices {
    return reduced('countWhere', rest.at(-1), () => where('countWhere', this, condition, rest));
  }

  /** The values of the cells that pass a condition against a scalar, in row-major order. */
  choose<C extends Condition>(condition: C, ...rest: AfterScalarCondition<C>): Promise<DeviceTensor<D>> {
    return later('choose', () => choose('choose', core.sparse_choose, this, condition, rest));
  }

  /** As `choose`, with the cells' coordinates as a tensor for each axis. */
  chooseEntries<C extends Condition>(
    condition: C,
    ...rest: AfterScalarCondition<C>
  ): Promise<{ values: DeviceTensor<D>; coords: DeviceIndices[] }> {
    return later(
      'chooseEntries',
      () => choose('chooseEntries', core.sparse_choose_entries, this, condition, rest),
      named<DeviceTensor<D>, DeviceIndices[]>,
    );
  }

  /** The largest value, or NaN if there is one. */
  max<O extends DeviceExtremeOptions = NoOptions>(options?: Known<O, DeviceExtremeOptions>): DeviceReduced<O, D> {
    return reduced('max', options, () => extreme('max', this, options));
  }

  /** The smallest value, or NaN if there is one. */
  min<O extends DeviceExtremeOptions = NoOptions>(options?: Known<O, DeviceExtremeOptions>): DeviceReduced<O, D> {
    return reduced('min', options, () => extreme('min', this, options));
  }

  /** The first index of the largest value, or -1 where nothing is left to choose from. */
  argmax<O extends DeviceExtremeOptions<number> = NoOptions>(
    options?: Known<O, DeviceExtremeOptions>,
  ): DeviceReduced<O, 'int32'> {
    return reduced('argmax', options, () => extreme('argmax', this, options));
  }

  /** As `argmax`, for the smallest value. */
  argmin<O extends DeviceExtremeOptions<number> = NoOptions>(
    options?: Known<O, DeviceExtremeOptions>,
  ): DeviceReduced<O, 'int32'> {
    return reduced('argmin', options, () => extreme('argmin', this, options));
  }
}

registerKind(DEVICE_SPARSE, DeviceSparseTensor);
