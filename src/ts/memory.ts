// What the library holds, and its settings.
import { describe, fail } from './error.js';
import { readOptions } from './options.js';
import { setMemoryBudget, usage } from './runtime/storage.js';

/** What {@link memory} reports. */
export interface MemoryUsage {
  /** Tensors and views that were made and have not been disposed. Most that were only garbage collected still count. */
  tensors: number;
  /** The bytes of those tensors' data on the host, in wasm memory or moved out of it. */
  bytes: number;
  /** The part of `bytes` that is in wasm memory now. */
  wasmBytes: number;
  /** The bytes of the buffers on the GPU, pooled ones included. */
  gpuBytes: number;
}

/** What {@link configure} takes. A setting that is left out stays as it is. */
export interface Settings {
  /** How many bytes stay in wasm memory before the least recently used tensors move out. Default 512 MiB. */
  memoryBudget?: number | undefined;
}

/** Counts what the library holds, as for a test that nothing leaks. */
export function memory(): MemoryUsage {
  return { ...usage, gpuBytes: 0 };
}

/** Changes settings of the whole library. */
export function configure(settings: Settings): void {
  const { memoryBudget } = readOptions('configure', settings, ['memoryBudget']);
  if (memoryBudget === undefined) return;
  if (typeof memoryBudget !== 'number' || !(memoryBudget >= 0)) {
    fail('ARGUMENT', 'configure', `memoryBudget must be a number of bytes, but got ${describe(memoryBudget)}`);
  }
  setMemoryBudget(memoryBudget);
}
