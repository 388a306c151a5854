// The seeded comparison with NumPy. tests/oracle/run.mjs replays any part of it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as ndsift from 'ndsift';
import { FAMILIES, loadFamily } from '../oracle/cases.mjs';
import { describeFailures, replay } from '../oracle/replay.mjs';

for (const family of FAMILIES) {
  test(`${family} calls agree with NumPy`, async (context) => {
    const cases = loadFamily(family);
    for (const place of ['host', 'wasm']) {
      await context.test(`on ${place}`, async () => {
        const { ran, failures } = await replay(ndsift, cases, place);
        assert.ok(failures.length === 0, describeFailures(failures));
        // A DeviceTensor is immutable, so only the writes have nothing to run there.
        assert.equal(ran === 0, family === 'write' && place !== 'host');
      });
    }
  });
}
