// Draws a sparse tensor's entries, and the view on them.
import { type SparseTensor, scope } from 'ndsift';
import { colourAt, OFF_SCALE, packed, paint, showLegend } from '../ui/colours.js';
import { byId, percent, setText } from '../ui/dom.js';
import { formatRoughly, formatValue } from '../ui/format.js';
import { clamp, listOf } from '../ui/numbers.js';
import { type Cell, type Selection, shifted } from './selection.js';
import type { Viewport } from './viewport.js';

const MOST_PIXELS = 1400;
const PALETTE = listOf(256, (shade) => packed(colourAt(shade / 255)));

export interface Dots {
  rows: Int32Array;
  columns: Int32Array;
  colours: Uint32Array;
}

/** Reads the entries, colours them by the logarithm of their size, and shows that scale. */
export function dotsOf(base: SparseTensor): Dots {
  const { rows, columns, logs, lowest, highest } = scope(() => {
    const [rows, columns] = base.coords().map((axis) => axis.toTypedArray());
    const logs = base.values().astype('float64').abs().log();
    const finite = logs.choose('isFinite');
    const [lowest, highest] = finite.size > 0 ? [finite.min(), finite.max()] : [0, 0];
    return { rows, columns, logs: logs.toTypedArray(), lowest, highest };
  });
  const colours = new Uint32Array(logs.length);
  for (let entry = 0; entry < logs.length; entry++) {
    const place = highest > lowest ? (logs[entry] - lowest) / (highest - lowest) : 1;
    colours[entry] = Number.isFinite(logs[entry]) ? PALETTE[Math.round(255 * place)] : packed(OFF_SCALE);
  }
  const ticks = listOf(5, (tick) => formatRoughly(Math.exp(lowest + ((highest - lowest) * tick) / 4)));
  showLegend(byId('sparse-legend'), ticks, highest > lowest ? undefined : () => 1);
  return { rows, columns, colours };
}

export function drawDots({ rows, columns, colours }: Dots, { corner, spans }: Viewport): void {
  const canvas = byId<HTMLCanvasElement>('sparse-canvas');
  const side = clamp(Math.round(canvas.clientWidth * devicePixelRatio), 1, MOST_PIXELS);
  const pixels = new Uint32Array(side * side);
  const [perRow, perColumn] = spans.map((span) => side / span);
  // A dot stays visible however many cells share a pixel, and large ones get a gap between them.
  const [height, width] = [perRow, perColumn].map((size) => (size > 6 ? size - 1 : Math.max(size, 2)));
  for (let entry = 0; entry < colours.length; entry++) {
    const top = Math.min((rows[entry] - corner[0]) * perRow, side);
    const left = Math.min((columns[entry] - corner[1]) * perColumn, side);
    const [from, to] = [Math.max(Math.floor(left), 0), Math.min(Math.floor(left + width), side)];
    for (let y = Math.max(Math.floor(top), 0); y < Math.min(Math.floor(top + height), side); y++) {
      for (let x = from; x < to; x++) pixels[y * side + x] = colours[entry];
    }
  }
  paint(canvas, pixels, side);
  const [down, across] = corner.map(
    (first, axis) => `${formatValue(Math.floor(first))}–${formatValue(Math.ceil(first + spans[axis] - 1e-6) - 1)}`,
  );
  setText({ 'sparse-window': `rows ${down}, columns ${across}` });
}

function frame(id: string, viewport: Viewport, start: Cell, lengths: Cell): void {
  // Far outside the plot, lengths would pass what layout can hold.
  const [[top, left], [bottom, right]] = [start, shifted(start, lengths)].map((cell) =>
    viewport.pointOf(cell).map((part) => clamp(part, -0.1, 1.1)),
  );
  const [width, height] = [percent(right - left), percent(bottom - top)];
  Object.assign(byId(id).style, { top: percent(top), left: percent(left), width, height });
}

export function drawSelection({ start, lengths, cursor }: Selection, viewport: Viewport): void {
  frame('sparse-selection', viewport, start, lengths);
  frame('sparse-cursor', viewport, shifted(start, cursor), [1, 1]);
}
