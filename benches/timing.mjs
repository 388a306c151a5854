// Times contenders side by side. Machines drift, so their samples are interleaved and the medians are kept.

/** @typedef {(calls: number) => number | Promise<number>} Sampler gives the milliseconds that this many calls took */

const ROUNDS = 15;
const FEWEST_ROUNDS = 3;
/** A call of this many milliseconds is warm for nearly all of its run, so the first one counts as a sample. */
const WARMS_ITSELF = 300;

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * @param {() => unknown} call
 * @returns {Sampler}
 */
export function sampler(call) {
  return (calls) => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) call();
    return performance.now() - start;
  };
}

/**
 * @param {() => Promise<unknown>} call
 * @returns {Sampler}
 */
export function asyncSampler(call) {
  return async (calls) => {
    const start = performance.now();
    for (let i = 0; i < calls; i++) await call();
    return performance.now() - start;
  };
}

/**
 * Warms a contender up, and gives the time of one call.
 * @param {Sampler} sample
 * @param {number} duration
 */
async function warmUp(sample, duration) {
  let spent = 0;
  for (let calls = 1; ; calls *= 2) {
    const time = await sample(calls);
    spent += time;
    if (spent >= duration) return time / calls;
  }
}

/**
 * The median milliseconds a call of each contender.
 * @param {Record<string, Sampler>} samplers
 * @param {number} [sampleTime] the least milliseconds that a sample lasts
 * @returns {Promise<Record<string, number>>}
 */
export async function race(samplers, sampleTime = 8) {
  const entrants = [];
  for (const [name, sample] of Object.entries(samplers)) {
    const time = await warmUp(sample, 8 * sampleTime);
    const rounds = Math.max(FEWEST_ROUNDS, Math.min(ROUNDS, Math.floor((4 * ROUNDS * sampleTime) / time)));
    const times = time > WARMS_ITSELF ? [time] : [];
    entrants.push({ name, sample, rounds, calls: Math.ceil(sampleTime / time), times });
  }
  for (let round = 0; round < ROUNDS; round++) {
    for (const { sample, rounds, calls, times } of entrants) {
      // A slow contender has fewer samples, spread over the whole race.
      if (times.length >= ((round + 1) * rounds) / ROUNDS) continue;
      // The others have emptied the caches: a call that is not timed fills them again.
      if (calls > 1) await sample(1);
      times.push((await sample(calls)) / calls);
    }
  }
  return Object.fromEntries(entrants.map(({ name, times }) => [name, median(times)]));
}
