// The entry `ndsift`: the wasm is inside the bundle, and is compiled on the first call.
import inlineWasm from '#inline-wasm';
import { useInlinedWasm } from '../load/index.js';

useInlinedWasm(() => {
  const text = atob(inlineWasm);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
});

export * from '../index.js';
