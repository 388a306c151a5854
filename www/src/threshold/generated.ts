// Sample data that is made here, so that nothing large has to be fetched.
import { seededRandom } from '../ui/numbers.js';

export interface Grid<Values> {
  data: Values;
  shape: [rows: number, columns: number];
}

/** Doubles a grid's resolution smoothly, and adds noise that is as fine as the new cells. */
function refine(coarse: Grid<Float32Array>, noise: () => number): Grid<Float32Array> {
  const stride = coarse.shape[1];
  const [rows, columns] = coarse.shape.map((length) => 2 * length - 2);
  const data = new Float32Array(rows * columns);
  const blend = new Float32Array(stride);
  for (let row = 0; row < rows; row++) {
    const above = (row >> 1) * stride;
    const weight = row % 2 ? 0.25 : 0.75;
    for (let at = 0; at < stride; at++) {
      blend[at] = weight * coarse.data[above + at] + (1 - weight) * coarse.data[above + stride + at];
    }
    for (let at = 0, to = row * columns; at < stride - 1; at++) {
      data[to++] = 0.75 * blend[at] + 0.25 * blend[at + 1] + noise();
      data[to++] = 0.25 * blend[at] + 0.75 * blend[at + 1] + noise();
    }
  }
  return { data, shape: [rows, columns] };
}

/** A fractal landscape of 2,400 x 5,000 heights, as a grey image. */
export function terrain(): Grid<Uint8Array> {
  const [rows, columns] = [2400, 5000];
  const random = seededRandom(20161);
  let grid: Grid<Float32Array> = { data: Float32Array.from({ length: 84 }, random), shape: [7, 12] };
  for (let roughness = 0.6; grid.shape[1] < columns; roughness *= 0.58) {
    const size = roughness;
    grid = refine(grid, () => size * (random() - 0.5));
  }
  const data = new Uint8Array(rows * columns);
  const clamped = new Uint8ClampedArray(data.buffer);
  for (let row = 0; row < rows; row++) {
    const heights = grid.data.subarray(row * grid.shape[1]);
    for (let column = 0; column < columns; column++)
      clamped[row * columns + column] = 128 + 190 * (heights[column] - 0.5);
  }
  return { data, shape: [rows, columns] };
}

/** Two interfering waves, of both signs, as a faulty sensor would see them: with gaps and overflows. */
export function ripples(): Grid<Float32Array> {
  const [rows, columns] = [400, 800];
  const data = Float32Array.from({ length: rows * columns }, (_, at) => {
    const [row, column] = [Math.floor(at / columns), at % columns];
    const distance = (toRow: number, toColumn: number): number => Math.hypot(row - toRow, column - toColumn);
    const wave = (radius: number): number => Math.cos(radius / 9) / (1 + radius / 160);
    if (distance(310, 130) < 26 || distance(70, 690) < 18) return Number.NaN;
    if (distance(330, 640) < 9) return Infinity;
    if (distance(80, 90) < 9) return -Infinity;
    return wave(distance(170, 300)) + 0.8 * wave(distance(230, 500));
  });
  return { data, shape: [rows, columns] };
}
