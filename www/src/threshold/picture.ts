// The data as a picture: chosen elements in colour, the others in grey, and markers on the best.
import { type Mask, type Range, scope, type Tensor, tensor, where } from 'ndsift';
import { colourAt, OFF_SCALE, packed, paint, showLegend } from '../ui/colours.js';
import { byId, element, percent } from '../ui/dom.js';
import { formatRoughly } from '../ui/format.js';
import { clamp, listOf } from '../ui/numbers.js';
import type { Field } from './field.js';
import type { Found } from './sift.js';

/** A screen has no room for more rows and columns, so larger data is drawn from evenly spaced elements. */
const MOST_DRAWN = [420, 840];
const SHADES = 256;
const COLOURS = [...listOf(SHADES, (shade) => colourAt(shade / (SHADES - 1))), OFF_SCALE].map(packed);
const GREYS = [...listOf(SHADES, (shade) => [20, 25, 33].map((dark) => dark + (shade >> 2))), [8, 10, 14]].map(packed);

/** Where a value lies between a field's extremes, from 0 to 1. Halving first keeps the largest floats from overflowing. */
function placeOf(value: number, lowest: number, highest: number): number {
  return highest > lowest ? (value / 2 - lowest / 2) / (highest / 2 - lowest / 2) : 0.5;
}

export class Picture {
  /** The rows and columns that are drawn. */
  readonly pixels: Range[];
  /** The colour of a value, as a place in the colour map. */
  readonly shadeOf: (value: number) => number;
  readonly #shape: readonly number[];
  readonly #coloured: Tensor<'uint32'>;
  readonly #grey: Tensor<'uint32'>;

  constructor({ x, lowest, highest, edges, quantile }: Field) {
    this.#shape = x.shape;
    this.pixels = x.shape.map((length, axis) => ({ step: Math.ceil(length / MOST_DRAWN[axis]) }));

    // Outliers and skew would leave most data at the dark end of the map. So it tops out early, and bends to lift the median.
    const brightest = quantile(0.999) > lowest ? quantile(0.999) : highest;
    const bend = clamp(Math.log(0.3) / Math.log(Math.min(placeOf(quantile(0.5), lowest, brightest), 0.3)), 0.4, 1);
    this.shadeOf = (value) => clamp(placeOf(value, lowest, brightest), 0, 1) ** bend;
    const valueAt = (place: number): number => lowest * (1 - place) + edges[edges.length - 1] * place;
    const ticks = listOf(5, (tick) => formatRoughly(valueAt(tick / 4)));
    showLegend(byId('threshold-legend'), ticks, (place) => this.shadeOf(valueAt(place)));

    const { data, shape } = scope(() =>
      x
        .view(...this.pixels)
        .astype('float64')
        .toObject(),
    );
    const shades = data.map((value) =>
      Number.isFinite(value) ? Math.round((SHADES - 1) * this.shadeOf(value)) : SHADES,
    );
    [this.#coloured, this.#grey] = scope(() => {
      const indices = tensor(shades, { shape, dtype: 'int32' });
      return [COLOURS, GREYS].map((palette) => tensor(palette, { dtype: 'uint32' }).take(indices));
    });
    const { style } = byId('threshold-picture');
    style.setProperty('--aspect', String(clamp(x.shape[1] / x.shape[0], 0.5, 4)));
    style.imageRendering = Math.max(...shape) < 200 ? 'pixelated' : 'auto';
  }

  draw(drawn: Mask): void {
    using pixels = where(drawn, this.#coloured, this.#grey);
    paint(byId('threshold-canvas'), pixels.toTypedArray(), pixels.shape[1]);
  }

  mark(argmax: Found | undefined, runnersUp: Found[]): void {
    const markers = runnersUp.map((found) => this.#marker(found, 'marker'));
    if (argmax) markers.push(this.#marker(argmax, 'marker argmax'));
    byId('threshold-markers').replaceChildren(...markers);
  }

  #marker({ flat }: Found, className: string): HTMLElement {
    const [rows, columns] = this.#shape;
    const marker = element('i', { className });
    marker.style.top = percent((Math.floor(flat / columns) + 0.5) / rows);
    marker.style.left = percent(((flat % columns) + 0.5) / columns);
    return marker;
  }
}
