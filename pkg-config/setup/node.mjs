// Other versions of Node than the running one.
import { join } from 'node:path';
import { outputOf, TaskError } from '../commands.mjs';
import { cacheDir } from '../paths.mjs';
import { installFromConda } from './conda.mjs';

/**
 * @param {number} major
 * @returns {string} the path of a Node of that major version
 */
export function ensureNode(major) {
  const variable = `NODE${major}`;
  const prefix = join(cacheDir, `node-${major}`);
  const cached = join(prefix, 'bin', 'node');
  const candidates = [process.env[variable], process.execPath, cached];
  const found = candidates.find((node) => node && outputOf(node, ['--version'])?.startsWith(`v${major}.`));
  if (found) return found;
  if (installFromConda(prefix, [`nodejs=${major}`])) return cached;
  throw new TaskError(
    `this needs Node ${major} as well. Install it and set ${variable} to its path, or install micromamba; ` +
      'then run this again.',
  );
}
