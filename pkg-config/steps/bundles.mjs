// The JavaScript in dist/: for each entry an ES module, a CommonJS module, and Node's ES face of the latter.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { distDir, root } from '../paths.mjs';
import { whenChanged } from './stamps.mjs';
import { glueFile, wasmFile } from './wasm.mjs';

/** Each file name in dist/, with its source in src/ts/entries/. */
export const ENTRIES = { ndsift: 'inline', slim: 'slim' };

/** @type {import('esbuild').Plugin} */
const generatedModules = {
  name: 'generated-modules',
  setup(bundler) {
    bundler.onResolve({ filter: /^#core$/ }, () => ({ path: glueFile }));
    bundler.onResolve({ filter: /^#inline-wasm$/ }, () => ({ path: 'wasm', namespace: 'inline' }));
    bundler.onLoad({ filter: /./, namespace: 'inline' }, () => ({
      contents: `export default '${readFileSync(wasmFile, 'base64')}';`,
    }));
  },
};

/**
 * @param {string} name
 * @param {string} source
 */
async function bundleEntry(name, source) {
  /** @satisfies {import('esbuild').BuildOptions} */
  const options = {
    absWorkingDir: root,
    entryPoints: [`src/ts/entries/${source}.ts`],
    bundle: true,
    platform: 'neutral',
    target: 'es2022',
    plugins: [generatedModules],
    metafile: true,
  };
  const { metafile } = await build({ ...options, format: 'esm', outfile: join(distDir, `${name}.js`) });
  await build({ ...options, format: 'cjs', outfile: join(distDir, `${name}.cjs`) });
  // In Node `import` goes through the CommonJS bundle, so that it shares one instance with `require`.
  const names = Object.values(metafile.outputs)[0].exports.join(', ');
  writeFileSync(
    join(distDir, `${name}.node.js`),
    `import ndsift from './${name}.cjs';\nexport const { ${names} } = ndsift;\n`,
  );
}

export function buildBundles() {
  const inputs = [wasmFile, glueFile, join(root, 'src/ts'), join(root, 'pkg-config/steps')];
  const outputs = Object.keys(ENTRIES).flatMap((name) =>
    ['js', 'cjs', 'node.js'].map((extension) => join(distDir, `${name}.${extension}`)),
  );
  return whenChanged({ name: 'bundles', inputs, outputs }, () =>
    Promise.all(Object.entries(ENTRIES).map(([name, source]) => bundleEntry(name, source))),
  );
}
