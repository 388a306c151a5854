// Runs the race off the page's thread. It is sent the number of elements.
import { type DeviceTensor, gpuInfo, tensor } from 'ndsift';
import { adapterName, whyNoAdapter } from '../adapter.js';
import { messageOf } from '../ui/format.js';
import { seededRandom } from '../ui/numbers.js';
import { JOBS } from './jobs.js';
import { type Message, type Outcome, RUNNERS } from './messages.js';

/** Browsers blur their clocks by up to a millisecond, so a sample repeats its call for this long. */
const SAMPLE_MS = 20;
const WARM_UP_MS = 60;
const MOST_SAMPLES = 7;
/** No sample starts after this long, since one call can take seconds on a software adapter. */
const ENOUGH_MS = 400;

const tell = (message: Message): void => postMessage(message);

/** The milliseconds that a call takes. */
async function sample(call: () => number | Promise<number>): Promise<number> {
  const start = performance.now();
  for (let calls = 1; ; calls++) {
    const answer = call();
    if (answer instanceof Promise) await answer;
    const spent = performance.now() - start;
    if (spent >= SAMPLE_MS) return spent / calls;
  }
}

async function measure(call: () => number | Promise<number>): Promise<Outcome> {
  const warm = performance.now() + WARM_UP_MS;
  let answer = await call();
  while (performance.now() < warm) answer = await call();
  const deadline = performance.now() + ENOUGH_MS;
  const times: number[] = [];
  do times.push(await sample(call));
  while (times.length < MOST_SAMPLES && performance.now() < deadline);
  return { answer, milliseconds: times.sort((a, b) => a - b)[times.length >> 1] };
}

async function race(size: number): Promise<void> {
  const values = new Float32Array(size).map(seededRandom(1));
  using onHost = tensor(values);
  const adapter = await gpuInfo();
  if (adapter) tell({ type: 'adapter', name: adapterName(adapter), software: adapter.software });
  let onGpu: DeviceTensor<'float32'> | undefined;

  async function onWebGpu(job: number): Promise<Outcome> {
    if (!adapter) return { excuse: whyNoAdapter() };
    onGpu ??= await onHost.to('webgpu');
    const x = onGpu;
    return measure(() => JOBS[job].webgpu(x));
  }

  for (const [job, { loop, wasm }] of JOBS.entries()) {
    const runs = {
      loop: () => measure(() => loop(values)),
      wasm: () => measure(() => wasm(onHost)),
      webgpu: () => onWebGpu(job),
    };
    for (const runner of RUNNERS) {
      tell({ type: 'running', job, runner });
      const outcome = await runs[runner]().catch((error) => ({ excuse: messageOf(error) }));
      tell({ type: 'result', job, runner, outcome });
    }
  }
  onGpu?.dispose();
}

addEventListener('message', ({ data }: MessageEvent<number>) => {
  race(data).then(
    () => tell({ type: 'finished' }),
    (error) => tell({ type: 'failed', reason: messageOf(error) }),
  );
});
