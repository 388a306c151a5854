// Arguments that a call must survive, and the ways of planting one in a list of sound ones.
import { coo, tensor, zeros } from 'ndsift';

function disposed(x) {
  x.dispose();
  return x;
}

function detached(array) {
  structuredClone(array.buffer, { transfer: [array.buffer] });
  return array;
}

function cyclic() {
  const list = [];
  list.push(list);
  return list;
}

function claimingLength(length) {
  return Object.defineProperties(Float32Array.of(1, 2, 3), {
    length: { value: length },
    byteLength: { value: 4 * length },
  });
}

/** No argument, element or option of any call may be one of these. */
export const NEVER_RIGHT = {
  'a symbol': () => Symbol('hostile'),
  'a stray word': () => 'hostile',
  'a disposed tensor': () => disposed(zeros([2, 3], { dtype: 'float32' })),
  'a disposed sparse tensor': () => disposed(coo({ shape: [2, 3] })),
  'a detached array': () => detached(new Float32Array(3)),
  'ragged arrays': () => [[1, [2]], [3]],
  'an array that holds itself': cyclic,
};

const NUMBERS = [
  NaN,
  Infinity,
  -Infinity,
  -1,
  0,
  0.5,
  2 ** 31,
  -(2 ** 31) - 1,
  2 ** 32 + 1,
  2 ** 53,
  1e300,
  1n,
  2n ** 70n,
];

/** These are right in some places. */
export const SUSPECT = {
  ...Object.fromEntries(NUMBERS.map((number) => [`the ${typeof number} ${number}`, () => number])),
  undefined: () => undefined,
  null: () => null,
  true: () => true,
  'an empty string': () => '',
  'a numeral': () => '1',
  'an inherited name': () => 'constructor',
  'a function': () => () => 1,
  'an empty object': () => ({}),
  'an object with no prototype': () => Object.create(null),
  'an object with valueOf': () => ({ valueOf: () => 1 }),
  'an imitation tensor': () => ({ kind: 'dense', dtype: 'float32', shape: [2, 3], size: 6, ndim: 2 }),
  'an heir of a tensor': () => Object.create(zeros([2, 3])),
  'a Promise': () => Promise.resolve(1),
  'a DataView': () => new DataView(new ArrayBuffer(8)),
  'an empty array': () => [],
  'an array of holes': () => Array(3),
  'four billion holes': () => Array(2 ** 32 - 1),
  'mixed elements': () => [1, 2n, true],
  'a typed array that claims more': () => claimingLength(5000),
  'a typed array that claims less': () => claimingLength(1),
  'a tensor of another shape': () => zeros([5, 7]),
  'an empty tensor': () => zeros([0], { dtype: 'int32' }),
  'a 0-d NaN': () => tensor(NaN),
  'the largest uint64': () => tensor(BigUint64Array.of(2n ** 64n - 1n)),
  'a sparse tensor': () => coo({ shape: [2, 3], fill: NaN }),
  'a vast sparse tensor': () => coo({ shape: [1e9, 1e9, 2, 3] }),
};

const isContainer = (value) => Array.isArray(value) || value?.constructor === Object;

/** Every place in these arguments, as a list of keys: each argument, and each element and option within it. */
export function placesIn(container) {
  return Object.entries(container).flatMap(([key, value]) => [
    [key],
    ...(isContainer(value) ? placesIn(value).map((place) => [key, ...place]) : []),
  ]);
}

/** The object that holds a place, and the key there. */
export function locate(args, place) {
  return [place.slice(0, -1).reduce((container, key) => container[key], args), place.at(-1)];
}

export function tensorsIn(value) {
  if (isContainer(value)) return Object.values(value).flatMap(tensorsIn);
  return value?.dispose && value.kind ? [value] : [];
}
