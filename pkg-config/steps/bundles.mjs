// The JavaScript in dist/: for each entry an ES module, a CommonJS module, and Node's ES face of the latter.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deflateRawSync } from 'node:zlib';
import { build } from 'esbuild';
import { distDir, root } from '../paths.mjs';
import { buildIdOf } from './build-id.mjs';
import { whenChanged } from './stamps.mjs';
import { glueFile, wasmFile } from './wasm.mjs';

/** Each file name in dist/, with its source in src/ts/entries/. */
export const ENTRIES = { ndsift: 'inline', slim: 'slim' };

/**
 * Supplies the modules that exist only in a build.
 * @returns {import('esbuild').Plugin}
 */
function generatedModules() {
  const wasm = readFileSync(wasmFile);
  const built = { buildId: buildIdOf(wasm), packedWasm: deflateRawSync(wasm, { level: 9 }).toString('base64') };
  return {
    name: 'generated-modules',
    setup(bundler) {
      bundler.onResolve({ filter: /^#core$/ }, () => ({ path: glueFile }));
      bundler.onResolve({ filter: /^#built$/ }, () => ({ path: 'built', namespace: 'generated' }));
      bundler.onLoad({ filter: /./, namespace: 'generated' }, () => ({
        contents: JSON.stringify(built),
        loader: 'json',
      }));
    },
  };
}

/**
 * @param {string} name
 * @param {string} source
 * @param {import('esbuild').Plugin} plugin
 */
async function bundleEntry(name, source, plugin) {
  /** @satisfies {import('esbuild').BuildOptions} */
  const options = {
    absWorkingDir: root,
    entryPoints: [`src/ts/entries/${source}.ts`],
    bundle: true,
    platform: 'neutral',
    target: 'es2022',
    plugins: [plugin],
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
  return whenChanged({ name: 'bundles', inputs, outputs }, () => {
    const plugin = generatedModules();
    return Promise.all(Object.entries(ENTRIES).map(([name, source]) => bundleEntry(name, source, plugin)));
  });
}
