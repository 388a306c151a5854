// The 16 conditions, and the arguments that each one takes.
import { describe, fail } from './error.js';

/** The conditions that compare each element with an operand, and their ND4J mode numbers. */
export const BINARY_MODES = {
  epsEq: 0,
  epsNe: 1,
  lt: 2,
  gt: 3,
  le: 4,
  ge: 5,
  absLt: 6,
  absGt: 7,
  eq: 10,
  ne: 11,
  absGe: 12,
  absLe: 13,
} as const;

/** The conditions on an element alone. */
export const UNARY_MODES = { isInf: 8, isNaN: 9, isFinite: 14, notFinite: 15 } as const;

/** A condition that takes an operand, by name or by mode number. */
export type BinaryCondition = keyof typeof BINARY_MODES | (typeof BINARY_MODES)[keyof typeof BINARY_MODES];

/** A condition that takes no operand, by name or by mode number. */
export type UnaryCondition = keyof typeof UNARY_MODES | (typeof UNARY_MODES)[keyof typeof UNARY_MODES];

/** A test on each element, by name or by ND4J's mode number. */
export type Condition = BinaryCondition | UnaryCondition;

/** The option of the calls that take a condition. */
export interface ConditionOptions {
  /** The distance up to which `epsEq` holds and `epsNe` does not. Default 1e-5. */
  eps?: number | undefined;
}

/** The operand that goes with a condition: none, where it takes none. */
export type OperandFor<C extends Condition, Operand> = C extends UnaryCondition ? undefined : Operand;

/** What follows a condition: its operand if it takes one, any `Others`, and the options. */
export type AfterCondition<
  C extends Condition,
  Operand,
  Others extends unknown[] = [],
  Options = ConditionOptions,
> = C extends UnaryCondition
  ? [...Others, options?: Options] | [operand: undefined, ...Others, options?: Options]
  : [operand: Operand, ...Others, options?: Options];

const NAMED = Object.entries({ ...BINARY_MODES, ...UNARY_MODES });
const MODES = new Map<unknown, number>([...NAMED, ...NAMED.map(([, mode]) => [mode, mode] as const)]);
const UNARY: readonly number[] = Object.values(UNARY_MODES);

/** @internal */
export function modeOf(call: string, condition: unknown): number {
  const mode = MODES.get(condition);
  if (mode !== undefined) return mode;
  const names = NAMED.map(([name]) => name).join(', ');
  return fail('ARGUMENT', call, `${describe(condition)} is no condition; there are ${names}, or modes 0 to 15`);
}

/** @internal */
export function takesOperand(mode: number): boolean {
  return !UNARY.includes(mode);
}
