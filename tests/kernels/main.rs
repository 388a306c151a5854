//! The SIMD kernels against naive versions, at every length around their vector and word sizes.
//! Natively this tests the portable vector; under wasm-bindgen-test, simd128 in a browser.

mod arithmetic;
mod extremes;
mod masks;
mod ranking;
mod samples;
mod selection;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
