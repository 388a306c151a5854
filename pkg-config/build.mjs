// Usage: node pkg-config/build.mjs [--quick]
import { parseArgs } from 'node:util';
import { main } from './commands.mjs';
import { buildPackage } from './package.mjs';

await main(() => buildPackage(parseArgs({ options: { quick: { type: 'boolean' } } }).values));
