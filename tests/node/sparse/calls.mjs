// Every sparse call, as a function that draws its arguments. Each gives the call's name and a list of arguments, in
// which a `Twin` has one form for the sparse call and another for the dense one.
import { sizeOf } from './draw.mjs';

export class Twin {
  constructor([sparse, dense]) {
    Object.assign(this, { sparse, dense });
  }
}

const WITH_OPERAND = 'epsEq epsNe lt gt le ge absLt absGt eq ne absGe absLe'.split(' ');
const WITHOUT_OPERAND = ['isInf', 'isNaN', 'isFinite', 'notFinite'];

function operand(draw, shape, { dtype }, kinds) {
  return new Twin(draw.operand(shape, draw.chance(0.7) ? dtype : draw.dtype(), kinds));
}

function condition(draw, x) {
  if (draw.chance(0.2)) return [draw.oneOf(WITHOUT_OPERAND)];
  return [draw.oneOf(WITH_OPERAND), operand(draw, draw.narrower(x.shape), x)];
}

function along(draw, { ndim }, lists, more = {}) {
  const options = { ...more };
  if (ndim > 0 && draw.chance(0.7)) options.axis = draw.axis(ndim);
  if (lists && draw.chance(0.25)) options.axis = draw.shuffled([...Array(ndim).keys()]).slice(draw.below(ndim + 1));
  if (draw.chance(0.25)) options.keepdims = true;
  return new Twin([{ ...options, sparse: draw.chance(0.4) }, options]);
}

const skipping = (draw) => ({ skipNaN: draw.chance(0.5) });
const mask = (draw, shape) => new Twin(draw.operand(shape, 'bool', ['sparse', 'dense']));

/** Indices for `take`, `put` and `scatterAdd`, their options, and the shape of what they select. */
function selection(draw, { shape, ndim, size }) {
  const axis = ndim > 0 && draw.chance(0.7) ? draw.below(ndim) : undefined;
  const length = axis === undefined ? size : shape[axis];
  const arranged = length === 0 ? [0] : draw.oneOf([[], [0], [1], [3], [7], [2, 3]]);
  const nested = ([count, ...rest]) =>
    count === undefined ? draw.index(length) : draw.list(count, () => nested(rest));
  const selected = axis === undefined ? arranged : [...shape.slice(0, axis), ...arranged, ...shape.slice(axis + 1)];
  return [nested(arranged), { axis }, selected];
}

function refactored(draw, size) {
  const lengths = [];
  for (let left = size; lengths.length < 3 && left > 0; ) {
    lengths.push(draw.oneOf([1, 2, 3, 4, 5, 6, left].filter((length) => left % length === 0)));
    left /= lengths.at(-1);
  }
  return draw.shuffled([...lengths, size === 0 ? 0 : draw.oneOf([-1, size / sizeOf(lengths)])]);
}

function table(groups) {
  return Object.entries(groups).flatMap(([names, make]) => names.split(' ').map((name) => [name, make]));
}

export const READS = table({
  'isNaN isInf isFinite not neg abs clone flatnonzero nonzero argwhere item': () => [],
  get: (draw, x) => draw.point(x.shape),
  astype: (draw) => [draw.dtype()],
  reshape: (draw, x) => [refactored(draw, x.size)],
  'gt ge lt le eq ne and or xor isClose add sub minimum maximum': (draw, x) => [
    operand(draw, draw.compatible(x.shape), x),
  ],
  // Against a dense tensor these two touch stored entries only, and have a test of their own.
  'mul div': (draw, x) => [operand(draw, draw.compatible(x.shape), x, ['scalar', 'sparse'])],
  between: (draw, x) => draw.list(2, () => operand(draw, draw.narrower(x.shape), x)),
  isIn: (draw, x) => [draw.list(draw.below(4), () => draw.value(x.dtype))],
  equals: (draw, x, dense) => [draw.chance(0.5) ? new Twin([dense.toSparse(), dense]) : operand(draw, x.shape, x)],
  'match choose chooseIndexed chooseEntries': condition,
  'any all none count': (draw, x) => [along(draw, x, true)],
  'max min sum mean': (draw, x) => [along(draw, x, true, skipping(draw))],
  'argmax argmin': (draw, x) => [along(draw, x, false, skipping(draw))],
  'argmaxCoords argminCoords': (draw) => [skipping(draw)],
  countWhere: (draw, x) => [...condition(draw, x), along(draw, x, true, { eps: 1 })],
  'firstIndex lastIndex': (draw, x) => [...condition(draw, x), along(draw, x, false)],
  replaceWhere: (draw, x) => [
    ...condition(draw, x),
    operand(draw, draw.narrower(x.shape), x),
    new Twin([{ sparse: draw.chance(0.5) }, {}]),
  ],
  topk: (draw, x) => [draw.below(8), { axis: draw.axis(x.ndim), largest: draw.chance(0.5) }],
  take: (draw, x) => selection(draw, x).slice(0, 2),
  filter: (draw, x) => {
    if (x.ndim === 0 || draw.chance(0.4)) return [mask(draw, x.shape.slice(0, draw.below(x.ndim + 1)))];
    const axis = draw.axis(x.ndim);
    return [mask(draw, [x.shape.at(axis)]), { axis }];
  },
});

export const WRITES = table({
  'set set set': (draw, x) => [draw.point(x.shape), draw.chance(0.3) ? x.fill : draw.value(x.dtype)],
  'assign assign': (draw, x) => [
    draw.chance(0.2) ? x.fill : operand(draw, draw.narrower(x.shape), x),
    ...(draw.chance(0.5) ? [] : [{ where: mask(draw, draw.narrower(x.shape)) }]),
  ],
  'put scatterAdd': (draw, x) => {
    const [indices, options, selected] = selection(draw, x);
    return [indices, draw.chance(0.2) ? x.fill : operand(draw, draw.narrower(selected), x), options];
  },
});
