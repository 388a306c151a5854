// A static file server on the loopback address.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join, resolve, sep } from 'node:path';

/** @type {Record<string, string>} */
const CONTENT_TYPES = {
  '.css': 'text/css; charset=utf-8',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.json': 'application/json',
  '.map': 'application/json',
  '.mjs': 'text/javascript; charset=utf-8',
  '.png': 'image/png',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * @typedef {object} ServeOptions
 * @property {number} [port] a free one by default
 * @property {Record<string, string | Uint8Array>} [files] contents by URL path, served in preference to the folder's
 * @property {Record<string, string>} [headers] sent with every file
 */

/**
 * @param {string} folder
 * @param {ServeOptions} [options]
 * @returns {Promise<{ url: string, close: () => Promise<void> }>} `url` ends with a slash
 */
export async function serve(folder, { port = 0, files = {}, headers = {} } = {}) {
  const base = resolve(folder);

  /** @param {string} url */
  async function lookUp(url) {
    const path = decodeURIComponent(url.replace(/\?.*/, '')).replace(/\/$/, '/index.html');
    const file = join(base, path);
    if (!file.startsWith(base + sep)) throw new Error('outside the served folder');
    const body = Object.hasOwn(files, path) ? files[path] : await readFile(file);
    return { body, type: CONTENT_TYPES[extname(path)] ?? 'application/octet-stream' };
  }

  const server = createServer((request, response) => {
    lookUp(request.url ?? '/').then(
      ({ body, type }) => response.writeHead(200, { 'content-type': type, ...headers }).end(body),
      () => response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found'),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  return {
    url: `http://127.0.0.1:${address.port}/`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
