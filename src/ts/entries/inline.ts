// The entry `ndsift`: the wasm is inside the bundle, and is compiled on the first call.
import { useInlinedWasm } from '../load/index.js';
import { unpackWasm } from '../load/unpack.js';

useInlinedWasm(unpackWasm);

export * from '../index.js';
export type * from './dispose.js';
