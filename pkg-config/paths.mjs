// Where things are: in the checkout, and in the per-user cache of tools.
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = resolve(fileURLToPath(import.meta.url), '../..');
export const buildDir = join(root, 'build');
export const distDir = join(root, 'dist');

/** Tools live outside the checkout, so that a second clone or a git URL install finds them ready. */
export const cacheDir = resolve(
  process.env.NDSIFT_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'ndsift'),
);
