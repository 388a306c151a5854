// An adapter for Node's `webgpu` package on a machine with no GPU.
import { ensureSwiftShader } from '../../pkg-config/setup/browsers.mjs';

/**
 * Variables that point Vulkan at SwiftShader, for a child process. A driver that the user has named stays, and so does
 * the system's where Chromium brings none.
 * @returns {Record<string, string>}
 */
export function swiftShaderEnv() {
  const driver = process.env.VK_DRIVER_FILES || ensureSwiftShader();
  return driver ? { VK_DRIVER_FILES: driver } : {};
}

/** Does the same for this process. Call it before the first request for an adapter. */
export function useSwiftShader() {
  Object.assign(process.env, swiftShaderEnv());
}
