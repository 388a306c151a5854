// Programs from conda-forge, for machines that have micromamba and no other way to get them.
import { rmSync } from 'node:fs';
import { attempt, findOnPath, report } from '../commands.mjs';

/**
 * Installs packages into a folder of their own, and tells whether that worked.
 * @param {string} prefix
 * @param {string[]} packages
 */
export function installFromConda(prefix, packages) {
  if (!findOnPath('micromamba')) return false;
  report(`installing ${packages.join(' ')} into ${prefix}`);
  // micromamba refuses a folder that an interrupted run left half filled.
  rmSync(prefix, { recursive: true, force: true });
  return attempt('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, '-c', 'conda-forge', ...packages]);
}
