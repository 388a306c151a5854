// The one wasm instance: made on the first call from the inlined bytes, or ahead of it by `init`.
import * as core from '#core';
import { NdsiftError } from '../error.js';
import { explainFailure } from './failure.js';

let memory: WebAssembly.Memory | undefined;
let inlinedBytes: (() => Uint8Array<ArrayBuffer>) | undefined;

/** Tells the loader where the default entry keeps its wasm. */
export function useInlinedWasm(bytes: () => Uint8Array<ArrayBuffer>): void {
  inlinedBytes = bytes;
}

/** Makes the instance from a compiled module, unless there is one already. */
export function instantiate(module: WebAssembly.Module): WebAssembly.Memory {
  memory ??= core.initSync({ module }).memory;
  return memory;
}

/** Readies the functions of `#core`, and gives their memory. */
export function loadCore(): WebAssembly.Memory {
  if (memory) return memory;
  if (!inlinedBytes) {
    throw new NdsiftError(
      'ARGUMENT',
      "ndsift/slim has no wasm yet: call `await init(source)` first, or import 'ndsift', which needs no init",
    );
  }
  try {
    return instantiate(new WebAssembly.Module(inlinedBytes()));
  } catch (cause) {
    throw explainFailure(cause);
  }
}
