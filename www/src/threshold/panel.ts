import { DEVICE_NAMES } from '../adapter.js';
import { chosenDevice, type DeviceChoice, onDeviceChange } from '../device.js';
import { showCode } from '../ui/code.js';
import { byId, element, setText } from '../ui/dom.js';
import { formatIndex, formatShape, formatShare, formatValue } from '../ui/format.js';
import { PATIENCE_MS, Panel } from '../ui/panel.js';
import { connectSources } from '../ui/sources.js';
import { sourceOf } from './conditions.js';
import { Controls } from './controls.js';
import type { Field } from './field.js';
import { Histogram } from './histogram.js';
import { Picture } from './picture.js';
import { type Findings, type Resident, sift } from './sift.js';
import { openField, SAMPLES } from './sources.js';

interface Scene {
  field: Field;
  picture: Picture;
  histogram: Histogram;
  /** The best elements on show. They outlast most moves of the operand, and are then not laid out again. */
  shownTop?: string;
}

function showFindings(scene: Scene, { count, argmax, top, histogram, drawn }: Findings): void {
  const { x } = scene.field;
  scene.picture.draw(drawn);
  scene.histogram.draw(histogram);
  setText({
    'threshold-count': formatValue(count),
    'threshold-share': `${formatShare(count, x.size)} of ${formatValue(x.size)}`,
    'threshold-max': argmax ? formatValue(argmax.value) : '–',
    'threshold-argmax': argmax ? `at ${formatIndex(argmax.index)}` : 'none is chosen',
  });
  byId('threshold-empty').hidden = count > 0;

  const shownTop = top.map(({ flat }) => flat).join();
  if (shownTop === scene.shownTop) return;
  scene.shownTop = shownTop;
  scene.picture.mark(argmax, top.slice(1));
  const items = top.map(({ value, index }) =>
    element('li', {}, element('b', {}, formatValue(value)), ' ', element('span', {}, formatIndex(index))),
  );
  byId('threshold-top').replaceChildren(...items);
}

export function startThreshold(): void {
  const panel = new Panel('threshold');
  let scene: Scene | undefined;
  let resident: (Resident & { field: Field; choice: DeviceChoice }) | undefined;

  function release(): void {
    resident?.x.dispose();
    resident?.ranked.dispose();
    resident = undefined;
  }

  async function place(field: Field): Promise<Resident> {
    const choice = chosenDevice();
    if (resident?.field === field && resident.choice === choice) return resident;
    release();
    const x = await field.x.to(choice);
    resident = { x, ranked: await field.ranked.to(x), field, choice };
    return resident;
  }

  const refresh = panel.follow(async () => {
    if (!scene) return;
    const { field, picture } = scene;
    const earlier = resident;
    const onDevice = await place(field);
    const { test } = controls;
    const start = performance.now();
    const findings = await sift(field, onDevice, test, picture.pixels).catch((error) => {
      // After a lost device, the next frame has to upload again.
      release();
      throw error;
    });
    using _drawn = findings.drawn;
    if (field !== scene.field) return;
    showFindings(scene, findings);
    const time = performance.now() - start;
    // A first frame also compiles its kernels. A second one shows the time that a drag will see.
    if (onDevice !== earlier && time < PATIENCE_MS) refresh();
    setText({
      'threshold-time': `${time.toFixed(1)} ms`,
      'threshold-device': `on ${DEVICE_NAMES[onDevice.x.device]}`,
    });
    showCode(byId('threshold-test'), `const test = ${sourceOf(test)};`);
  });

  const controls = new Controls(refresh);
  showCode(byId('threshold-frame'), SHOWN_CODE.threshold);
  onDeviceChange(() => {
    panel.clearError();
    refresh();
  });
  connectSources(panel, {
    samples: SAMPLES,
    open: openField,
    show(field) {
      const picture = new Picture(field);
      scene = { field, picture, histogram: new Histogram(field, picture.shadeOf) };
      controls.reset(field);
      const isThinned = picture.pixels.some(({ step }) => step !== 1);
      setText({
        'threshold-name': field.name,
        'threshold-shape': `${formatShape(field.shape)}, ${field.x.dtype}${isThinned ? '; drawn smaller, tested in full' : ''}`,
      });
      refresh();
    },
  });
}
