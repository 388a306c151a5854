// What a program with the DOM and `using` libraries can write.
import { coo, type Tensor, tensor } from 'ndsift';
import { init } from 'ndsift/slim';
import wasm from 'ndsift/wasm';
import { typeOf } from '../type-of.js';

declare const image: ImageData;
typeOf(tensor(image)).is<Tensor<'uint8'>>();
typeOf(tensor(new Float16Array(2))).is<Tensor<'float32'>>();

using dense = tensor(new Float32Array(2));
using sparse = coo({ shape: [2, 2] });
using onDevice = await dense.to('auto');
using sparseOnDevice = await sparse.to('auto');
typeOf([onDevice.kind, sparseOnDevice.kind] as const).is<readonly ['device', 'deviceSparse']>();

// These take only views of an ArrayBuffer, never of shared memory.
new Blob([dense.toTypedArray()]);
postMessage(dense.toObject(), { transfer: [dense.toObject().data.buffer] });

await init(fetch('ndsift.wasm'));
await init(new URL('ndsift.wasm', location.href));
await init(wasm);
