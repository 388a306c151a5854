// The yardstick for a scan: a wasm function that does nothing but read memory from end to end, 64 bytes a turn.

const [I32, V128, FUNCTION, VOID] = [0x7f, 0x7b, 0x60, 0x40];
const [END_ADDRESS, ADDRESS, SEEN] = [0, 1, 2];
const [LOOP, END, BR_IF, GET, SET, TEE, CONST, LESS, ADD] = [0x03, 0x0b, 0x0d, 0x20, 0x21, 0x22, 0x41, 0x49, 0x6a];
const OR = [0xfd, 0x50];
const ANY_TRUE = [0xfd, 0x53];
const SIXTY_FOUR = [0xc0, 0x00];
const PAGE_BYTES = 65536;

/** @param {number} offset */
const load = (offset) => [GET, ADDRESS, 0xfd, 0x00, 4, offset];
/** @param {number[]} bytes fewer than 128 */
const sized = (bytes) => [bytes.length, ...bytes];
/** @param {string} text */
const name = (text) => sized([...new TextEncoder().encode(text)]);

const BODY = [
  [2, 1, I32, 1, V128],
  [LOOP, VOID],
  [load(0), load(16), OR, load(32), load(48), OR, OR, GET, SEEN, OR, SET, SEEN].flat(),
  [GET, ADDRESS, CONST, ...SIXTY_FOUR, ADD, TEE, ADDRESS, GET, END_ADDRESS, LESS, BR_IF, 0],
  [END, GET, SEEN, ...ANY_TRUE, END],
].flat();

const MODULE = [
  [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  [1, ...sized([1, FUNCTION, 1, I32, 1, I32])], // types
  [2, ...sized([1, ...name('host'), ...name('memory'), 2, 0, 0])], // imports
  [3, ...sized([1, 0])], // functions
  [7, ...sized([1, ...name('read'), 0, 0])], // exports
  [10, ...sized([1, ...sized(BODY)])], // code
].flat();

/**
 * A function that reads this many bytes of wasm memory.
 * @param {number} bytes
 * @returns {() => number}
 */
export function bareRead(bytes) {
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE_BYTES) + 1 });
  // Pages that were never written all map to one page of zeros, which would sit in the cache.
  new Uint8Array(memory.buffer).fill(1);
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(MODULE)), { host: { memory } });
  const read = /** @type {(bytes: number) => number} */ (exports.read);
  return () => read(bytes);
}
