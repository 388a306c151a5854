// What only a fresh process shows. Run as a script, it takes one measurement and prints it as JSON.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const SCRIPT = fileURLToPath(import.meta.url);

// The imports are dynamic, since start-up has to time them.
const MEASUREMENTS = {
  /** Milliseconds to import the package and make a first call. */
  async startUp() {
    const start = performance.now();
    const { tensor } = await import('ndsift');
    if (tensor([1, 5, 2]).argmax() !== 1) throw new Error('the first call gave a wrong answer');
    return performance.now() - start;
  },

  /**
   * Milliseconds for a job's first call and for a warm one, by us and by the plain loop.
   * @param {string} name
   */
  async firstCall(name) {
    const { firstAndWarmCalls } = await import('./first-call.mjs');
    return firstAndWarmCalls(name);
  },

  /**
   * The bytes that a call adds to the process's peak, and those of its result.
   * @param {string} name
   */
  async peakMemory(name) {
    const { peakMemory } = await import('./sweep.mjs');
    return peakMemory(name);
  },
};

/**
 * @template {keyof typeof MEASUREMENTS} Name
 * @param {Name} measurement
 * @param {string} [subject]
 * @returns {Awaited<ReturnType<(typeof MEASUREMENTS)[Name]>>}
 */
export function inFreshProcess(measurement, subject = '') {
  return JSON.parse(execFileSync(process.execPath, [SCRIPT, measurement, subject], { encoding: 'utf8' }));
}

if (process.argv[1] === SCRIPT) {
  const measurement = MEASUREMENTS[/** @type {keyof typeof MEASUREMENTS} */ (process.argv[2])];
  measurement(process.argv[3]).then((result) => console.log(JSON.stringify(result)));
}
