// PageRank on the US route graph: where is a traveller who keeps taking a random flight most likely to be?
import { coo, full, scope } from 'ndsift';
import { airportRoutes } from './inputs/public.mjs';

const DAMPING = 0.85;

const { airports, origins, destinations, flights } = airportRoutes();
const count = airports.length;
const routes = coo({ shape: [count, count], coords: [origins, destinations], values: flights });
console.log(`${count} airports and ${routes.nnz} routes`);

// Division by a dense tensor touches stored entries only, so an airport with no departures does no harm.
const departures = routes.sum({ axis: 1, keepdims: true });
const steps = routes.div(departures);

let rank = full([count], 1 / count);
for (let change = 1; change > 1e-12; ) {
  const before = rank;
  [rank, change] = scope(() => {
    const flown = before.matmul(steps).mul(DAMPING);
    // Whoever did not fly starts again anywhere.
    const after = flown.add((1 - flown.sum()) / count);
    return [after, after.sub(before).abs().sum()];
  });
  before.dispose();
}

const { values, indices } = rank.topk(10);
for (const [place, airport] of indices.toTypedArray().entries()) {
  console.log(`${airports[airport]} ${(100 * values.get(place)).toFixed(3)}%`);
}
