// How a JS library takes its inputs, finishes its work, gives its answer and frees it.
import * as ndsift from 'ndsift';

/** @import { Input } from './data.mjs' */

/**
 * @typedef {object} Library
 * @property {any} module what a job gets as its second argument
 * @property {(input: Input) => any} array
 * @property {(result: any) => ArrayLike<number>[] | undefined} read the answer's arrays, if the result is the library's
 * @property {(result: any) => Promise<unknown>} [force] for a library that puts work off
 */

/** @type {Library} */
export const plainArrays = { module: undefined, array: ({ data }) => data, read: () => undefined };

/** @type {Library} */
export const ours = {
  module: ndsift,
  array: (input) => ndsift.tensor(input),
  read(result) {
    if (result.kind === 'sparse') return [...result.coords(), result.values()].map((part) => part.toTypedArray());
    return result.kind && [result.toTypedArray()];
  },
};
