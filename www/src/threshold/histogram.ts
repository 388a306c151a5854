import { colourAt, cssColour } from '../ui/colours.js';
import { byId, element, percent } from '../ui/dom.js';
import { formatValue } from '../ui/format.js';
import type { Field } from './field.js';

/** A grey bar for all the values in each bin, and over it a coloured one for those that are chosen. */
export class Histogram {
  readonly #chosen: HTMLElement[];
  readonly #tallest: number;

  constructor({ edges, totals }: Field, shadeOf: (value: number) => number) {
    this.#tallest = Math.max(...totals, 1);
    this.#chosen = totals.map((_, bin) => {
      const bar = element('b');
      bar.style.background = cssColour(colourAt(shadeOf(edges[bin] / 2 + edges[bin + 1] / 2)));
      return bar;
    });
    const columns = totals.map((total, bin) => {
      const all = element('i');
      all.style.height = this.#heightOf(total);
      return element(
        'div',
        { title: `${formatValue(edges[bin])} to ${formatValue(edges[bin + 1])}` },
        all,
        this.#chosen[bin],
      );
    });
    byId('threshold-histogram').replaceChildren(...columns);
  }

  #heightOf(count: number): string {
    return percent(Math.log1p(count) / Math.log1p(this.#tallest));
  }

  draw(counts: number[]): void {
    for (const [bin, bar] of this.#chosen.entries()) {
      if (bar.dataset.count === String(counts[bin])) continue;
      bar.dataset.count = String(counts[bin]);
      bar.style.height = this.#heightOf(counts[bin]);
    }
  }
}
