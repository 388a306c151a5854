// What dense and sparse tensors on a device have in common.
import type { DType } from '../dtype.js';
import { heading } from '../print.js';
import { Handle } from '../runtime/handle.js';
import type { Device } from './types.js';

/** An immutable tensor on a device. */
export abstract class DeviceHandle<D extends DType = DType> extends Handle<D> {
  /** The name of the class. */
  abstract get [Symbol.toStringTag](): string;

  /** Where it lives. */
  get device(): Device {
    return Handle.wordsOf(this).at(-1) ? 'webgpu' : 'wasm';
  }

  /** The dtype, the shape and the device. The elements would need a read. */
  override toString(): string {
    return `${heading(this)} on ${this.device}`;
  }
}
