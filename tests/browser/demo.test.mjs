// The built demo site, driven in headless Chromium. What it shows is held against NumPy, SciPy and plain loops.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, describe, it } from 'node:test';
import { root } from '../../pkg-config/paths.mjs';
import { serve } from '../support/browser.mjs';
import { runPython } from '../support/python.mjs';
import { testBatches } from './demo/batches.mjs';
import { testFiles } from './demo/files.mjs';
import { testFrame } from './demo/frame.mjs';
import { testRace } from './demo/race.mjs';
import { testSparse } from './demo/sparse.mjs';
import { testThreshold } from './demo/threshold.mjs';
import { Visit } from './demo/visit.mjs';

describe('the demo', () => {
  const folder = mkdtempSync(join(tmpdir(), 'ndsift-demo-'));
  let server;
  let expected;

  before(async () => {
    execFileSync(process.execPath, [join(root, 'www/serve.mjs'), '--build', join(folder, 'site')]);
    expected = JSON.parse(
      runPython([join(root, 'tests/browser/demo/expected.py'), join(root, 'node_modules'), folder]),
    );
    server = await serve(folder);
  });

  after(async () => {
    await server?.close();
    rmSync(folder, { recursive: true });
  });

  for (const webgpu of [false, true]) {
    describe(webgpu ? 'with WebGPU' : 'without WebGPU', () => {
      const visit = new Visit(webgpu, folder);
      // The site lies below the server's root, as it would on most static hosts.
      before(() => visit.start(`${server.url}site/`, expected));
      after(() => visit.end());

      testFrame(visit);
      testThreshold(visit);
      testSparse(visit);
      testBatches(visit);
      testRace(visit);
      testFiles(visit);

      it('asked for nothing outside its own folder, and raised no error', () => {
        assert.ok(visit.requests.some((url) => url.endsWith('/race-worker.js')));
        assert.deepEqual(
          visit.requests.filter((url) => !url.startsWith(visit.url)),
          [],
        );
        assert.deepEqual(visit.errors, []);
      });
    });
  }
});
