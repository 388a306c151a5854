// Nothing has to be freed, even in a loop that never lets a finalizer run.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { root } from '../../../pkg-config/paths.mjs';

function expectBounded(loop, total) {
  const printed = execFileSync(process.execPath, [join(root, 'tests/strain/undisposed.mjs'), loop]);
  const { peakBytes, ...answers } = JSON.parse(printed);
  assert.deepEqual(answers, { total, intact: true });
  assert.ok(peakBytes < 1.5e9, `the peak was ${Math.round(peakBytes / 1e6)} MB`);
}

test('20 GB of temporaries take under 1.5 GB', () => expectBounded('temporaries', (1249 * 1250) / 2));

// Every 101st is read: 49,505 of them, whose values cycle through 0 to 9.
test('10M tiny tensors and views take under 1.5 GB', () => expectBounded('tiny', 4950 * 45 + 10));
