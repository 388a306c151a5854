// Words for devices and adapters, shared by the page and the worker.
import type { GpuInfo } from 'ndsift';

export const DEVICE_NAMES = { wasm: 'SIMD wasm', webgpu: 'WebGPU' };

export function adapterName({ description, vendor, architecture }: GpuInfo): string {
  return description || `${vendor} ${architecture}`.trim() || 'unnamed';
}

export function whyNoAdapter(): string {
  if (!isSecureContext) return 'WebGPU needs a page served by HTTPS';
  return 'gpu' in navigator ? 'This browser offers no WebGPU adapter' : 'This browser has no WebGPU';
}
