import { coo, type SparseTensor } from 'ndsift';
import { fetchData, readTensor } from '../ui/sources.js';

export interface Base {
  name: string;
  /** Of rank 2 or more. The first two axes are plotted. */
  data: SparseTensor;
  /** The names of the rows, and of the columns. */
  labels?: string[];
}

export const SAMPLES: Record<string, () => Promise<Base>> = {
  async routes() {
    const response = await fetchData('routes.json');
    const { airports, coords, flights }: { airports: string[]; coords: number[][]; flights: number[] } =
      await response.json();
    const data = coo({ shape: [airports.length, airports.length], coords, values: flights, dtype: 'int32' });
    return { name: 'Flights in 2008 from row to column, busiest airports first', data, labels: airports };
  },
};

export async function openBase(file: File): Promise<Base> {
  const { name, data } = await readTensor(file);
  const shape = data.ndim < 2 ? [1, data.size] : data.shape;
  if (data.kind === 'dense') return { name, data: data.reshape(shape).toSparse() };
  return { name, data: data.ndim < 2 ? data.reshape(shape).clone() : data };
}
