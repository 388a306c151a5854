// The benchmark's side on a browser page.
import { contest } from './contest.mjs';
import { ARRAY_TYPES } from './data.mjs';
import { jobNamed } from './jobs/index.mjs';

/**
 * @param {string} name
 * @param {{ dtype: keyof typeof ARRAY_TYPES, url: string }[]} answer NumPy's
 * @param {boolean} loop
 */
export async function runJob(name, answer, loop) {
  const job = jobNamed(name);
  const expected = [];
  for (const { dtype, url } of answer) {
    const response = await fetch(url, { cache: 'no-store' });
    expected.push(new ARRAY_TYPES[dtype](await response.arrayBuffer()));
  }
  return contest(job, job.inputs(), { expected, peers: false, loop });
}
