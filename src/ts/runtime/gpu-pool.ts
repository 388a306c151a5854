// Buffers that the GPU's pool holds are destroyed once the program has stopped using them.
import * as core from '#core';

const IDLE_MS = 1000;

let armed = false;
let usedSince = false;

function check(): void {
  armed = false;
  if (usedSince) trimWhenIdle();
  else core.trim_gpu();
}

/** Notes that a buffer may have gone back to the pool. The timer never keeps a script from ending. */
export function trimWhenIdle(): void {
  usedSince = armed;
  if (armed) return;
  armed = true;
  (setTimeout(check, IDLE_MS) as { unref?(): void }).unref?.();
}
