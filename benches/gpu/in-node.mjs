// The Node part. It runs from a bundle, whose entry hands it the rivals and the tests.
import { configure, gpuInfo } from 'ndsift';
import { measure } from './measure.mjs';
import { readCommandLine } from './options.mjs';

/**
 * @typedef {object} Checks
 * @property {(place: string) => string[]} namesAt
 * @property {(name: string, place: string, gpu: unknown) => Promise<void>} runTest
 * @property {() => Promise<string>} compareWithNumPy gives a summary, or rejects with the failures
 */

/**
 * @param {Checks} checks
 * @param {unknown} gpu
 */
async function check({ namesAt, runTest, compareWithNumPy }, gpu) {
  console.log('adapter:', await gpuInfo());
  const tests = namesAt('webgpu').map((name) => ({ name, run: () => runTest(name, 'webgpu', gpu) }));
  for (const { name, run } of [...tests, { name: 'the comparison with NumPy', run: compareWithNumPy }]) {
    try {
      console.log(`ok      ${name} ${(await run()) ?? ''}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n${/** @type {Error} */ (error).stack}`);
      process.exitCode = 1;
    }
  }
}

/**
 * @param {{ create(flags: string[]): any, globals: object }} webgpu
 * @param {() => Promise<Record<string, unknown>>} loadRivals
 * @param {Checks} checks
 */
export async function runInNode({ create, globals }, loadRivals, checks) {
  const options = readCommandLine();
  const gpu = create([]);
  // The rivals know WebGPU only as a browser's globals.
  Object.assign(globalThis, globals);
  Object.defineProperty(globalThis, 'navigator', { value: { gpu, userAgent: 'Node.js' }, configurable: true });
  configure({ memoryBudget: 2 ** 31 });
  if (options.check) await check(checks, gpu);
  else await measure(options, options.quick ? {} : await loadRivals(), console.log);
}
