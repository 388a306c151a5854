import { type Scalar, type SparseTensor, scope, zeros } from 'ndsift';
import { showBars } from '../ui/bars.js';
import { showCode } from '../ui/code.js';
import { byId, setText } from '../ui/dom.js';
import {
  formatBytes,
  formatIndex,
  formatRoughly,
  formatShape,
  formatShare,
  formatValue,
  messageOf,
} from '../ui/format.js';
import { Panel } from '../ui/panel.js';
import { connectSources } from '../ui/sources.js';
import { listenToGestures, type Subject } from './gestures.js';
import { type Dots, dotsOf, drawDots, drawSelection } from './plot.js';
import { showRanges } from './ranges.js';
import { type Cell, Selection } from './selection.js';
import { Sheet } from './sheet.js';
import { type Base, openBase, SAMPLES } from './sources.js';
import { Viewport } from './viewport.js';

interface Scene extends Base, Subject {
  dots: Dots;
  updateRanges(): void;
}

const viewOf = ({ data, selection }: Scene): SparseTensor => data.view(...selection.ranges, ...selection.fixed);
const literal = (value: Scalar): string => `${value}${typeof value === 'bigint' ? 'n' : ''}`;

function parseValue(typed: string, { dtype, fill }: SparseTensor): Scalar {
  const text = typed.trim();
  if (text === '') return fill;
  if (text === 'true' || text === 'false') return text === 'true';
  if (dtype.endsWith('int64') && /^-?\d+$/.test(text)) return BigInt(text);
  if (text !== 'NaN' && Number.isNaN(Number(text))) throw new Error(`“${text}” is not a number`);
  return Number(text);
}

function showSizes({ dtype, nnz, ndim, size }: SparseTensor): void {
  // Booleans are stored as bits, and each coordinate as an int32.
  const valueBytes = dtype === 'bool' ? 1 / 8 : scope(() => zeros([1], { dtype }).toTypedArray().byteLength);
  const [sparse, dense] = [Math.ceil(nnz * (4 * ndim + valueBytes)), Math.ceil(size * valueBytes)];
  const remark = nnz ? `${formatRoughly(dense / sparse)}× as much` : '';
  showBars(byId('sparse-bytes'), [
    { kind: 'sparse', label: 'Sparse', remark: 'coordinates and values', size: sparse, figure: formatBytes(sparse) },
    { kind: 'dense', label: 'Dense', remark, size: dense, figure: formatBytes(dense) },
  ]);
  setText({
    'sparse-nnz': formatValue(nnz),
    'sparse-density': `${formatShare(nnz, size)} of ${formatValue(size)} cells`,
  });
}

function showView(scene: Scene, sheet: Sheet): void {
  const { data, selection, labels } = scene;
  using view = viewOf(scene);
  sheet.show(view, selection, labels);
  scene.updateRanges();
  setText({ 'sparse-view-nnz': formatValue(view.nnz), 'sparse-view-shape': `in ${formatShape(view.shape)} cells` });

  const { cursor, ranges, fixed } = selection;
  const specs = [...ranges.map(({ start, stop }) => `'${start}:${stop}'`), ...fixed];
  const inBase = view.toBaseIndex(...cursor);
  const lines = [
    `const view = base.view(${specs.join(', ')});`,
    `view.set(${formatIndex(cursor)}, ${literal(view.get(...cursor))});`,
    `view.toBaseIndex(${cursor.join(', ')}); // ${formatIndex(inBase)}`,
    `base.get(${inBase.join(', ')}); // ${literal(data.get(...inBase))}`,
  ];
  showCode(byId('sparse-code'), lines.join('\n'));
}

function showOutcome(text: string, isRefusal = false): void {
  setText({ 'sparse-outcome': text });
  byId('sparse-outcome').classList.toggle('refused', isRefusal);
}

/** Writes through the view, and reports what the base then holds. */
function write(scene: Scene, cell: Cell, text: string): void {
  const { data } = scene;
  using view = viewOf(scene);
  const inBase = view.toBaseIndex(...cell);
  const before = data.get(...inBase);
  view.set(cell, parseValue(text, data));
  showOutcome(`base${formatIndex(inBase)} was ${formatValue(before)} and is now ${formatValue(data.get(...inBase))}.`);
  scene.dots = dotsOf(data);
  showSizes(data);
}

export function startSparse(): void {
  const panel = new Panel('sparse');
  const plot = byId('sparse-plot');
  let scene: Scene | undefined;
  let drawn: unknown[] = [];

  const redraw = panel.follow(() => {
    if (!scene || panel.root.hidden) return;
    const { dots, selection, viewport } = scene;
    // Dragging out a view leaves the dots as they are, and there may be millions.
    const now = [dots, plot.clientWidth, ...viewport.corner, ...viewport.spans];
    if (now.some((part, at) => part !== drawn[at])) drawDots(dots, viewport);
    drawn = now;
    drawSelection(selection, viewport);
  });

  function change(apply: (current: Scene) => void): void {
    if (!scene) return;
    apply(scene);
    showView(scene, sheet);
    redraw();
  }

  const sheet = new Sheet({
    moveTo: (cell) => change(({ selection }) => Object.assign(selection, { cursor: cell })),
    write(cell, text) {
      try {
        change((current) => write(current, cell, text));
        return true;
      } catch (error) {
        showOutcome(messageOf(error), true);
        return false;
      }
    },
  });

  listenToGestures(change, () => sheet.focus());
  new ResizeObserver(redraw).observe(plot);
  connectSources(panel, {
    samples: SAMPLES,
    open: openBase,
    show(base) {
      const { name, data } = base;
      // Past the second axis, the view starts in the plane of the first entry.
      const [first] = data.entries();
      const selection = new Selection(
        data.shape,
        data.shape.slice(2).map((_, at) => first?.[0][at + 2] ?? 0),
      );
      const cellAt = (...parts: number[]): Cell => parts.map((part, axis) => Math.floor(part * data.shape[axis]));
      selection.span(cellAt(0.07, 0.14), cellAt(0.27, 0.44));
      const dots = dotsOf(data);
      scene = {
        ...base,
        selection,
        viewport: new Viewport(data.shape),
        dots,
        updateRanges: showRanges(selection, () => change(() => {})),
      };
      const projection = data.ndim > 2 ? '; plotted along its first two axes' : '';
      setText({ 'sparse-name': name, 'sparse-shape': `${formatShape(data.shape)}, ${data.dtype}${projection}` });
      showOutcome('Nothing has been written yet.');
      showSizes(data);
      showView(scene, sheet);
      redraw();
    },
  });
}
