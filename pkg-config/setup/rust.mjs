// A Rust that can build for wasm32, and the wasm-bindgen programs that match the crate.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { attempt, findOnPath, outputOf, prependToPath, report, run, TaskError } from '../commands.mjs';
import { cacheDir, root } from '../paths.mjs';
import { installFromConda } from './conda.mjs';

export const WASM_TARGET = 'wasm32-unknown-unknown';
const CONDA_RUST_VERSION = '1.96.0';
const RUSTUP_TIMEOUT_MS = 300_000;

/** @param {string} rustc */
function hasWasmTarget(rustc) {
  const libraries = outputOf(rustc, ['--print', 'target-libdir', '--target', WASM_TARGET]);
  return libraries !== undefined && existsSync(libraries);
}

/** Puts a Rust with the wasm32 target first on PATH. */
export function ensureRust() {
  if (hasWasmTarget('rustc')) return;
  const prefix = join(cacheDir, 'rust');
  if (!hasWasmTarget(join(prefix, 'bin', 'rustc'))) {
    if (findOnPath('rustup')) {
      report(`adding the ${WASM_TARGET} target with rustup`);
      const added = outputOf('rustup', ['target', 'add', WASM_TARGET], { timeout: RUSTUP_TIMEOUT_MS }) !== undefined;
      if (added && hasWasmTarget('rustc')) return;
      report('rustup could not add it');
    }
    const packages = [`rust=${CONDA_RUST_VERSION}`, `rust-std-${WASM_TARGET}=${CONDA_RUST_VERSION}`];
    if (!installFromConda(prefix, packages)) {
      throw new TaskError(
        `building needs Rust with the ${WASM_TARGET} target. Install rustup and run \`rustup target add ` +
          `${WASM_TARGET}\`, or install micromamba; then run this again.`,
      );
    }
  }
  prependToPath(join(prefix, 'bin'));
}

/** rustfmt and clippy, which a minimal rustup profile leaves out. */
export function ensureRustLinters() {
  ensureRust();
  const present = () => ['fmt', 'clippy'].every((tool) => outputOf('cargo', [tool, '--version']));
  if (present() || (attempt('rustup', ['component', 'add', 'rustfmt', 'clippy']) && present())) return;
  throw new TaskError('the checks need rustfmt and clippy. Install them for your Rust; then run this again.');
}

/** The command-line tool has to be of exactly the crate's version. */
export function wasmBindgenVersion() {
  const version = /name = "wasm-bindgen"\s+version = "(.+)"/.exec(readFileSync(join(root, 'Cargo.lock'), 'utf8'))?.[1];
  if (!version) throw new TaskError('Cargo.lock does not name a version of wasm-bindgen');
  return version;
}

/**
 * Puts one of wasm-bindgen's programs on PATH.
 * @param {'wasm-bindgen' | 'wasm-bindgen-test-runner'} [program]
 */
export function ensureWasmBindgen(program = 'wasm-bindgen') {
  const version = wasmBindgenVersion();
  const present = () => outputOf(program, ['--version'])?.split(' ')[1] === version;
  if (present()) return;
  const prefix = join(cacheDir, `wasm-bindgen-${version}`);
  prependToPath(join(prefix, 'bin'));
  if (present()) return;
  report(`compiling wasm-bindgen ${version} into ${prefix}; this takes a few minutes, once`);
  run('cargo', ['install', 'wasm-bindgen-cli', '--version', version, '--root', prefix, '--force', '--quiet']);
}
