// What the pointer, the keys and the buttons do on the plot.
import { byId, checkedValue } from '../ui/dom.js';
import { ARROWS } from '../ui/keys.js';
import { clamp } from '../ui/numbers.js';
import { type Cell, type Selection, shifted } from './selection.js';
import type { Viewport } from './viewport.js';

export interface Subject {
  selection: Selection;
  viewport: Viewport;
}

/** Runs a change on what is plotted, if anything is, and redraws. */
type Change = (change: (subject: Subject) => void) => void;

/** A pointer that moved less than this share of the plot was clicked, and not dragged. */
const CLICK = 0.006;
/** An arrow key crosses the plot in at most this many presses. */
const KEY_STEPS = 80;
const ZOOM_KEYS: Partial<Record<string, number>> = { '+': 2, '=': 2, '-': 0.5, '0': 0 };

function zoomAtCursor({ selection, viewport }: Subject, factor: number): void {
  const point = viewport.pointOf(shifted(selection.start, selection.cursor));
  viewport.zoom(
    factor,
    point.map((part) => clamp(part, 0, 1)),
  );
}

function listenToPointer(plot: HTMLElement, change: Change): void {
  let drag: { from: Cell; last: Cell; pans: boolean; moved: boolean } | undefined;

  function pointOf({ clientX, clientY }: MouseEvent): Cell {
    const { top, left, width, height } = plot.getBoundingClientRect();
    return [(clientY - top) / height, (clientX - left) / width];
  }

  plot.addEventListener('pointerdown', (event) => {
    if (event.button > 1) return;
    plot.setPointerCapture(event.pointerId);
    const pans = event.shiftKey || event.button === 1 || checkedValue(byId('sparse-tool')) === 'pan';
    drag = { from: pointOf(event), last: pointOf(event), pans, moved: false };
  });
  plot.addEventListener('pointermove', (event) => {
    if (!drag) return;
    const { from, last, pans } = drag;
    const point = pointOf(event);
    drag.moved ||= Math.hypot(point[0] - from[0], point[1] - from[1]) > CLICK;
    if (!drag.moved) return;
    drag.last = point;
    change(({ selection, viewport }) => {
      if (pans) viewport.pan([last[0] - point[0], last[1] - point[1]]);
      else selection.span(viewport.cellAt(from), viewport.cellAt(point));
    });
  });
  plot.addEventListener('pointerup', (event) => {
    if (drag && !drag.moved) change(({ selection, viewport }) => selection.pointAt(viewport.cellAt(pointOf(event))));
  });
  plot.addEventListener('lostpointercapture', () => {
    drag = undefined;
  });
  plot.addEventListener('wheel', (event) => {
    // Until the plot is in use, the wheel scrolls the page. A pinch comes with the Ctrl key.
    if (!event.ctrlKey && document.activeElement !== plot) return;
    event.preventDefault();
    change(({ viewport }) => viewport.zoom(2 ** (-clamp(event.deltaY, -50, 50) / 100), pointOf(event)));
  });
}

function listenToKeys(plot: HTMLElement, change: Change, edit: () => void): void {
  plot.tabIndex = 0;
  plot.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS[event.key];
    const factor = ZOOM_KEYS[event.key];
    if (arrow) {
      change(({ selection, viewport }) => {
        const by = arrow.map((sign, axis) => sign * Math.ceil(viewport.spans[axis] / KEY_STEPS));
        viewport.reveal(event.shiftKey ? selection.stretch(by) : selection.move(by));
      });
    } else if (factor !== undefined) change((subject) => zoomAtCursor(subject, factor));
    else if (event.key === 'Enter') edit();
    else return;
    event.preventDefault();
  });
}

export function listenToGestures(change: Change, edit: () => void): void {
  listenToPointer(byId('sparse-plot'), change);
  listenToKeys(byId('sparse-plot'), change, edit);
  for (const [id, factor] of Object.entries({ 'sparse-zoom-in': 2, 'sparse-zoom-out': 0.5, 'sparse-fit': 0 })) {
    byId(id).addEventListener('click', () => change((subject) => zoomAtCursor(subject, factor)));
  }
}
