// Usage: node pkg-config/test.mjs [STAGE...]
// Runs the named stages, or all of them. A failing stage does not stop the later ones.
import { EXTRA_STAGES, STAGES } from './checks/stages.mjs';
import { main, report, TaskError } from './commands.mjs';
import { ensureNpmPackages } from './setup/npm.mjs';

const stages = { ...STAGES, ...EXTRA_STAGES };

/** @param {string} name */
async function runStage(name) {
  report(`stage ${name}`);
  const start = performance.now();
  let failure;
  try {
    await stages[name]();
  } catch (error) {
    failure = error instanceof TaskError ? error.message : String(error);
    if (!(error instanceof TaskError)) console.error(error);
  }
  return { name, failure, seconds: Math.round((performance.now() - start) / 1000) };
}

await main(async () => {
  const known = Object.keys(stages);
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(STAGES);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new TaskError(`there is no stage "${unknown}"; the stages are ${known.join(', ')}`);

  ensureNpmPackages();
  const results = [];
  for (const name of names) results.push(await runStage(name));

  console.log();
  for (const { name, failure, seconds } of results) {
    console.log(`${name.padEnd(12)} ${String(seconds).padStart(4)} s  ${failure ? `FAILED: ${failure}` : 'passed'}`);
  }
  if (results.some(({ failure }) => failure)) process.exitCode = 1;
});
