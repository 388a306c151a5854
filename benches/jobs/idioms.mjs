// The fastest ways that we found to use the rival libraries.
import { prepared } from '../contest.mjs';

/**
 * jax-js compiles the function whole, and calls it with references to the inputs.
 * @param {(jax: any, ...arrays: any[]) => unknown} body gets the inputs in the job's order
 */
export function jitted(body) {
  return prepared((arrays, jax) => {
    const inputs = Object.values(arrays);
    const compiled = jax.jit((/** @type {any[]} */ ...traced) => body(jax, ...traced));
    return () => compiled(...inputs.map((input) => input.ref));
  });
}

/**
 * numpy-ts compares with a full array several times as fast as with a scalar, so it gets one, made beforehand.
 * @param {number} threshold
 * @param {(mask: any, x: any, np: any) => unknown} [use] what to do with the mask of `x > threshold`
 */
export function numpyTsAbove(threshold, use) {
  return prepared(({ x }, np, temp) => {
    const thresholds = np.full(x.shape, threshold, 'float32');
    return () => (use ? use(temp(x.greater(thresholds)), x, np) : x.greater(thresholds));
  });
}
