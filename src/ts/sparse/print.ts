// A sparse tensor as short, readable text.
import { formatValue, heading } from '../print.js';
import { scope } from '../runtime/scopes.js';
import type { SparseTensor } from './tensor.js';

/** How many entries are shown from each end. */
const EDGE = 5;

export function formatSparse(tensor: SparseTensor): string {
  if (tensor.isDisposed) return heading(tensor);
  return scope(() => {
    const { dtype, fill } = tensor;
    const [coords, values] = [tensor.coords(), tensor.values()];
    const count = values.size;
    const lines = [`${heading(tensor)}, ${count} stored, fill ${formatValue(fill, dtype)}`];
    for (let entry = 0; entry < count; entry++) {
      if (entry === EDGE && count > 2 * EDGE + 1) {
        lines.push('...');
        entry = count - EDGE;
      }
      lines.push(`[${coords.map((axis) => axis.get(entry)).join(', ')}] ${formatValue(values.get(entry), dtype)}`);
    }
    return lines.join('\n  ');
  });
}
