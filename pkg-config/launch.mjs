// Usage: node pkg-config/launch.mjs SCRIPT [ARGUMENTS...]
// Sets up and builds the package, then runs a script that uses it.
import { spawnSync } from 'node:child_process';
import { main } from './commands.mjs';
import { buildPackage } from './package.mjs';
import { ensureNpmPackages } from './setup/npm.mjs';

await main(async () => {
  ensureNpmPackages();
  await buildPackage();
  process.exitCode = spawnSync(process.execPath, process.argv.slice(2), { stdio: 'inherit' }).status ?? 1;
});
