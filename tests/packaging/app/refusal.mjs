// Prints what each entry says on a host that cannot run it.
import { tensor } from 'ndsift';
import { init } from 'ndsift/slim';

const attempts = [async () => tensor([1]).argmax(), () => init(import.meta.resolve('ndsift/wasm'))];
const results = await Promise.allSettled(attempts.map((attempt) => attempt()));
console.log(JSON.stringify(results.map(({ reason }) => `${reason?.name} ${reason?.code} ${reason?.message}`)));
