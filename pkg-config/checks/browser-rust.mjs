// wasm-bindgen-test in headless Chromium.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { run } from '../commands.mjs';
import { buildDir } from '../paths.mjs';
import { chromiumFlags, ensureChromedriver, ensureChromium } from '../setup/browsers.mjs';
import { ensureRust, ensureWasmBindgen, WASM_TARGET } from '../setup/rust.mjs';
import { cargoEnvironment } from '../steps/wasm.mjs';

const TIMEOUT_SECONDS = 300;

/**
 * The user agent tells the tests whether to expect an adapter, so that one compilation serves both runs.
 * @param {{ webgpu: boolean }} options
 */
function writeCapabilities({ webgpu }) {
  const userAgent = `--user-agent=ndsift-test/${webgpu ? 'with' : 'without'}-webgpu`;
  const options = { binary: ensureChromium(), args: [...chromiumFlags({ webgpu }), userAgent] };
  const file = join(buildDir, 'webdriver.json');
  mkdirSync(buildDir, { recursive: true });
  writeFileSync(file, JSON.stringify({ 'goog:chromeOptions': options }));
  return file;
}

export function runRustTestsInBrowser() {
  ensureRust();
  ensureWasmBindgen('wasm-bindgen-test-runner');
  for (const webgpu of [true, false]) {
    const env = {
      ...cargoEnvironment(),
      CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: 'wasm-bindgen-test-runner',
      CHROMEDRIVER: ensureChromedriver(),
      WASM_BINDGEN_TEST_TIMEOUT: String(TIMEOUT_SECONDS),
      WASM_BINDGEN_TEST_WEBDRIVER_JSON: writeCapabilities({ webgpu }),
      WASM_BINDGEN_USE_BROWSER: '1',
    };
    // The unit tests ask for no adapter, so once is enough for them.
    const targets = webgpu ? ['--tests'] : ['--test', '*'];
    run('cargo', ['test', '--target', WASM_TARGET, ...targets], { env });
  }
}
