// From the text in the ES bundle back to the wasm's bytes. Pages download it, so it is compressed.
import { packedWasm } from '#built';
import { decodeBase64 } from './base64.js';
import { decodeLzma } from './lzma.js';

export function unpackWasm(): Uint8Array<ArrayBuffer> {
  return decodeLzma(decodeBase64(packedWasm));
}
