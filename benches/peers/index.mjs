// The rival libraries, each on its wasm back end.

/** @import { Library } from '../libraries.mjs' */

/**
 * The peers are installed for the benchmark alone, so the type checker must not look for them.
 * @param {string} name
 */
const importPeer = (name) => import(name);

/** @type {Record<string, () => Promise<Library>>} */
export const PEERS = {
  async 'numpy-ts'() {
    const np = await importPeer('numpy-ts');
    // Past its default heap of 256 MiB it falls back to slower JS arrays.
    np.configureWasm({ maxMemory: 2 ** 30 });
    return {
      module: np,
      array({ data, dtype, shape }) {
        const array = np.zeros(shape, dtype);
        array.data.set(data);
        return array;
      },
      read: (result) => result.shape && [result.data],
    };
  },

  async 'jax-js'() {
    const jax = await importPeer('@jax-js/jax');
    await jax.init('wasm');
    jax.defaultDevice('wasm');
    return {
      module: jax,
      // It has no 8-bit dtype, and keeps bool in 32 bits.
      array: ({ data, dtype, shape }) =>
        jax.numpy.array(data instanceof Uint8Array ? Int32Array.from(data) : data, {
          shape,
          dtype: dtype === 'uint8' ? 'int32' : dtype,
        }),
      force: jax.blockUntilReady,
      read: (result) => result.shape && [result.ref.dataSync()],
    };
  },

  async tfjs() {
    const tf = await importPeer('@tensorflow/tfjs-core');
    await importPeer('@tensorflow/tfjs-backend-wasm');
    tf.enableProdMode();
    await tf.setBackend('wasm');
    return {
      module: tf,
      array: ({ data, dtype, shape }) =>
        dtype === 'uint8' ? tf.tensor(Int32Array.from(data), shape) : tf.tensor(data, shape, dtype),
      read: (result) => result.shape && [result.dataSync()],
    };
  },

  async mathjs() {
    const math = await importPeer('mathjs');
    return {
      module: math,
      array: ({ data }) => data,
      read(result) {
        if (!result.isMatrix) return undefined;
        if (result.storage() === 'dense') return [result.toArray().flat()];
        const { index, ptr, values } = math.transpose(result).toJSON();
        const rows = new Int32Array(index.length);
        for (let row = 0; row + 1 < ptr.length; row++) rows.fill(row, ptr[row], ptr[row + 1]);
        return [rows, index, values];
      },
    };
  },
};
