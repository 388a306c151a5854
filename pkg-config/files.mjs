import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/**
 * The files at a path, in a fixed order, leaving out installed packages.
 * @param {string} path a file, a folder to walk, or nothing at all
 * @returns {string[]}
 */
export function filesUnder(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return [];
  if (!stats.isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => name !== 'node_modules')
    .sort()
    .flatMap((name) => filesUnder(join(path, name)));
}
