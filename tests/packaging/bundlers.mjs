// Each bundler with its default settings. A warning counts as a failure.
import assert from 'node:assert/strict';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';

/** Writes OUT/main.js, or main.cjs for Node. */
export async function withEsbuild(consumer, entry, out, options = {}) {
  const outfile = consumer.path(out, options.platform === 'node' ? 'main.cjs' : 'main.js');
  const { warnings } = await esbuild.build({ entryPoints: [consumer.path(entry)], bundle: true, outfile, ...options });
  assert.deepEqual(warnings, []);
  return outfile;
}

/** Writes OUT/main.js, or main.cjs for Node. */
export async function withWebpack(consumer, entry, out, target = 'web') {
  const output = { path: consumer.path(out), filename: target === 'node' ? 'main.cjs' : 'main.js' };
  // Its advice on any asset over 244 kB is not a fault of the package.
  const options = {
    mode: 'production',
    context: consumer.folder,
    entry: `./${entry}`,
    target,
    output,
    performance: false,
  };
  const { errors, warnings } = (await promisify(webpack)(options)).toJson({ all: false, errors: true, warnings: true });
  assert.deepEqual([...errors, ...warnings], []);
  return consumer.path(out, output.filename);
}

/** Vite's settings, and the list that its warnings and errors go to. */
export function viteSettings(consumer) {
  const complaints = [];
  const complain = (message) => complaints.push(message);
  const customLogger = { ...vite.createLogger('silent'), warn: complain, warnOnce: complain, error: complain };
  return { settings: { root: consumer.folder, configFile: false, logLevel: 'warn', customLogger }, complaints };
}

/** Builds the given HTML pages into OUT. */
export async function withVite(consumer, pages, out) {
  const { settings, complaints } = viteSettings(consumer);
  const input = pages.map((page) => consumer.path(page));
  await vite.build({
    ...settings,
    base: './',
    build: { outDir: out, chunkSizeWarningLimit: 1000, rolldownOptions: { input } },
  });
  assert.deepEqual(complaints, []);
}
