import { element, percent } from './dom.js';

export interface Bar {
  /** Its class, which gives it its colour. */
  kind: string;
  label: string;
  /** With none, only the texts are shown. */
  size?: number | undefined;
  figure: string;
  remark?: string;
}

/** A horizontal bar chart, scaled to its longest bar. */
export function showBars(chart: HTMLElement, bars: Bar[]): void {
  const longest = Math.max(...bars.map(({ size }) => size ?? 0)) || 1;
  const rows = bars.map(({ kind, label, size, figure, remark = '' }) => {
    const fill = element('i', { hidden: size === undefined });
    fill.style.width = percent((size ?? 0) / longest);
    const texts = [element('span', {}, label), element('small', {}, remark), element('b', {}, figure)];
    return element('div', { className: `bar ${kind}` }, ...texts, element('div', {}, fill));
  });
  chart.replaceChildren(...rows);
}
