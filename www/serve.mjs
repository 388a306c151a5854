// Usage: npm run demo [-- --port 8080]      builds the site and serves it on the loopback address
//        npm run demo -- --build FOLDER     only writes it, for any static host
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { main, TaskError } from '../pkg-config/commands.mjs';
import { buildDir } from '../pkg-config/paths.mjs';
import { serve } from '../pkg-config/server.mjs';
import { buildSite } from './build.mjs';

const USUAL_PORT = 8080;

function readOptions() {
  try {
    return parseArgs({ options: { port: { type: 'string' }, build: { type: 'string' } } }).values;
  } catch (error) {
    throw new TaskError(`${/** @type {Error} */ (error).message}. The options are --port NUMBER and --build FOLDER.`);
  }
}

/**
 * @param {string} folder
 * @param {string | undefined} port with none, the usual one, or any if that is taken
 */
function listen(folder, port) {
  return serve(folder, { port: Number(port ?? USUAL_PORT) }).catch((error) => {
    if (port === undefined) return serve(folder);
    throw new TaskError(`cannot listen on port ${port}: ${error.message}`);
  });
}

await main(async () => {
  const { port, build } = readOptions();
  const folder = build ? resolve(process.env.INIT_CWD ?? '', build) : join(buildDir, 'www');
  await buildSite(folder);
  if (build) console.log(`The site is in ${folder}`);
  else console.log(`The demo is at ${(await listen(folder, port)).url} (Ctrl+C stops it)`);
});
