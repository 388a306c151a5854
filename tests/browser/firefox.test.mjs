// The comparison with NumPy on a second wasm engine.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { FAMILIES, familyFile } from '../oracle/cases.mjs';
import { openPage } from '../support/browser.mjs';

const { page, close } = await openPage({ browser: 'firefox' });
after(close);

for (const family of FAMILIES) {
  test(`in Firefox, the ${family} cases agree with NumPy`, async () => {
    const replay = async (file) => {
      const { agreeWithNumPy } = await import('/tests/device/suite.mjs');
      return agreeWithNumPy(await (await fetch(file)).json(), 'host');
    };
    assert.ok((await page.evaluate(replay, `/${familyFile(family)}`)) > 0);
  });
}
