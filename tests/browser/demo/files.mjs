// Files that a user opens or drops, good and bad.
import assert from 'node:assert/strict';
import { it } from 'node:test';
import { assertFindings } from './findings.mjs';

const MARKUP = '<img src=x onerror=document.title=1><b class=injected>';
const file = (name, contents, mimeType = 'application/octet-stream') => ({
  name,
  mimeType,
  buffer: Buffer.from(contents),
});

/** Drops a PNG with these shades of grey on the page. */
async function dropImage({ data, shape: [height, width] }) {
  const canvas = new OffscreenCanvas(width, height);
  const rgba = Uint8ClampedArray.from(data.flatMap((shade) => [shade, shade, shade, 255]));
  canvas.getContext('2d').putImageData(new ImageData(rgba, width), 0, 0);
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([await canvas.convertToBlob()], 'photo.png', { type: 'image/png' }));
  document
    .querySelector('#threshold-stage')
    .dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
}

export function testFiles(visit) {
  it('files: a dropped image, and arrays from NumPy', async () => {
    const image = { data: Array.from({ length: 30 * 50 }, (_, at) => (at * at) % 251), shape: [30, 50] };
    await visit.open('threshold');
    await visit.page.evaluate(dropImage, image);
    await visit.settled();
    await visit.fill('#threshold-operand', 200);
    assert.equal(await visit.text('#threshold-name'), 'photo.png');
    await assertFindings(visit, image, (x) => x > 200);

    await visit.openFile('threshold', 'gaps.npy');
    await assertFindings(visit, { data: new Float32Array(5).fill(Number.NaN), shape: [5] }, () => false);

    const cube = { data: Array.from({ length: 120 }, (_, at) => ((at * 37) % 101) - 50), shape: [4, 5, 6] };
    await visit.openFile('threshold', 'cube.npy');
    await visit.fill('#threshold-operand', -7.5);
    assert.equal(await visit.text('#threshold-shape'), '4 × 5 × 6, int64');
    await assertFindings(visit, cube, (x) => x > -7.5);
  });

  if (visit.webgpu) return;

  it('files: mtx, npz and tns in the sparse panel', async () => {
    const shown = () => visit.texts('#sparse-shape, #sparse-nnz, #sparse-bytes b');
    await visit.open('sparse');
    for (const name of ['small.mtx', 'small.npz']) {
      await visit.openFile('sparse', name);
      assert.equal(await visit.text('#sparse-name'), name);
      assert.deepEqual(await shown(), ['40 × 60, float64', '3', '48 B', '19.2 kB']);
    }
    await visit.openFile(
      'sparse',
      file('vast.tns', '100000 200000 3 1.5\n100001 200001 4 2.5\n1000000 1000000 1000 9\n'),
    );
    assert.deepEqual((await shown()).slice(1), ['3', '60 B', '8 PB']);
    assert.equal(await visit.number('#sparse-view-nnz'), 1);
    await visit.page.focus('#sparse-plot');
    await visit.press('Enter', '5', 'Enter');
    assert.equal(await visit.text('#sparse-outcome'), 'base[70000, 140000, 2] was 0 and is now 5.');
  });

  for (const panel of ['threshold', 'sparse']) {
    it(`files: a bad one shows its error in the ${panel} panel, and the data stays`, async () => {
      const alert = visit.page.locator(`#${panel} [role=alert]`);
      await visit.open(panel);
      const before = await visit.texts(`#${panel} .figures`);
      const refusals = [
        ['cut.npy', /^Could not show cut\.npy: .+\(FORMAT\)$/],
        ['empty.npy', /empty\.npy: it holds no numbers/],
        [file('broken.png', 'no picture', 'image/png'), panel === 'sparse' ? /FORMAT/ : /cannot decode/],
        [file('short.mtx', '%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n3 1 1\n'), /line 4/],
      ];
      if (panel === 'threshold') refusals.push([file('vast.tns', '10000 10000 1\n'), /100,000,000 elements/]);
      for (const [bad, message] of refusals) {
        await visit.openFile(panel, bad);
        assert.ok(await alert.isVisible());
        assert.match(await alert.textContent(), message);
      }
      assert.deepEqual(await visit.texts(`#${panel} .figures`), before);
      await visit.openFile(panel, 'small.mtx');
      assert.ok(await alert.isHidden());
    });

    it(`files: markup in a name or in the contents stays text in the ${panel} panel`, async () => {
      const { page } = visit;
      const injected = page.locator('main img, .injected');
      await visit.openFile(panel, file(`${MARKUP}.tns`, '1 1 5\n2 2 6\n'));
      assert.equal(await visit.text(`#${panel}-name`), `${MARKUP}.tns`);
      assert.equal(await injected.count(), 0);

      await visit.openFile(
        panel,
        file(`${MARKUP}.mtx`, '%%MatrixMarket matrix coordinate real general\n1 1 1\n1 1 <img>\n'),
      );
      const message = await visit.text(`#${panel} [role=alert]`);
      assert.ok(message.includes(`${MARKUP}.mtx`) && message.includes('<img>'), message);
      assert.equal(await injected.count(), 0);
    });
  }
}
