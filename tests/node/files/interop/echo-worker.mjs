// Rebuilds each tensor that it is sent, and sends its transpose back. It runs in Node and in browsers.
import { coo, tensor } from '../../../../dist/ndsift.js';

const port = globalThis.WorkerGlobalScope ? globalThis : (await import('node:worker_threads')).parentPort;

port.addEventListener('message', ({ data: object }) => {
  const result = (object.coords ? coo(object) : tensor(object)).transpose().toObject();
  port.postMessage(result, [(result.data ?? result.values).buffer]);
});
