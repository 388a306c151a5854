export function clamp(value: number, lowest: number, highest: number): number {
  return Math.min(Math.max(value, lowest), highest);
}

export function listOf<T>(length: number, item: (index: number) => T): T[] {
  return Array.from({ length }, (_, index) => item(index));
}

/** Xorshift: the same numbers from 0 up to 1 on every run, each exact as a float32. */
export function seededRandom(seed: number): () => number {
  const state = Int32Array.of(seed);
  return () => {
    state[0] ^= state[0] << 13;
    state[0] ^= state[0] >>> 17;
    state[0] ^= state[0] << 5;
    return (state[0] >>> 8) / 2 ** 24;
  };
}
