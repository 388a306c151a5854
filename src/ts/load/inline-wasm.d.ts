/** The wasm module as text. The build supplies it. */
declare const inlineWasm: string;
export default inlineWasm;
