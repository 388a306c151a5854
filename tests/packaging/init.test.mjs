// `init` with every kind of source, good and bad.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { relative } from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { serve } from '../../pkg-config/server.mjs';
import { job } from './app/job.mjs';
import { ANSWER, Consumer } from './consumer.mjs';

const consumer = Consumer.fromTarball();
const require = createRequire(consumer.path('package.json'));
const path = require.resolve('ndsift/wasm');
const bytes = new Uint8Array(readFileSync(path));
const files = { '/ndsift.wasm': bytes, '/untyped.bin': bytes, '/page.html': '<!doctype html>' };
const { url, close } = await serve(consumer.folder, { files });
after(close);

/** An instance that has not been initialised. */
function freshSlim() {
  delete require.cache[require.resolve('ndsift/slim')];
  return require('ndsift/slim');
}

function placedIn(Buffer, offset) {
  const view = new Uint8Array(new Buffer(offset + bytes.length + offset), offset, bytes.length);
  view.set(bytes);
  return view;
}

const SOURCES = {
  'an absolute path': () => path,
  'a relative path': () => relative(process.cwd(), path),
  'a file URL': () => pathToFileURL(path),
  'a file URL as a string': () => pathToFileURL(path).href,
  'an http URL': () => new URL('ndsift.wasm', url),
  'an http URL as a string': () => `${url}ndsift.wasm`,
  'a server that gives the wrong content type': () => `${url}untyped.bin`,
  'a data URL': () => `data:application/wasm;base64,${Buffer.from(bytes).toString('base64')}`,
  'a Request': () => new Request(`${url}ndsift.wasm`),
  'a Response': () => new Response(bytes),
  'a Promise of a Response': () => fetch(`${url}ndsift.wasm`),
  'a Blob': () => new Blob([bytes]),
  'an ArrayBuffer': () => bytes.buffer,
  'a Buffer': () => Buffer.from(bytes),
  'a DataView': () => new DataView(bytes.buffer),
  'a view into a larger buffer': () => placedIn(ArrayBuffer, 3),
  'a view of shared memory': () => placedIn(SharedArrayBuffer, 0),
  'a WebAssembly.Module': () => new WebAssembly.Module(bytes),
};

for (const [name, source] of Object.entries(SOURCES)) {
  test(`init takes ${name}`, async () => {
    const slim = freshSlim();
    await slim.init(source());
    assert.deepEqual(await job(slim), ANSWER);
  });
}

async function usedResponse() {
  const response = new Response(bytes);
  await response.arrayBuffer();
  return response;
}

const BAD_SOURCES = [
  ['nothing', () => undefined, 'ARGUMENT', /must be a URL.*not undefined/],
  ['a plain object', () => ({}), 'ARGUMENT', /not object/],
  ['a missing file', () => consumer.path('missing.wasm'), 'ARGUMENT', /could not read .*missing\.wasm/],
  ['a missing URL', () => `${url}missing.wasm`, 'ARGUMENT', /404 for .*missing\.wasm/],
  ['a used Response', usedResponse, 'ARGUMENT', /read already/],
  ['a rejected Promise', () => Promise.reject(new Error('offline')), 'ARGUMENT', /offline/],
  ['a page', () => `${url}page.html`, 'FORMAT', /not wasm; it begins "<!doctype/],
  ['half the file', () => bytes.subarray(0, bytes.length >> 1), 'FORMAT', /rejects the wasm/],
  ['some other wasm', () => bytes.subarray(0, 8), 'FORMAT', /not ndsift's/],
  ['the wasm of another build', () => bytes.with(-1, 'x'.charCodeAt(0)), 'FORMAT', /another version/],
];

for (const [name, source, code, message] of BAD_SOURCES) {
  test(`init refuses ${name}, and works afterwards`, async () => {
    const slim = freshSlim();
    await assert.rejects(slim.init(source()), { name: 'NdsiftError', code, message });
    await slim.init(bytes);
    assert.equal(slim.tensor([1, 3, 2]).argmax(), 1);
  });
}

test('a call before init says to await it, and works afterwards', async () => {
  const slim = freshSlim();
  const call = () => slim.tensor([1, 3, 2]).argmax();
  const refusal = { name: 'NdsiftError', code: 'ARGUMENT', message: /await init\(source\)/ };
  assert.throws(call, refusal);
  const loading = slim.init(bytes);
  assert.throws(call, refusal);
  await loading;
  assert.equal(call(), 1);
});

test('init may be called twice at once and again later, and tensors survive it', async () => {
  const slim = freshSlim();
  const loads = [slim.init(bytes), slim.init(`${url}ndsift.wasm`)];
  await Promise.race(loads);
  const kept = slim.tensor([1, 3, 2]);
  await Promise.all([...loads, slim.init(bytes)]);
  assert.deepEqual(kept.toArray(), [1, 3, 2]);
});

test('slim exports what the default entry does, and init', () => {
  assert.deepEqual(Object.keys(freshSlim()).sort(), [...Object.keys(require('ndsift')), 'init'].sort());
});
