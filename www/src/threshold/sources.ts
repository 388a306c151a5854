import { readNpy, type Tensor, tensor } from 'ndsift';
import { contextOf, element } from '../ui/dom.js';
import { formatValue } from '../ui/format.js';
import { fetchData, readTensor } from '../ui/sources.js';
import { type Field, prepare } from './field.js';
import { ripples, terrain } from './generated.js';

export const SAMPLES: Record<string, () => Field | Promise<Field>> = {
  async rainfall() {
    const bytes = await (await fetchData('rainfall.npy')).arrayBuffer();
    return prepare('Rainfall of the world in 2016, in mm', readNpy(bytes));
  },
  terrain: () => prepare('A generated 12-megapixel landscape', tensor(terrain())),
  ripples: () => prepare('Generated ripples; NaN and infinities are pink', tensor(ripples())),
};

/** Sorting more than this would hold the page up for too long. */
const MOST_ELEMENTS = 64e6;

function checkSize(size: number): void {
  if (size <= MOST_ELEMENTS) return;
  throw new Error(`it has ${formatValue(size)} elements, and this panel takes up to ${formatValue(MOST_ELEMENTS)}`);
}

/** The brightness of each pixel. */
async function readImage(file: File): Promise<Tensor<'uint8'>> {
  const bitmap = await createImageBitmap(file).catch(() => {
    throw new Error('this browser cannot decode it as an image');
  });
  const { width, height } = bitmap;
  checkSize(width * height);
  const context = contextOf(element('canvas', { width, height }));
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  const rgba = context.getImageData(0, 0, width, height).data;
  const luma = new Uint8Array(width * height);
  for (let at = 0; at < luma.length; at++)
    luma[at] = (54 * rgba[4 * at] + 183 * rgba[4 * at + 1] + 19 * rgba[4 * at + 2]) >> 8;
  return tensor(luma, { shape: [height, width] });
}

export async function openField(file: File): Promise<Field> {
  if (file.type.startsWith('image/')) return prepare(file.name, await readImage(file));
  const { name, data } = await readTensor(file);
  checkSize(data.size);
  const dense = data.kind === 'sparse' ? data.toDense() : data;
  return prepare(name, dense.dtype === 'bool' ? dense.astype('uint8') : dense);
}
