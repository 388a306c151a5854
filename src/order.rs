//! The order key: an unsigned integer of the dtype's width that sorts as the values do.
//! All NaNs share the greatest key, and `-0` has the key of `0`.

use crate::dtype::{DType, Kind};

#[inline(always)]
fn sign_bit(dtype: DType) -> u64 {
    1 << (8 * dtype.width() - 1)
}

/// The greatest key of the dtype's width, which for a float is the key of NaN.
#[inline(always)]
pub fn last_key(dtype: DType) -> u64 {
    sign_bit(dtype) | (sign_bit(dtype) - 1)
}

#[inline(always)]
pub fn is_nan(dtype: DType, raw: u64) -> bool {
    match dtype {
        DType::Float32 => f32::from_bits(raw as u32).is_nan(),
        DType::Float64 => f64::from_bits(raw).is_nan(),
        _ => false,
    }
}

#[inline(always)]
pub fn key(dtype: DType, raw: u64) -> u64 {
    let sign = sign_bit(dtype);
    match dtype.kind() {
        Kind::Bool | Kind::Unsigned => raw,
        Kind::Signed => raw ^ sign,
        Kind::Float if is_nan(dtype, raw) => last_key(dtype),
        Kind::Float if raw & sign == 0 => sign + raw,
        Kind::Float => sign - (raw ^ sign),
    }
}

/// The raw bits of a value with this key. Keys are consecutive, so `key + 1` is the next value up.
#[inline(always)]
pub fn from_key(dtype: DType, key: u64) -> u64 {
    let sign = sign_bit(dtype);
    match dtype.kind() {
        Kind::Bool | Kind::Unsigned => key,
        Kind::Float if key < sign => (sign - key) | sign,
        Kind::Signed | Kind::Float => key ^ sign,
    }
}

/// The keys of the least and the greatest value that is not NaN.
pub fn key_range(dtype: DType) -> (u64, u64) {
    let around_zero = |infinity: u64| (sign_bit(dtype) - infinity, sign_bit(dtype) + infinity);
    match dtype {
        DType::Bool => (0, 1),
        DType::Float32 => around_zero(f32::INFINITY.to_bits().into()),
        DType::Float64 => around_zero(f64::INFINITY.to_bits()),
        _ => (0, last_key(dtype)),
    }
}
