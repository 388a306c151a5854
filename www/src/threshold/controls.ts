// The condition and its operand.
import { byId, checkedValue, onChoice, radio, setText } from '../ui/dom.js';
import { type ConditionName, FORMULAS, isAbsolute, type Test, takesEps, takesOperand, testOf } from './conditions.js';
import type { Field } from './field.js';

const SLIDER_STEPS = 200;

export class Controls {
  readonly #conditions = byId('threshold-conditions');
  readonly #slider = byId<HTMLInputElement>('threshold-slider');
  readonly #operand = byId<HTMLInputElement>('threshold-operand');
  readonly #eps = byId<HTMLInputElement>('threshold-eps');
  #field: Field | undefined;

  constructor(changed: () => void) {
    for (const [name, formula] of Object.entries(FORMULAS)) {
      this.#conditions.append(Object.assign(radio('condition', name, name === 'gt', name), { title: formula }));
    }
    const adapt = (): void => {
      this.#adapt();
      changed();
    };
    onChoice(this.#conditions, adapt);
    this.#operand.addEventListener('input', adapt);
    this.#eps.addEventListener('input', changed);
    this.#slider.addEventListener('input', () => {
      this.#operand.value = this.#slider.value;
      changed();
    });
    this.#adapt();
  }

  get #condition(): ConditionName {
    return checkedValue(this.#conditions) as ConditionName;
  }

  /** While a box is empty or half typed, the slider stands in for the operand, and 0 for eps. */
  get test(): Test {
    const operand = (this.#operand.value ? this.#operand : this.#slider).valueAsNumber;
    return testOf(this.#condition, operand, Math.max(this.#eps.valueAsNumber || 0, 0));
  }

  /** Starts from an operand and an eps that suit the data. */
  reset(field: Field): void {
    this.#field = field;
    this.#adapt();
    this.#slider.value = String(field.quantile(0.6));
    this.#operand.value = this.#slider.value;
    this.#eps.value = String(Number((5 * Number(this.#slider.step)).toPrecision(2)));
  }

  #adapt(): void {
    const condition = this.#condition;
    setText({ 'threshold-formula': FORMULAS[condition] });
    byId('threshold-eps-field').hidden = !takesEps(condition);
    for (const input of [this.#slider, this.#operand]) input.disabled = !takesOperand(condition);
    if (!this.#field) return;

    // The slider lies on the histogram's axis. Only a test of |x| on mostly negative data needs to reach further.
    const { lowest, edges, isInteger } = this.#field;
    const last = Math.max(edges[edges.length - 1], isAbsolute(condition) ? -lowest : -Infinity);
    const decade = 10 ** Math.floor(Math.log10(last / SLIDER_STEPS - lowest / SLIDER_STEPS || 1));
    const step = Number((isInteger ? Math.max(decade, 1) : decade).toPrecision(1));
    const min = Number((Math.floor(lowest / step) * step).toPrecision(15));
    Object.assign(this.#slider, { min, max: last + step / 2, step });
    if (this.#operand.value) this.#slider.value = this.#operand.value;
  }
}
