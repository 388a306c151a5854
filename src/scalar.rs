//! A single JavaScript value, and how it enters and leaves a dtype.

use crate::dtype::{DType, Kind};
use crate::element::Element;
use crate::error::Result;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    Bool(bool),
    Number(f64),
    BigInt(i128),
}

impl Scalar {
    /// The JavaScript value of an element, from its raw bits.
    pub fn from_raw(dtype: DType, raw: u64) -> Scalar {
        match dtype {
            DType::Bool => Scalar::Bool(raw != 0),
            DType::Int64 => Scalar::BigInt((raw as i64).into()),
            DType::Uint64 => Scalar::BigInt(raw.into()),
            _ => Scalar::Number(with_element!(dtype, T => T::from_raw(raw).to_f64())),
        }
    }

    /// The raw bits of this value in `dtype`. Floats round; the other dtypes must hold it exactly.
    pub fn to_raw(self, dtype: DType) -> Result<u64> {
        self.held_by(dtype).ok_or_else(|| error!(DType, "{dtype} cannot hold {self}; convert the tensor with astype"))
    }

    /// As [`Scalar::to_raw`], for callers to whom a value that does not fit is no error.
    pub fn held_by(self, dtype: DType) -> Option<u64> {
        if dtype.kind() == Kind::Float {
            return Some(with_float!(dtype, T => T::from_f64(self.to_f64()).raw()));
        }
        let (least, greatest) = dtype.integer_range();
        let value = self.to_integer().filter(|value| (least..=greatest).contains(value))?;
        Some(integer_raw(dtype, value))
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Scalar::Bool(value) => u8::from(value).into(),
            Scalar::Number(value) => value,
            Scalar::BigInt(value) => value as f64,
        }
    }

    /// The value if it is whole. Numbers past the range of `i128` saturate.
    pub fn to_integer(self) -> Option<i128> {
        match self {
            Scalar::Bool(value) => Some(value.into()),
            Scalar::Number(value) => (value - value.trunc() == 0.0).then_some(value as i128),
            Scalar::BigInt(value) => Some(value),
        }
    }

    /// The dtype of a tensor made from this value alone.
    pub fn dtype(self) -> DType {
        match self {
            Scalar::Bool(_) => DType::Bool,
            Scalar::Number(_) => DType::Float64,
            Scalar::BigInt(_) => DType::Int64,
        }
    }
}

/// The raw bits of an integer, wrapped to the width of `dtype`.
pub fn integer_raw(dtype: DType, value: i128) -> u64 {
    value as u64 & (u64::MAX >> (64 - 8 * dtype.width()))
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Scalar::Bool(value) => write!(f, "{value}"),
            Scalar::Number(value) => f.write_str(&number_text(value)),
            Scalar::BigInt(value) => match (i64::try_from(value), u64::try_from(value)) {
                (Ok(value), _) => write!(f, "{value}n"),
                (_, Ok(value)) => write!(f, "{value}n"),
                _ => write!(f, "a bigint near {}", Scalar::Number(value as f64)),
            },
        }
    }
}

/// JavaScript spells numbers as the user wrote them, and spares the wasm Rust's float printer.
fn number_text(value: f64) -> String {
    #[cfg(target_arch = "wasm32")]
    return js_sys::Number::from(value).to_string_with_radix(10).map(String::from).unwrap_or_default();
    #[cfg(not(target_arch = "wasm32"))]
    value.to_string()
}
