// Digits as small pictures that can be pressed.
import { scope, type Tensor } from 'ndsift';
import { paint } from '../ui/colours.js';
import { element } from '../ui/dom.js';
import { makeTabStop, moveByArrows } from '../ui/keys.js';
import type { Digits } from './classifier.js';

const SIDE = 28;

export function paintDigit(canvas: HTMLCanvasElement, { images }: Digits, id: number): void {
  using image = images.view(id);
  // White, with the ink as its opacity.
  paint(
    canvas,
    Uint32Array.from(image.toTypedArray(), (ink) => 0xffffff | (ink << 24)),
    SIDE,
  );
}

export function listenToTiles(grid: HTMLElement, lookUp: (id: number) => void): void {
  moveByArrows(grid);
  grid.addEventListener('click', (event) => {
    const tile = (event.target as HTMLElement).closest('button');
    if (!tile) return;
    makeTabStop(tile);
    lookUp(Number(tile.value));
  });
}

export function showTiles(grid: HTMLElement, digits: Digits, ids: Tensor<'int32'>, guesses: Map<number, number>): void {
  const labels = scope(() => digits.labels.take(ids).toTypedArray());
  const tiles = Array.from(ids.toTypedArray(), (id, at) => {
    const canvas = element('canvas');
    paintDigit(canvas, digits, id);
    const guess = guesses.get(id);
    const ariaLabel = `Id ${id}: a ${labels[at]}, read as ${guess}`;
    const properties = { type: 'button', value: String(id), ariaLabel, tabIndex: at === 0 ? 0 : -1 } as const;
    const tile = element('button', properties, canvas, element('span', {}, String(id)));
    if (guess !== labels[at]) tile.append(element('b', {}, String(guess)));
    return tile;
  });
  grid.replaceChildren(...tiles);
  grid.scrollTop = 0;
}

export function markTiles(root: HTMLElement, id: number): void {
  for (const tile of root.querySelectorAll<HTMLButtonElement>('.tiles button'))
    tile.ariaCurrent = String(tile.value === String(id));
}
