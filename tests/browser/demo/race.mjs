import assert from 'node:assert/strict';
import { it } from 'node:test';
import { numberIn } from './visit.mjs';

/** The four answers on the race's input, which is the top 24 bits of xorshift32 from 1. */
function answersFor(size) {
  let state = 1;
  const values = Array.from({ length: size }, () => {
    for (const shift of [13, -17, 5]) state ^= shift > 0 ? state << shift : state >>> -shift;
    return (state >>> 8) / 2 ** 24;
  });
  const chosen = values.filter((x) => x > 0.5);
  const ranked = [...values.keys()].sort((a, b) => values[b] - values[a]);
  return [chosen.length, ranked[0], Number(chosen.at(-1).toPrecision(6)), ranked[9]];
}

/** Starts the race, and notes the progress at each frame that the page draws until it ends. */
function watchRace() {
  const seen = [];
  const button = document.querySelector('#race-start');
  button.click();
  return new Promise((resolve) => {
    requestAnimationFrame(function note() {
      seen.push(document.querySelector('#race-progress').position);
      if (button.textContent === 'Stop') requestAnimationFrame(note);
      else resolve([...new Set(seen)]);
    });
  });
}

export function testRace(visit) {
  it('race: times each runner in a worker, with progress and the right answers', async () => {
    await visit.open('race');
    await visit.choose('size', 100000);
    const [worker, progress] = await Promise.all([visit.page.waitForEvent('worker'), visit.page.evaluate(watchRace)]);
    assert.match(worker.url(), /race-worker\.js$/);
    assert.ok(progress.length > 2 && progress.at(-1) === 1, `the page drew the progress at ${progress}`);
    assert.match(await visit.text('#race-status'), /^Finished, on 100,000 values/);

    const verdicts = await visit.texts('#race-chart .outcome');
    assert.deepEqual(verdicts.map(numberIn), answersFor(100000));
    for (const verdict of verdicts) assert.match(verdict, visit.webgpu ? /All three agree/ : /Both agree/);

    const timesOf = async (runner) => (await visit.texts(`#race-chart .${runner} b`)).map(numberIn);
    const loop = await timesOf('loop');
    for (const runner of visit.webgpu ? ['wasm', 'webgpu'] : ['wasm']) {
      const remarks = await visit.texts(`#race-chart .${runner} small`);
      for (const [job, time] of (await timesOf(runner)).entries()) {
        const ratio = remarks[job].endsWith('faster') ? loop[job] / time : time / loop[job];
        assert.ok(
          Math.abs(numberIn(remarks[job]) / ratio - 1) < 0.07,
          `${remarks[job]} for ${time} against ${loop[job]}`,
        );
      }
    }
  });

  it('race: tells a software adapter and a missing one from a GPU', async () => {
    const [label, remark] = await visit.texts('#race-chart .webgpu :is(span, small)');
    const isSoftware = await visit.page.evaluate(
      async () => (await navigator.gpu?.requestAdapter())?.info.isFallbackAdapter,
    );
    assert.equal(label, isSoftware ? 'WebGPU in software' : 'WebGPU');
    assert.match(remark, visit.webgpu ? /faster|slower/ : /no WebGPU/);
  });

  it('race: can be stopped', async () => {
    await visit.choose('size', 16000000);
    const [worker] = await Promise.all([visit.page.waitForEvent('worker'), visit.page.press('#race-start', 'Enter')]);
    await Promise.all([worker.waitForEvent('close'), visit.press('Enter')]);
    assert.equal(await visit.text('#race-status'), 'Stopped.');
  });
}
