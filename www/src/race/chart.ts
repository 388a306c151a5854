import { DEVICE_NAMES } from '../adapter.js';
import { type Bar, showBars } from '../ui/bars.js';
import { byId, element } from '../ui/dom.js';
import { formatRoughly, formatValue } from '../ui/format.js';
import { JOBS } from './jobs.js';
import { type Outcome, RUNNERS, type Runner } from './messages.js';

export const RUNNER_NAMES = { loop: 'Plain loop', ...DEVICE_NAMES };

function against(loop: number, own: number): string {
  const [ratio, word] = own <= loop ? [loop / own, 'faster'] : [own / loop, 'slower'];
  return `${ratio.toFixed(ratio < 10 ? 1 : 0)}× ${word}`;
}

/** A card of bars for each job. */
export class Chart {
  /** A software adapter's time must not pass for a GPU's. */
  isSoftware = false;
  readonly #cards = JOBS.map(() => ({
    outcomes: {} as Partial<Record<Runner, Outcome>>,
    bars: element('div', { className: 'bars' }),
    verdict: element('p', { className: 'outcome' }),
  }));

  constructor() {
    const cards = JOBS.map(({ title, code }, job) => {
      const heading = element('h3', {}, title, ' ', element('code', {}, code));
      this.#draw(job);
      return element('div', { className: 'card' }, heading, this.#cards[job].bars, this.#cards[job].verdict);
    });
    byId('race-chart').replaceChildren(...cards);
  }

  add(job: number, runner: Runner, outcome: Outcome): void {
    this.#cards[job].outcomes[runner] = outcome;
    this.#draw(job);
  }

  #draw(job: number): void {
    const { outcomes, bars, verdict } = this.#cards[job];
    const loop = outcomes.loop && 'answer' in outcomes.loop ? outcomes.loop : undefined;
    const barOf = (kind: Runner): Bar => {
      const outcome = outcomes[kind];
      const label = kind === 'webgpu' && this.isSoftware ? 'WebGPU in software' : RUNNER_NAMES[kind];
      if (!outcome || 'excuse' in outcome) return { kind, label, figure: '–', remark: outcome?.excuse ?? '' };
      const size = outcome.milliseconds;
      const remark = loop && kind !== 'loop' ? against(loop.milliseconds, size) : '';
      return { kind, label, size, figure: `${formatRoughly(size)} ms`, remark };
    };
    showBars(bars, RUNNERS.map(barOf));

    const answers = Object.values(outcomes).flatMap((outcome) => ('answer' in outcome ? [outcome.answer] : []));
    const agree = new Set(answers).size <= 1;
    verdict.classList.toggle('refused', !agree);
    if (!agree) verdict.textContent = `The answers differ: ${answers.join(', ')}.`;
    else if (answers.length < 2) verdict.textContent = 'No answers to compare yet.';
    else
      verdict.textContent = `${JOBS[job].gives}: ${formatValue(answers[0])}. ${answers.length === 2 ? 'Both' : 'All three'} agree.`;
  }
}
