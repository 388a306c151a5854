// Skips a build step when nothing that it reads has changed.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { filesUnder } from '../files.mjs';
import { buildDir, root } from '../paths.mjs';

/**
 * @param {string[]} paths
 * @param {string[]} settings
 */
export function fingerprint(paths, settings) {
  const hash = createHash('sha256').update(JSON.stringify(settings));
  for (const file of paths.flatMap(filesUnder)) {
    hash.update(relative(root, file)).update(readFileSync(file));
  }
  return hash.digest('hex');
}

/**
 * The stamp covers the outputs too, so a step also runs again when they were deleted or edited.
 * @param {{ name: string, inputs: string[], outputs: string[], settings?: string[] }} step
 * @param {() => unknown} work
 */
export async function whenChanged({ name, inputs, outputs, settings = [] }, work) {
  const stamp = join(buildDir, 'stamps', name);
  const before = fingerprint(inputs, settings);
  const current = () => `${before} ${fingerprint(outputs, [])}`;
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === current()) return;
  rmSync(stamp, { force: true });
  await work();
  mkdirSync(join(buildDir, 'stamps'), { recursive: true });
  writeFileSync(stamp, current());
}
