// The public data sets, in the form in which the page fetches them.
import { tensor, writeNpy, writeNpz } from 'ndsift';
import { airportRoutes, handwrittenDigits, rainfallGrid } from '../examples/inputs/public.mjs';

function rainfall() {
  const { values, width, height } = rainfallGrid();
  return writeNpy(tensor(values, { shape: [height, width], dtype: 'float32' }));
}

/** Airports are numbered from the busiest down, which gathers the entries in one corner. */
function routes() {
  const list = airportRoutes();
  /** @type {Map<string, number>} */
  const traffic = new Map();
  for (const { origin, destination, flights } of list) {
    for (const code of [origin, destination]) traffic.set(code, (traffic.get(code) ?? 0) + flights);
  }
  const airports = [...traffic].sort(([a, ofA], [b, ofB]) => ofB - ofA || (a < b ? -1 : 1)).map(([code]) => code);
  return JSON.stringify({
    airports,
    points: list.map(({ origin, destination }) => [airports.indexOf(origin), airports.indexOf(destination)]),
    flights: list.map(({ flights }) => flights),
  });
}

function digits() {
  const { pixels, labels } = handwrittenDigits();
  return writeNpz({ images: tensor(pixels, { shape: [labels.length, -1] }), labels: tensor(labels) }, { compress: true });
}

/** Contents by path in the site. */
export function dataFiles() {
  return { 'data/rainfall.npy': rainfall(), 'data/routes.json': routes(), 'data/digits.npz': digits() };
}
