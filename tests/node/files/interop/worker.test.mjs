// `toObject()` crosses to another thread, which has a wasm instance of its own, and comes back.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { after, test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { arange, coo, tensor } from 'ndsift';
import { plain } from '../support.mjs';

const worker = new Worker(new URL('echo-worker.mjs', import.meta.url));
after(() => worker.terminate());

for (const dtype of ['bool', 'uint8', 'int64', 'float32']) {
  test(`dense and sparse ${dtype} go to a worker and back, with their buffers transferred`, async () => {
    const dense = arange(12).astype(dtype).reshape([3, 4]).view('::2');
    for (const x of [dense, dense.toSparse(), dense.toSparse({ fill: dense.get(0, 1) })]) {
      const sent = x.toObject();
      const { buffer } = sent.data ?? sent.values;
      worker.postMessage(sent, [buffer]);
      assert.equal(buffer.byteLength, 0);
      const [object] = await once(worker, 'message');
      const back = x.kind === 'dense' ? tensor(object) : coo(object);
      assert.deepEqual(plain(back), plain(x.transpose()));
      assert.equal(back.fill, x.fill);
    }
  });
}
