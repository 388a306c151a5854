// The jobs of the race, each written three ways. All three must give the same answer.
import { type DeviceTensor, scope, type Tensor } from 'ndsift';

export interface Job {
  title: string;
  code: string;
  /** What the answer is. */
  gives: string;
  loop(values: Float32Array): number;
  wasm(x: Tensor<'float32'>): number;
  webgpu(x: DeviceTensor<'float32'>): Promise<number>;
}

const K = 10;

export const JOBS: Job[] = [
  {
    title: 'Count',
    code: "x.countWhere('gt', 0.5)",
    gives: 'Count',
    loop(values) {
      let count = 0;
      for (let at = 0; at < values.length; at++) count += +(values[at] > 0.5);
      return count;
    },
    wasm: (x) => x.countWhere('gt', 0.5),
    webgpu: (x) => x.countWhere('gt', 0.5),
  },
  {
    title: 'Argmax',
    code: 'x.argmax()',
    gives: 'Index',
    loop(values) {
      let best = 0;
      let largest = values[0];
      for (let at = 1; at < values.length; at++) {
        if (values[at] <= largest) continue;
        best = at;
        largest = values[at];
      }
      return best;
    },
    wasm: (x) => x.argmax(),
    webgpu: (x) => x.argmax(),
  },
  {
    title: 'Choose',
    code: "x.choose('gt', 0.5)",
    gives: 'Last chosen value',
    loop(values) {
      const chosen = new Float32Array(values.length);
      let count = 0;
      for (let at = 0; at < values.length; at++) if (values[at] > 0.5) chosen[count++] = values[at];
      return chosen[count - 1];
    },
    wasm: (x) => scope(() => x.choose('gt', 0.5).get(-1)),
    async webgpu(x) {
      using chosen = await x.choose('gt', 0.5);
      return await chosen.get(-1);
    },
  },
  {
    title: `Top ${K}`,
    code: `x.topk(${K})`,
    gives: 'Index of the last',
    loop(values) {
      const best: number[] = [];
      let bar = -Infinity;
      for (let at = 0; at < values.length; at++) {
        if (values[at] <= bar) continue;
        let place = best.length;
        while (place > 0 && values[best[place - 1]] < values[at]) place--;
        best.splice(place, 0, at);
        if (best.length > K) best.pop();
        if (best.length === K) bar = values[best[K - 1]];
      }
      return best[K - 1];
    },
    wasm: (x) => scope(() => x.topk(K).indices.get(-1)),
    async webgpu(x) {
      using indices = scope(() => x.topk(K).indices);
      return await indices.get(-1);
    },
  },
];
