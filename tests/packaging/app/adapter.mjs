// Prints an answer from WebGPU, or the code with which it was refused.
import { tensor } from 'ndsift';

tensor([3, 9, 4])
  .to('webgpu')
  .then(async (x) => `${x.device} ${await x.argmax()}`)
  .catch(({ code }) => code)
  .then((outcome) => console.log(JSON.stringify(outcome)));
