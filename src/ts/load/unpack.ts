// From the text in the bundle back to the wasm's bytes.
import { inflateSync } from 'fflate';
import { packedWasm } from '#built';
import { builtinModule } from './host-modules.js';

type Bytes = Uint8Array<ArrayBuffer>;

function decodeBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

export function unpackWasm(): Bytes {
  const zlib = builtinModule<{ inflateRawSync(packed: Bytes): Bytes }>('node:zlib');
  const packed = decodeBase64(packedWasm);
  return zlib ? zlib.inflateRawSync(packed) : (inflateSync(packed) as Bytes);
}
