import { NdsiftError } from 'ndsift';
import { byId } from './dom.js';
import { messageOf } from './format.js';

/** An update that lasts longer than this gets a notice. */
export const PATIENCE_MS = 400;

const nextFrame = (): Promise<number> => new Promise(requestAnimationFrame);

/** What every panel has: a place for its error, a busy state, and work that follows its controls. */
export class Panel {
  readonly root: HTMLElement;
  readonly #alert: HTMLElement;
  #tasks = 0;

  constructor(id: string) {
    this.root = byId(id);
    this.#alert = this.root.querySelector('.error') as HTMLElement;
  }

  showError(error: unknown, subject?: string): void {
    const code = error instanceof NdsiftError ? ` (${error.code})` : '';
    this.#alert.textContent = `${subject ? `${subject}: ` : ''}${messageOf(error)}${code}`;
    this.#alert.hidden = false;
  }

  clearError(): void {
    this.#alert.hidden = true;
  }

  /** Runs a slow task under a notice. */
  async whileBusy<T>(notice: string, task: () => Promise<T>): Promise<T> {
    for (const cover of this.root.querySelectorAll('.busy')) cover.textContent = notice;
    this.#setTasks(this.#tasks + 1);
    try {
      // The notice must be on the screen before the task takes the thread.
      await nextFrame();
      await new Promise((resolve) => setTimeout(resolve));
      return await task();
    } finally {
      this.#setTasks(this.#tasks - 1);
    }
  }

  #setTasks(tasks: number): void {
    this.#tasks = tasks;
    this.root.classList.toggle('waiting', tasks > 0);
  }

  async #attempt(update: () => void | Promise<void>): Promise<void> {
    const done = (async () => update())().catch((error) => this.showError(error));
    const timer = setTimeout(
      () => this.#tasks === 0 && this.whileBusy('Waiting for the device…', () => done),
      PATIENCE_MS,
    );
    await done;
    clearTimeout(timer);
  }

  /**
   * Gives a function that asks for `update`. Requests are merged: it runs at most once a frame, never beside itself,
   * and once more after the last request.
   */
  follow(update: () => void | Promise<void>): () => void {
    let wanted = false;
    const run = async (): Promise<void> => {
      this.root.ariaBusy = 'true';
      while (wanted) {
        await nextFrame();
        wanted = false;
        await this.#attempt(update);
      }
      this.root.ariaBusy = 'false';
    };
    return () => {
      wanted = true;
      if (this.root.ariaBusy !== 'true') run();
    };
  }
}
