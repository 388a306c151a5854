import * as ndsift from 'ndsift/slim';
import { job } from './job.mjs';

await ndsift.init(import.meta.resolve('ndsift/wasm'));
console.log(JSON.stringify(await job(ndsift)));
