// The view's bounds as boxes to type in.
import { byId, element } from '../ui/dom.js';
import { clamp } from '../ui/numbers.js';
import type { Selection } from './selection.js';

/** Builds the boxes, and gives a function that makes them show the selection. */
export function showRanges(selection: Selection, changed: () => void): () => void {
  const box = (ariaLabel: string): HTMLInputElement =>
    element('input', { type: 'number', min: '0', ariaLabel, onchange: read });
  const bounds = ['Rows', 'Columns'].map((name) => ({ name, start: box(`${name} from`), stop: box(`${name} up to`) }));
  const indices = selection.fixed.map((_, at) => box(`Index on axis ${at + 2}`));

  function read(): void {
    const whole = (input: HTMLInputElement): number => Math.trunc(input.valueAsNumber) || 0;
    const from = bounds.map(({ start }) => whole(start));
    selection.span(
      from,
      bounds.map(({ stop }, axis) => Math.max(whole(stop) - 1, from[axis])),
    );
    for (const [at, input] of indices.entries())
      selection.fixed[at] = clamp(whole(input), 0, selection.shape[at + 2] - 1);
    write();
    changed();
  }

  function write(): void {
    for (const [axis, { start, stop }] of selection.ranges.entries()) {
      bounds[axis].start.value = String(start);
      bounds[axis].stop.value = String(stop);
    }
    for (const [at, input] of indices.entries()) input.value = String(selection.fixed[at]);
  }

  byId('sparse-ranges').replaceChildren(
    ...bounds.map(({ name, start, stop }) => element('div', { className: 'field' }, name, start, ':', stop)),
    ...indices.map((input, at) => element('label', { className: 'field' }, `Axis ${at + 2}`, input)),
  );
  write();
  return write;
}
