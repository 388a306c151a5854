// Prints the exports that `import` and `require` do not share.
import * as imported from 'ndsift';
import * as importedSlim from 'ndsift/slim';
import required from './required.cjs';

const differences = (a, b) => [...Object.keys(a), ...Object.keys(b)].filter((name) => a[name] !== b[name]);
console.log(JSON.stringify([...differences(imported, required.full), ...differences(importedSlim, required.slim)]));
