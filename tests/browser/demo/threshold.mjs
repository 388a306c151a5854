import assert from 'node:assert/strict';
import { join } from 'node:path';
import { it } from 'node:test';
import { buildSync } from 'esbuild';
import { rainfallGrid } from '../../../examples/inputs/public.mjs';
import { root } from '../../../pkg-config/paths.mjs';
import { assertFindings, CONDITIONS } from './findings.mjs';

// The generated samples are inputs, and use nothing of the library.
const entryPoints = [join(root, 'www/src/threshold/generated.ts')];
const [bundle] = buildSync({ entryPoints, bundle: true, format: 'esm', write: false }).outputFiles;
const generated = await import(`data:text/javascript,${encodeURIComponent(bundle.text)}`);

const { values, width, height } = rainfallGrid();
const rain = { data: Float32Array.from(values), shape: [height, width] };

/** For each pixel, whether it is in colour. The greys have little of it. */
function colouredPixels(canvas) {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return Array.from({ length: data.length / 4 }, (_, at) => {
    const rgb = data.subarray(4 * at, 4 * at + 3);
    return Number(Math.max(...rgb) - Math.min(...rgb) > 30);
  }).join('');
}

export function testThreshold(visit) {
  const operand = async () => Number(await visit.page.inputValue('#threshold-operand'));

  it('threshold: draws the mask and the marker on the rainfall map, beside the code', async () => {
    const { page } = visit;
    await visit.open('threshold');
    await visit.fill('#threshold-operand', 2500);
    await assertFindings(visit, rain, (x) => x > 2500);
    const drawn = await page.locator('#threshold-canvas').evaluate(colouredPixels);
    assert.ok(drawn === values.map((x) => Number(x > 2500)).join(''), 'the coloured pixels are the chosen ones');

    const wettest = values.indexOf(Math.max(...values));
    const [map, marker] = await Promise.all(
      ['#threshold-canvas', '.argmax'].map((each) => page.locator(each).boundingBox()),
    );
    assert.equal(
      Math.floor(((marker.y + marker.height / 2 - map.y) / map.height) * height),
      Math.floor(wettest / width),
    );
    assert.equal(Math.floor(((marker.x + marker.width / 2 - map.x) / map.width) * width), wettest % width);
    assert.match(await visit.text('#threshold-code'), /^const test = \['gt', 2500\];.*x\.match\(\.\.\.test\)/s);
  });

  it('threshold: follows the operand by pointer and by keyboard', async () => {
    const { mouse } = visit.page;
    const slider = visit.page.locator('#threshold-slider');
    await slider.hover({ position: { x: 100, y: 40 } });
    const box = await slider.boundingBox();
    await mouse.down();
    await mouse.move(box.x + box.width / 2, box.y + 40, { steps: 5 });
    await mouse.up();
    await visit.settled();
    const dragged = await operand();
    assert.ok(Math.abs(dragged / Math.max(...values) - 0.5) < 0.02, `dragged to ${dragged}`);
    await assertFindings(visit, rain, (x) => x > dragged);

    await visit.press('ArrowLeft', 'ArrowLeft');
    const stepped = await operand();
    assert.ok(stepped < dragged);
    await assertFindings(visit, rain, (x) => x > stepped);
  });

  it('threshold: all 16 conditions, on data with NaN and infinities', async () => {
    const ripples = generated.ripples();
    // A value that occurs, so that eq finds something, and gt differs from ge.
    const y = ripples.data.find((x) => x > 0.5 && x < 1);
    await visit.choose('field', 'ripples');
    await visit.choose('condition', 'epsEq');
    await visit.fill('#threshold-eps', 0.125);
    await visit.fill('#threshold-operand', y);
    assert.equal(await visit.page.locator('[name=condition]').count(), 16);
    for (const [name, holds] of Object.entries(CONDITIONS)) {
      await visit.choose('condition', name);
      await assertFindings(visit, ripples, (x) => holds(x, y, 0.125), name);
    }
    await visit.choose('condition', 'gt');
  });

  it('threshold: says so when nothing passes', async () => {
    await visit.choose('field', 'rainfall');
    await visit.fill('#threshold-operand', 1e6);
    await assertFindings(visit, rain, () => false);
  });

  // A software adapter takes many seconds over one such frame.
  if (visit.webgpu) return;

  it('threshold: tests every one of 12 million pixels', async () => {
    const terrain = generated.terrain();
    assert.equal(terrain.data.length, 12e6);
    await visit.choose('field', 'terrain');
    await visit.fill('#threshold-operand', 150);
    await assertFindings(visit, terrain, (x) => x > 150);
  });
}
