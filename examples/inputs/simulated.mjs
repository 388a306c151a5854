// Seeded stand-ins for what a model or a sensor would hand over.

/**
 * Park and Miller's generator: numbers between 0 and 1.
 * @param {number} seed
 */
export function seededRandom(seed) {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
}

/** A detector's 8,400 candidates: a centre, a size and 80 class scores each. Six objects are each seen many times. */
export function detectorOutput() {
  const random = seededRandom(20240);
  const output = new Float32Array(8400 * 84).map((_, i) => (i % 84 < 4 ? 640 : 0.2) * random());
  for (let object = 0; object < 6; object++) {
    const box = [100 + 440 * random(), 100 + 440 * random(), 60 + 100 * random(), 60 + 100 * random()];
    const label = Math.floor(80 * random());
    for (let sighting = 0; sighting < 12; sighting++) {
      const start = 84 * Math.floor(8400 * random());
      for (const [n, value] of box.entries()) output[start + n] = value + 8 * (random() - 0.5);
      output[start + 4 + label] = 0.3 + 0.7 * random();
    }
  }
  return output;
}

/** A segmentation model's 21 planes of 128 x 128 logits. Plane 0 is the background, and three others hold a disc. */
export function segmentationLogits() {
  const random = seededRandom(31337);
  const discs = new Map([
    [7, { x: 90, y: 95, radius: 26 }],
    [12, { x: 30, y: 100, radius: 14 }],
    [15, { x: 55, y: 50, radius: 35 }],
  ]);
  return new Float32Array(21 * 128 * 128).map((_, i) => {
    const [plane, y, x] = [i >> 14, (i >> 7) % 128, i % 128];
    const disc = discs.get(plane);
    const evidence = disc ? 2 + disc.radius - Math.hypot(x - disc.x, y - disc.y) : 0;
    return (plane === 0 ? 2 : evidence) + random();
  });
}

/** A language model's logits for 150,000 tokens, a few of which stand out. */
export function tokenLogits() {
  const random = seededRandom(777777);
  return new Float32Array(150000).map(() => -Math.log(random()));
}

/** A day's temperatures from four sensors, a row a minute. Dropouts are NaN, and overloads are infinite. */
export function sensorReadings() {
  const random = seededRandom(424242);
  return new Float64Array(1440 * 4).map((_, i) => {
    const [minute, sensor, luck] = [i >> 2, i % 4, random()];
    if (luck < 0.01 * sensor) return NaN;
    if (luck > 0.998) return sensor % 2 ? Infinity : -Infinity;
    return 15 + sensor - 6 * Math.cos((2 * Math.PI * minute) / 1440) + random();
  });
}

/** 8,000 users give 1 to 5 stars to 30 of 400 films. A user likes one genre, and film `f` has genre `f % 8`. */
export function filmRatings() {
  const random = seededRandom(60606);
  const [shape, each] = [[8000, 400], 30];
  const users = new Int32Array(shape[0] * each).map((_, rating) => rating / each);
  // Steps of at least one keep a user from rating a film twice.
  let film = 0;
  const films = users.map(() => {
    film = (film + 1 + Math.floor(13 * random())) % shape[1];
    return film;
  });
  const stars = Float64Array.from(users, (user, rating) => {
    return films[rating] % 8 === user % 8 ? 4 + Math.floor(2 * random()) : 1 + Math.floor(3 * random());
  });
  return { shape, users, films, stars };
}
