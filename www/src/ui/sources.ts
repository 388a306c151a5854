// Where a panel's data comes from: one of its samples, or a file that the user opens or drops.
import { read, type SparseTensor, type Tensor } from 'ndsift';
import { check, checkedValue, onChoice } from './dom.js';
import type { Panel } from './panel.js';

export interface Sources<Data> {
  /** By the value of each one's radio button. */
  samples: Record<string, () => Data | Promise<Data>>;
  open(file: File): Promise<Data>;
  show(data: Data): void;
}

export async function fetchData(name: string): Promise<Response> {
  const response = await fetch(`data/${name}`);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${name}`);
  return response;
}

/** The tensor in a file of any format that ndsift reads, and its name. Of an archive, the largest member. */
export async function readTensor(file: File): Promise<{ name: string; data: Tensor | SparseTensor }> {
  const contents = read(await file.arrayBuffer());
  const members: [string, Tensor | SparseTensor][] = contents instanceof Map ? [...contents] : [['', contents]];
  const [member, data] = members.sort(([, a], [, b]) => b.size - a.size)[0] ?? [];
  if (!data?.size) throw new Error('it holds no numbers');
  return { name: member ? `${file.name}: ${member}` : file.name, data };
}

function onFile(root: HTMLElement, listener: (file: File) => void): void {
  const input = root.querySelector('input[type=file]') as HTMLInputElement;
  input.addEventListener('change', () => {
    if (input.files?.length) listener(input.files[0]);
    input.value = '';
  });
  // The whole window takes the drop, since one that missed would replace the page with the file.
  for (const type of ['dragover', 'dragleave', 'drop'] as const) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      root.classList.toggle('dropping', type === 'dragover');
      const [file] = event.dataTransfer.files;
      if (type === 'drop' && file && !root.hidden) listener(file);
    });
  }
}

/** Loads the checked sample, and then whatever the user asks for. A failure leaves the earlier data in place. */
export function connectSources<Data>(panel: Panel, { samples, open, show }: Sources<Data>): void {
  const group = panel.root.querySelector('.samples') as HTMLElement;
  let shownSample: string | undefined;
  let latest: unknown;

  async function load(source: string | File): Promise<void> {
    const isSample = typeof source === 'string';
    latest = source;
    panel.clearError();
    await panel.whileBusy(isSample ? 'Preparing the data…' : `Reading ${source.name}…`, async () => {
      try {
        const data = await (isSample ? samples[source]() : open(source));
        if (source !== latest) return;
        show(data);
        shownSample = isSample ? source : undefined;
      } catch (error) {
        if (source !== latest) return;
        panel.showError(error, `Could not show ${isSample ? 'the sample' : source.name}`);
      }
      check(group, shownSample);
    });
  }

  onChoice(group, load);
  onFile(panel.root, load);
  load(checkedValue(group) ?? Object.keys(samples)[0]);
}
