import { NdsiftError } from '../error.js';

/** Turns an engine's refusal to load the wasm into an error that names the cause. */
export function explainFailure(cause: unknown): NdsiftError {
  return new NdsiftError('LIMIT', `ndsift could not load its WebAssembly: ${cause}`, { cause });
}
