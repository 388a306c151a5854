// The one wasm instance: made on the first call from the inlined bytes, or ahead of it by `init`.
import instantiateAsync, { initSync } from '#core';
import { NdsiftError } from '../error.js';
import { explainFailure } from './failure.js';

let memory: WebAssembly.Memory | undefined;
let inlinedBytes: (() => Uint8Array<ArrayBuffer>) | undefined;

/** Tells the loader where the default entry keeps its wasm. */
export function useInlinedWasm(bytes: () => Uint8Array<ArrayBuffer>): void {
  inlinedBytes = bytes;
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
    memory = initSync({ module: new WebAssembly.Module(inlinedBytes()) }).memory;
    return memory;
  } catch (cause) {
    throw explainFailure(cause);
  }
}

/** Does the same without blocking, from a module that is asked for only if there is no instance yet. */
export async function loadCoreFrom(compile: () => Promise<WebAssembly.Module>): Promise<void> {
  try {
    memory ??= (await instantiateAsync({ module_or_path: await compile() })).memory;
  } catch (cause) {
    throw explainFailure(cause);
  }
}
