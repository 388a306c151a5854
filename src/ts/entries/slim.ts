// The entry `ndsift/slim`: the same API with no wasm inside, for those who serve the file themselves.
import { instantiate } from '../load/index.js';

export * from '../index.js';

/** Loads the wasm. */
export async function init(source: Uint8Array<ArrayBuffer>): Promise<void> {
  instantiate(await WebAssembly.compile(source));
}
