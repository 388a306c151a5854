import type { BinaryCondition, Condition, ConditionOptions } from 'ndsift';

export type ConditionName = Extract<Condition, string>;

/** The arguments of `match`. */
export type Test = [condition: BinaryCondition, operand: number, options?: ConditionOptions];

/** What each condition says of an element x and an operand y, in the order of the buttons. */
export const FORMULAS: Record<ConditionName, string> = {
  gt: 'x > y',
  ge: 'x ≥ y',
  lt: 'x < y',
  le: 'x ≤ y',
  absGt: '|x| > y',
  absGe: '|x| ≥ y',
  absLt: '|x| < y',
  absLe: '|x| ≤ y',
  eq: 'x = y',
  ne: 'x ≠ y',
  epsEq: '|x − y| ≤ eps',
  epsNe: '|x − y| > eps',
  isNaN: 'x is NaN',
  isInf: 'x is infinite',
  isFinite: 'x is finite',
  notFinite: 'x is NaN or infinite',
};

export const takesOperand = (condition: ConditionName): boolean => /\by\b/.test(FORMULAS[condition]);
export const takesEps = (condition: ConditionName): boolean => condition.startsWith('eps');
export const isAbsolute = (condition: ConditionName): boolean => condition.startsWith('abs');

export function testOf(condition: ConditionName, operand: number, eps: number): Test {
  const rest = takesEps(condition) ? [operand, { eps }] : [operand];
  return (takesOperand(condition) ? [condition, ...rest] : [condition]) as Test;
}

/** A test as it would be written in JavaScript. */
export function sourceOf([condition, operand, options]: Test): string {
  const parts = [`'${condition}'`, operand, options && `{ eps: ${options.eps} }`];
  return `[${parts.filter((part) => part !== undefined).join(', ')}]`;
}
