// The oracle: a Python with NumPy and SciPy.
import { execFileSync } from 'node:child_process';
import { ensurePython } from '../../pkg-config/setup/python.mjs';

/** The interpreter's path. */
export const python = ensurePython();

/**
 * Runs Python with these arguments and gives what it prints. A failure throws, with Python's traceback.
 * @param {string[]} args
 * @param {{ input?: string | Uint8Array, cwd?: string }} [options]
 */
export function runPython(args, options) {
  return execFileSync(python, args, { encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe', ...options });
}
