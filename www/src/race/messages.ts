// What the worker tells the page.

export const RUNNERS = ['loop', 'wasm', 'webgpu'] as const;
export type Runner = (typeof RUNNERS)[number];

/** A time and an answer, or the reason why there are none. */
export type Outcome = { milliseconds: number; answer: number } | { excuse: string };

export type Message =
  | { type: 'adapter'; name: string; software: boolean }
  | { type: 'running'; job: number; runner: Runner }
  | { type: 'result'; job: number; runner: Runner; outcome: Outcome }
  | { type: 'failed'; reason: string }
  | { type: 'finished' };
