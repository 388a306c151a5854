//! The only exports to JavaScript.
//!
//! Every call has one shape. `ts/runtime/call.ts` writes its arguments into a frame in wasm memory as [`Value`]s;
//! the export reads them with [`Args`], which checks their types, and answers with one more value or with an error.

/// `exports! { fn name(args) { … } }` exports each body, which reads [`Args`] and ends in anything `Into<Value>`.
macro_rules! exports {
    ($(fn $name:ident($args:ident) $body:block)+) => {$(
        #[wasm_bindgen::prelude::wasm_bindgen]
        pub fn $name() -> usize {
            $crate::bindings::frame::run(|$args| {
                let reply = $body;
                Ok(reply.into())
            })
        }
    )+};
}

/// `on_receiver!(args, [Dense, Sparse], tensor => …)` reads the next argument, and evaluates the body for whichever
/// of those kinds of tensor it is. The kinds name their methods alike, so one body serves them all.
macro_rules! on_receiver {
    ($args:ident, [$($kind:ident),+], $tensor:ident => $body:expr) => {
        match $args.value()? {
            $($crate::bindings::Value::$kind($tensor) => $crate::bindings::Value::from($body),)+
            other => return Err(other.mismatch("the receiver", "a tensor that has this call")),
        }
    };
}

mod args;
mod arithmetic;
mod batch;
mod dense;
mod device;
mod files;
mod finding;
mod frame;
mod ranking;
mod residents;
mod sparse;
mod value;

pub use args::{Args, FromValue};
pub use value::Value;
