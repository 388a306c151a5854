// Looks for cliffs: a dtype, size, layout, axis length, selectivity or order of data that costs far more than its kin.
import { scope, tensor } from 'ndsift';
import { bareRead } from './bare-read.mjs';
import { inFreshProcess } from './cold.mjs';
import { mapValues, uniform } from './data.mjs';
import { figure } from './report.mjs';
import { race, sampler } from './timing.mjs';

/** @import { DType, Tensor } from 'ndsift' */
/** @typedef {(x: any) => unknown} Operation */
/** @typedef {{ title: string, header: string[], rows: string[][] }} Section */

export const CLIFF = ' CLIFF';
const SAMPLE_TIME = 2;
const SIDE = 2000;
// Values lie in [0, SCALE), which every numeric dtype holds.
const SCALE = 100;

/** @type {Record<string, Operation>} */
const SCANS = {
  compare: (x) => x.gt(SCALE / 2),
  count: (x) => x.countWhere('gt', SCALE / 2),
  argmax: (x) => x.argmax(),
  choose: (x) => x.choose('gt', SCALE / 2),
};
/** @type {Record<string, Operation>} */
const SORTS = { argsort: (x) => x.argsort(), sort: (x) => x.sort() };
/** @type {Operation} */
const topk = (x) => x.topk(50);
/** @type {Record<string, Operation>} */
const OPERATIONS = { ...SCANS, topk, ...SORTS };

/** @param {number[]} shape */
const random = (shape) => tensor(uniform(shape, { scale: SCALE }));

/**
 * @param {Operation} operation
 * @param {unknown} x
 */
const timed = (operation, x) => sampler(() => scope(() => void operation(x)));

/**
 * A time, and how many times its yardstick's that is.
 * @param {number} time
 * @param {number} ratio
 * @param {number} [limit]
 */
const cell = (time, ratio, limit = Infinity) => `${figure(time)} (${ratio.toFixed(1)}x)${ratio > limit ? CLIFF : ''}`;

/**
 * Times each operation on each variant, against the first variant.
 * @param {string} title
 * @param {Record<string, Operation>} operations
 * @param {Record<string, Tensor>} variants
 * @param {{ limit?: (variant: string) => number | undefined, work?: (variant: string) => number }} [rule]
 * @returns {Promise<Section>}
 */
async function section(title, operations, variants, { limit = () => undefined, work = () => 1 } = {}) {
  const names = Object.keys(variants);
  const rows = names.map((name) => [name]);
  for (const operation of Object.values(operations)) {
    const times = await race(
      mapValues(variants, (x) => timed(operation, x)),
      SAMPLE_TIME,
    );
    const cost = (/** @type {string} */ name) => times[name] / work(name);
    for (const [row, name] of names.entries())
      rows[row].push(cell(times[name], cost(name) / cost(names[0]), limit(name)));
  }
  for (const x of Object.values(variants)) x.dispose();
  return { title, header: ['', ...Object.keys(operations)], rows };
}

function dtypes() {
  /** @type {DType[]} */
  const all = ['float32', 'float64', 'int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'];
  const x = random([SIDE * SIDE]);
  const variants = Object.fromEntries(all.map((dtype) => [dtype, x.astype(dtype)]));
  const bits = (/** @type {string} */ dtype) => Number(dtype.replace(/\D/g, ''));
  return section('4M elements. Per byte, at most 2x float32', SCANS, variants, { limit: () => 2, work: bits });
}

function layouts() {
  const variants = {
    contiguous: random([SIDE, SIDE]),
    'row-sliced': random([SIDE + 9, SIDE]).view('9:'),
    'every other row': random([2 * SIDE, SIDE]).view('::2'),
    'rows cut short': random([SIDE, SIDE + 9]).view(':', '9:'),
    transposed: random([SIDE, SIDE]).transpose(),
    stepped: random([SIDE, 2 * SIDE]).view(':', '::2'),
    reversed: random([SIDE, SIDE]).view('::-1', '::-1'),
    broadcast: random([SIDE]).broadcastTo([SIDE, SIDE]),
  };
  /** @type {Record<string, Operation>} */
  const alongAxes = { 'argmax axis 0': (x) => x.argmax({ axis: 0 }), 'argmax axis 1': (x) => x.argmax({ axis: 1 }) };
  const limit = (/** @type {string} */ layout) => (/row|transposed/.test(layout) ? 3 : undefined);
  const title = '[2000, 2000]. Sliced by rows or transposed, at most 3x contiguous';
  return section(title, { ...SCANS, ...alongAxes }, variants, { limit });
}

