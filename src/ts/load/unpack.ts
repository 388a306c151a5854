// From the text in the ES bundle back to the wasm's bytes. Pages download it, so it is compressed.
import { inflateSync } from 'fflate';
import { packedWasm } from '#built';
import { decodeBase64 } from './base64.js';

export function unpackWasm(): Uint8Array<ArrayBuffer> {
  return inflateSync(decodeBase64(packedWasm)) as Uint8Array<ArrayBuffer>;
}
