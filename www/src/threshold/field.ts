// What is worked out once for a data set, so that a frame has little left to do.
import { type Range, scope, type Tensor } from 'ndsift';
import { listOf } from '../ui/numbers.js';

const MOST_BINS = 64;

export interface Field {
  name: string;
  /** The shape that the data came in. */
  shape: readonly number[];
  /** The data, folded to two axes. */
  x: Tensor;
  /** The flat indices from the largest element down, and the elements in that order. */
  order: Tensor<'int32'>;
  ranked: Tensor;
  isInteger: boolean;
  /** The extremes of the finite elements. */
  lowest: number;
  highest: number;
  /** The finite element below which this share of them lie. */
  quantile(share: number): number;
  /** The borders of the histogram's bins, and the stretch of `ranked` that falls in each bin. */
  edges: number[];
  bins: Range[];
  totals: number[];
}

/** The split of the axes into rows and columns that comes nearest to a square. */
function foldedRows(shape: readonly number[], size: number): number {
  const choices = listOf(Math.max(shape.length - 1, 0), (last) => shape.slice(0, last + 1).reduce((a, b) => a * b));
  const skew = (rows: number): number => Math.abs(Math.log(rows ** 2 / size));
  return choices.sort((a, b) => skew(a) - skew(b))[0] ?? 1;
}

/** Integers get bins of a whole width, or some bins would hold one more level than their neighbours. */
function binEdges(lowest: number, highest: number, isInteger: boolean): number[] {
  if (isInteger) {
    const width = Math.ceil((highest - lowest + 1) / MOST_BINS);
    return listOf(Math.ceil((highest - lowest + 1) / width) + 1, (bin) => lowest + bin * width);
  }
  if (lowest === highest) return [lowest, highest];
  return listOf(MOST_BINS + 1, (bin) => lowest * (1 - bin / MOST_BINS) + highest * (bin / MOST_BINS));
}

export function prepare(name: string, data: Tensor): Field {
  const x = data.reshape([foldedRows(data.shape, data.size), -1]);
  const order = scope(() => x.reshape([-1]).argsort({ descending: true }));
  const ranked = x.take(order);
  const isInteger = !x.dtype.startsWith('float');

  // NaN and +Infinity come first, and -Infinity last.
  const first = Math.max(ranked.firstIndex('isFinite'), 0);
  const end = ranked.lastIndex('isFinite') + 1;
  const quantile = (share: number): number =>
    end ? Number(ranked.get(end - 1 - Math.floor(share * (end - 1 - first)))) : 0;
  const [lowest, highest] = [quantile(0), quantile(1)];

  const edges = binEdges(lowest, highest, isInteger);
  const below = scope(() => ranked.view('::-1').searchsorted(edges.slice(1, -1)).toTypedArray());
  const borders = [end, ...Array.from(below, (count) => ranked.size - count), first];
  const bins = listOf(edges.length - 1, (bin) => ({ start: borders[bin + 1], stop: borders[bin] }));
  const totals = bins.map(({ start, stop }) => stop - start);
  return { name, shape: data.shape, x, order, ranked, isInteger, lowest, highest, quantile, edges, bins, totals };
}