function orders() {
  const x = random([1e6]);
  const variants = {
    random: x,
    ascending: x.sort(),
    descending: x.sort({ descending: true }),
    constant: x.clone().assign(SCALE - 1),
    'two values': x
      .gt(SCALE / 2)
      .astype('float32')
      .mul(SCALE),
    'NaN in 1%': x.replaceWhere('lt', SCALE / 100, NaN),
    'NaN in half': x.replaceWhere('lt', SCALE / 2, NaN),
  };
  /** @type {Operation} */
  const skipNaN = (values) => values.argmax({ skipNaN: true });
  const operations = { ...SCANS, 'argmax skipNaN': skipNaN, topk, ...SORTS };
  return section('1M float32. Any order, at most 3x random', operations, variants, { limit: () => 3 });
}

function axisLengths() {
  const x = random([SIDE * SIDE]);
  const variants = Object.fromEntries(
    [1e5, 80, 4, 3, 2].map((length) => {
      const lanes = Math.floor(x.size / length);
      return [`length ${length}`, x.view({ stop: lanes * length }).reshape([lanes, length])];
    }),
  );
  /** @type {Operation} */
  const outermost = (matrix) => matrix.reshape([matrix.shape[1], -1]);
  /** @type {Record<string, Operation>} */
  const operations = {};
  for (const name of ['argmax', 'max', 'count', 'sum']) {
    operations[`${name} inner`] = (matrix) => matrix[name]({ axis: 1 });
    operations[`${name} outer`] = (matrix) => /** @type {any} */ (outermost(matrix))[name]({ axis: 0 });
  }
  return section('4M float32, by the length of the reduced axis', operations, variants);
}

function selectivities() {
  const x = random([SIDE * SIDE]);
  const shares = [50, 0, 0.01, 1, 10, 90, 99, 100];
  const variants = Object.fromEntries(shares.map((share) => [`${share}% set`, x.lt(share)]));
  const thresholds = new Map(Object.values(variants).map((mask, n) => [mask, shares[n]]));
  /** @type {Record<string, Operation>} */
  const operations = {
    choose: (mask) => x.choose('lt', thresholds.get(mask) ?? 0),
    filter: (mask) => x.filter(mask),
    flatnonzero: (mask) => mask.flatnonzero(),
    replaceWhere: (mask) => x.replaceWhere('lt', thresholds.get(mask) ?? 0, 0),
  };
  return section('4M float32, by the share selected', operations, variants);
}

/** @returns {Promise<Section>} */
async function sizes() {
  const rows = [];
  /** @type {Record<string, number> | undefined} */
  let tenth;
  for (const size of [16, 40, 400, 4e3, 4e4, 4e5, 4e6, 4e7]) {
    const x = random([size]);
    const samplers = {
      read: sampler(bareRead(4 * size)),
      ...mapValues(OPERATIONS, (operation) => timed(operation, x)),
    };
    const times = await race(samplers, SAMPLE_TIME);
    const before = tenth;
    const cells = Object.keys(OPERATIONS).map((name) => {
      if (!before) return figure(times[name]);
      // While a call's fixed cost hides the read's growth, growing tenfold is no cliff.
      const readGrowth = Math.max(10, times.read / before.read);
      return cell(times[name], times[name] / before[name] / readGrowth, name in SORTS ? 1.5 : 1.3);
    });
    rows.push([figure(size), figure(times.read), ...cells]);
    tenth = size > 16 ? times : undefined;
    x.dispose();
  }
  const title = "At ten times the size, at most 1.3x a bare read's growth (sorts 1.5x)";
  return { title, header: ['', 'read', ...Object.keys(OPERATIONS)], rows };
}

/**
 * Meaningful only in a fresh process.
 * @param {string} name
 */
export function peakMemory(name) {
  const operation = OPERATIONS[name];
  const input = uniform([4e7], { scale: SCALE });
  const x = tensor(input);
  operation(x.view(':100000'));
  const before = process.resourceUsage().maxRSS;
  const result = /** @type {any} */ (operation(x));
  const added = 1024 * (process.resourceUsage().maxRSS - before);
  const output = (result.size ?? 0) * (result.dtype === 'bool' ? 1 / 8 : 4);
  // Holding the JS array until here keeps its memory from being used again.
  return { added, output, input: input.data.byteLength };
}

/** @returns {Section} */
function memory() {
  // The engine's compiler takes a few megabytes when it likes.
  const noise = 8e6;
  const rows = Object.keys(OPERATIONS).map((name) => {
    const { added, output } = inFreshProcess('peakMemory', name);
    return [name, figure(output / 1e6), figure(added / 1e6) + (added > 2 * output + noise ? CLIFF : '')];
  });
  return {
    title: '40M float32. Peak MB beyond the input, at most twice the output',
    header: ['', 'output', 'peak'],
    rows,
  };
}

/** @type {Record<string, () => Section | Promise<Section>>} */
export const SWEEPS = {
  dtype: dtypes,
  layout: layouts,
  order: orders,
  axis: axisLengths,
  selectivity: selectivities,
  size: sizes,
  memory,
};
