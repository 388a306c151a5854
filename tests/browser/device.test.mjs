// The device suite and the comparison with NumPy in Chromium, on a page and in a worker.
import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { namesAt, PLACES } from '../device/suite.mjs';
import { FAMILIES, familyFile } from '../oracle/cases.mjs';
import { openPage } from '../support/browser.mjs';

const SUITE = '/tests/device/suite.mjs';

/** Runs in the browser. Gives where each choice of device puts a tensor, and an answer from there. */
async function tryDevices(address) {
  const { arange, gpuInfo } = await import(address);
  const { navigator } = globalThis;
  const attempt = async (device) => {
    const x = await arange(100).to(device);
    return `${x.device} ${(await x.choose('gt', 89)).size}`;
  };
  const [auto, webgpu] = [await attempt('auto'), await attempt('webgpu').catch(({ code }) => code)];
  const untouched = navigator === globalThis.navigator && globalThis.WorkerGlobalScope !== Object;
  return { auto, webgpu, software: (await gpuInfo())?.software ?? null, untouched };
}

function inWorker(page, run, argument) {
  const source = `postMessage(await (${run})(${JSON.stringify(argument)}).catch(String))`;
  return page.evaluate((source) => {
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: 'text/javascript' })), { type: 'module' });
    return new Promise((resolve) => worker.addEventListener('message', ({ data }) => resolve(data)));
  }, source);
}

async function checkPageAndWorker({ page, url }, expected) {
  const address = new URL('/dist/ndsift.js', url).href;
  assert.deepEqual(await page.evaluate(tryDevices, address), expected);
  assert.deepEqual(await inWorker(page, tryDevices, address), expected);
}

describe('with WebGPU', () => {
  let opened;
  before(async () => {
    opened = await openPage({ webgpu: true });
  });
  after(() => opened.close());

  test('a page and a worker get the adapter', async () => {
    const software = await opened.page.evaluate(
      async () => (await navigator.gpu.requestAdapter()).info.isFallbackAdapter,
    );
    const auto = `${software ? 'wasm' : 'webgpu'} 10`;
    await checkPageAndWorker(opened, { auto, webgpu: 'webgpu 10', software, untouched: true });
  });

  for (const place of PLACES) {
    test(`calls agree with NumPy on ${place}`, async () => {
      const replay = async ({ suite, file, place }) => {
        // Node replays every case on the host and on wasm, and another share of them on WebGPU.
        const cases = (await (await fetch(file)).json()).filter((_, n) => n % 12 === 1);
        return (await import(suite)).agreeWithNumPy(cases, place);
      };
      let ran = 0;
      for (const family of FAMILIES)
        ran += await opened.page.evaluate(replay, { suite: SUITE, file: `/${familyFile(family)}`, place });
      assert.ok(ran > 500);
    });

    for (const name of namesAt(place, { heavy: false })) {
      test(`on ${place}: ${name}`, async () => {
        const run = async ({ suite, name, place }) => (await import(suite)).runTest(name, place, navigator.gpu);
        await opened.page.evaluate(run, { suite: SUITE, name, place });
      });
    }
  }

  test('no error went uncaught', () => assert.deepEqual(opened.errors, []));
});

test("without WebGPU, 'auto' falls back on a page and in a worker", async (context) => {
  const opened = await openPage({ webgpu: false });
  context.after(opened.close);
  await checkPageAndWorker(opened, { auto: 'wasm 10', webgpu: 'GPU', software: null, untouched: true });
});
