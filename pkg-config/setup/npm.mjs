// The npm packages of a folder, installed from its lock file when they are missing or out of date.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { report, run, TaskError } from '../commands.mjs';
import { root } from '../paths.mjs';

/** @param {string} folder */
function readManifest(folder) {
  const path = join(folder, 'package.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

/**
 * Runs the npm that started this script, or else the one on PATH.
 * @param {string[]} args
 * @param {string} cwd
 */
function npm(args, cwd) {
  const script = process.env.npm_execpath;
  if (script?.endsWith('npm-cli.js')) run(process.execPath, [script, ...args], { cwd });
  else run('npm', args, { cwd });
}

/**
 * Versions are pinned exactly, so comparing them is a complete check that costs no npm run.
 * @param {string} [folder] holds package.json
 * @param {string[]} [needed] the packages that matter to the caller; all of them by default
 */
export function ensureNpmPackages(folder = root, needed) {
  const { dependencies, devDependencies } = readManifest(folder);
  /** @type {Record<string, string>} */
  const wanted = { ...dependencies, ...devDependencies };
  const modules = join(folder, 'node_modules');
  const stale = (needed ?? Object.keys(wanted)).filter(
    (name) => readManifest(join(modules, name))?.version !== wanted[name],
  );
  if (stale.length === 0) return;
  if (lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new TaskError(`${modules} is a link, so it is left alone. Install these there: ${stale.join(', ')}`);
  }
  report(`installing the npm packages of ${relative(root, join(folder, 'package.json'))}`);
  const command = existsSync(join(folder, 'package-lock.json')) ? 'ci' : 'install';
  // No package here needs its install script, and our own `prepare` would start this build a second time.
  npm([command, '--prefix', folder, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], folder);
}

/**
 * Runs a package's command-line script with this Node.
 * @param {string} script its path under node_modules
 * @param {string[]} args
 */
export function runPackageScript(script, args) {
  run(process.execPath, [join(root, 'node_modules', script), ...args]);
}
