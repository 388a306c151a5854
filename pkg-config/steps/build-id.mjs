// The mark by which `init` tells this build's wasm from any other: a custom section at the end of the module.
import { createHash } from 'node:crypto';

const SECTION_NAME = 'ndsift';
const ID_LENGTH = 16;

/** @param {Uint8Array} wasm */
export function withBuildId(wasm) {
  const id = createHash('sha256').update(wasm).digest('hex').slice(0, ID_LENGTH);
  // Section kind 0, then two lengths that each fit in one byte of LEB128.
  const header = [0, 1 + SECTION_NAME.length + ID_LENGTH, SECTION_NAME.length];
  return Buffer.concat([wasm, Buffer.from(header), Buffer.from(SECTION_NAME + id)]);
}

/** @param {Buffer} wasm as `withBuildId` gave it */
export function buildIdOf(wasm) {
  return wasm.subarray(-ID_LENGTH).toString();
}
