// Numbers and errors as text.
import type { Scalar } from 'ndsift';

const WHOLE = new Intl.NumberFormat('en-US');
const SIX_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 6 });
const THREE_DIGITS = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const BYTE_UNITS = ['B', 'kB', 'MB', 'GB', 'TB', 'PB', 'EB'];

export function formatValue(value: Scalar): string {
  if (typeof value === 'boolean') return String(value);
  if (typeof value === 'bigint' || Number.isSafeInteger(value)) return WHOLE.format(value);
  const size = Math.abs(value);
  return size < 1e-4 || (size >= 1e9 && size < Infinity) ? value.toExponential(3) : SIX_DIGITS.format(value);
}

export function formatRoughly(value: number): string {
  const size = Math.abs(value);
  return size > 0 && (size < 1e-4 || size >= 1e9) ? value.toExponential(1) : THREE_DIGITS.format(value);
}

export function formatShare(part: number, whole: number): string {
  const share = (100 * part) / whole;
  return `${part < whole && share > 99.9 ? '>99.9' : formatRoughly(share)}%`;
}

export function formatBytes(bytes: number): string {
  const unit = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), BYTE_UNITS.length - 1);
  return `${formatRoughly(bytes / 1000 ** unit)} ${BYTE_UNITS[unit]}`;
}

export function formatShape(shape: readonly number[]): string {
  return shape.map(formatValue).join(' × ') || 'a scalar';
}

export function formatIndex(index: readonly number[]): string {
  return `[${index.join(', ')}]`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
