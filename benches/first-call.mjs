// A first call runs in the engine's baseline code, on memory that has never been touched.
import { enter } from './contest.mjs';
import { jobNamed } from './jobs/index.mjs';
import { ours, plainArrays } from './libraries.mjs';
import { race } from './timing.mjs';

/**
 * Meaningful only where the job has not run before.
 * @param {string} name
 */
export async function firstAndWarmCalls(name) {
  const job = jobNamed(name);
  const inputs = job.inputs();
  // Compiling the module belongs to start-up.
  ours.module.tensor([0]).dispose();
  const ndsift = enter(job, inputs, job.ndsift, ours).sample;
  const loop = job.loop && enter(job, inputs, job.loop, plainArrays).sample;
  const first = { ndsift: await ndsift(1), loop: await loop?.(1) };
  return { first, warm: await race({ ndsift, ...(loop && { loop }) }, 2) };
}
