// The dtypes, and the types that follow a dtype through a call.
import { describe, fail } from './error.js';

/** In the order of `DType` in the Rust core, which is also the order in which promotion tries them. */
export const DTYPES = [
  'bool',
  'int8',
  'uint8',
  'int16',
  'uint16',
  'int32',
  'uint32',
  'int64',
  'uint64',
  'float32',
  'float64',
] as const;

/** The type of a tensor's elements. */
export type DType = (typeof DTYPES)[number];

/** The dtypes with fractions, infinities and NaN. */
export type FloatDType = 'float32' | 'float64';

/** The dtypes that can serve as indices. */
export type IntegerDType = Exclude<DType, 'bool' | FloatDType>;

/** For each dtype: its JS value, its typed array, and the dtypes that can hold all of its values. */
interface Facts {
  bool: [boolean, Uint8Array<ArrayBuffer>, DType];
  int8: [number, Int8Array<ArrayBuffer>, 'int8' | Facts['int16'][2]];
  uint8: [number, Uint8Array<ArrayBuffer>, Exclude<DType, 'bool' | 'int8'>];
  int16: [number, Int16Array<ArrayBuffer>, 'int16' | 'int32' | 'int64' | FloatDType];
  uint16: [number, Uint16Array<ArrayBuffer>, 'uint16' | 'int32' | 'float32' | Facts['uint32'][2]];
  int32: [number, Int32Array<ArrayBuffer>, 'int32' | 'int64' | 'float64'];
  uint32: [number, Uint32Array<ArrayBuffer>, 'uint32' | 'int64' | 'uint64' | 'float64'];
  int64: [bigint, BigInt64Array<ArrayBuffer>, 'int64' | 'float64'];
  uint64: [bigint, BigUint64Array<ArrayBuffer>, 'uint64' | 'float64'];
  float32: [number, Float32Array<ArrayBuffer>, FloatDType];
  float64: [number, Float64Array<ArrayBuffer>, 'float64'];
}

/** One element as JavaScript sees it: a boolean for bool, a bigint for 64-bit integers, and otherwise a number. */
export type ValueOf<D extends DType> = Facts[D][0];

/** The typed array that holds elements of a dtype. */
export type TypedArrayOf<D extends DType> = Facts[D][1];

type FirstOf<Among, List = typeof DTYPES> = List extends readonly [infer Head extends DType, ...infer Rest]
  ? Head extends Among
    ? Head
    : FirstOf<Among, Rest>
  : never;

/** The dtype in which two tensors meet, by NumPy's rule. */
export type Promoted<A extends DType, B extends DType> = A extends DType
  ? B extends DType
    ? FirstOf<Facts[A][2] & Facts[B][2]>
    : never
  : never;

/** @internal The typed array of each dtype, by its number. */
export const TYPED_ARRAYS = [
  Uint8Array,
  Int8Array,
  Uint8Array,
  Int16Array,
  Uint16Array,
  Int32Array,
  Uint32Array,
  BigInt64Array,
  BigUint64Array,
  Float32Array,
  Float64Array,
] as const;

/** @internal The number by which the core knows a dtype. */
export function dtypeCode(call: string, dtype: unknown): number {
  const code = DTYPES.indexOf(dtype as DType);
  return code >= 0 ? code : fail('DTYPE', call, `${describe(dtype)} is no dtype; there are ${DTYPES.join(', ')}`);
}

/** @internal As `dtypeCode`, for an option. */
export function optionalDtypeCode(call: string, dtype: unknown): number | undefined {
  return dtype === undefined ? undefined : dtypeCode(call, dtype);
}
