// System packages, on Debian-like machines where this process may install them.
import { attempt, findOnPath, report } from '../commands.mjs';

/**
 * Tells whether the packages were installed. Only root tries: a test run never asks for a password.
 * @param {string[]} packages
 */
export function installFromApt(packages) {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return false;
  report(`installing ${packages.join(' ')} with apt-get`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // One unreachable source fails the update, yet the others may still have what is needed.
  attempt('apt-get', ['update', '-qq'], { env });
  return attempt('apt-get', ['install', '-y', '-qq', '--no-install-recommends', ...packages], { env });
}
