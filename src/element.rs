//! The Rust number behind each dtype, and the macros that pick it at run time.

use crate::dtype::{DType, Kind};
use bytemuck::Pod;

/// A number that kernels work on, and so one lane of a vector.
pub trait Element: Pod + PartialOrd + Default + std::fmt::Debug {
    const DTYPE: DType;
    const FLOAT: bool = Self::DTYPE.is_float();
    const WIDTH: usize = size_of::<Self>();
    /// How many fit in a 128-bit vector.
    const LANES: usize = 16 / Self::WIDTH;
    /// The least and greatest values: infinities for floats.
    const LOWEST: Self;
    const HIGHEST: Self;
    /// The unsigned integer of the same width.
    type Bits: Element;

    fn from_f64(value: f64) -> Self;
    fn from_i64(value: i64) -> Self;
    fn from_u64(value: u64) -> Self;
    fn to_f64(self) -> f64;
    /// An integer's value, sign-extended.
    fn to_u64(self) -> u64;

    /// `astype`: floats truncate and saturate, with NaN as 0, and integers wrap.
    #[inline(always)]
    fn cast<U: Element>(self) -> U {
        match Self::DTYPE.kind() {
            Kind::Float => U::from_f64(self.to_f64()),
            Kind::Signed => U::from_i64(self.to_u64() as i64),
            _ => U::from_u64(self.to_u64()),
        }
    }

    /// The stored bits, zero-extended. Code that is not generic passes values around in this form.
    #[inline(always)]
    fn raw(self) -> u64 {
        bytemuck::cast::<Self, Self::Bits>(self).to_u64()
    }

    #[inline(always)]
    fn from_raw(raw: u64) -> Self {
        bytemuck::cast(Self::Bits::from_u64(raw))
    }

    /// Addition as NumPy has it: integers wrap.
    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        match Self::FLOAT {
            true => Self::from_f64(self.to_f64() + other.to_f64()),
            false => Self::from_u64(self.to_u64().wrapping_add(other.to_u64())),
        }
    }

    #[inline(always)]
    fn times(self, other: Self) -> Self {
        match Self::FLOAT {
            true => Self::from_f64(self.to_f64() * other.to_f64()),
            false => Self::from_u64(self.to_u64().wrapping_mul(other.to_u64())),
        }
    }

    #[inline(always)]
    fn is_nan(self) -> bool {
        Self::FLOAT && self.partial_cmp(&self).is_none()
    }
}

macro_rules! elements {
    ($($number:ident $dtype:ident $bits:ident $lowest:ident $highest:ident,)+) => {$(
        impl Element for $number {
            const DTYPE: DType = DType::$dtype;
            const LOWEST: Self = $number::$lowest;
            const HIGHEST: Self = $number::$highest;
            type Bits = $bits;

            #[inline(always)]
            fn from_f64(value: f64) -> Self { value as Self }
            #[inline(always)]
            fn from_i64(value: i64) -> Self { value as Self }
            #[inline(always)]
            fn from_u64(value: u64) -> Self { value as Self }
            #[inline(always)]
            fn to_f64(self) -> f64 { self as f64 }
            #[inline(always)]
            fn to_u64(self) -> u64 { self as u64 }
        }
    )+};
}

elements! {
    i8 Int8 u8 MIN MAX,
    u8 Uint8 u8 MIN MAX,
    i16 Int16 u16 MIN MAX,
    u16 Uint16 u16 MIN MAX,
    i32 Int32 u32 MIN MAX,
    u32 Uint32 u32 MIN MAX,
    i64 Int64 u64 MIN MAX,
    u64 Uint64 u64 MIN MAX,
    f32 Float32 u32 NEG_INFINITY INFINITY,
    f64 Float64 u64 NEG_INFINITY INFINITY,
}

/// Evaluates `$body` with `$T` standing for `$number`.
macro_rules! with_type {
    ($T:ident = $number:ty, $body:expr) => {{
        type $T = $number;
        $body
    }};
}

/// `with_element!(dtype, T => …)` evaluates its body with `T` as the dtype's number; `u8` for bool.
/// The body is compiled ten times, so keep it to the choice of a kernel.
macro_rules! with_element {
    ($dtype:expr, $T:ident => $body:expr) => {
        match $dtype {
            $crate::dtype::DType::Int8 => with_type!($T = i8, $body),
            $crate::dtype::DType::Bool | $crate::dtype::DType::Uint8 => with_type!($T = u8, $body),
            $crate::dtype::DType::Int16 => with_type!($T = i16, $body),
            $crate::dtype::DType::Uint16 => with_type!($T = u16, $body),
            $crate::dtype::DType::Int32 => with_type!($T = i32, $body),
            $crate::dtype::DType::Uint32 => with_type!($T = u32, $body),
            $crate::dtype::DType::Int64 => with_type!($T = i64, $body),
            $crate::dtype::DType::Uint64 => with_type!($T = u64, $body),
            $crate::dtype::DType::Float32 => with_type!($T = f32, $body),
            $crate::dtype::DType::Float64 => with_type!($T = f64, $body),
        }
    };
}

/// As [`with_element`], with `T` as the unsigned integer of a width in bytes: for work that only moves values.
macro_rules! with_width {
    ($width:expr, $T:ident => $body:expr) => {
        match $width {
            1 => with_type!($T = u8, $body),
            2 => with_type!($T = u16, $body),
            4 => with_type!($T = u32, $body),
            _ => with_type!($T = u64, $body),
        }
    };
}

/// As [`with_element`], for a dtype that is known to be a float.
macro_rules! with_float {
    ($dtype:expr, $T:ident => $body:expr) => {
        match $dtype {
            $crate::dtype::DType::Float32 => with_type!($T = f32, $body),
            _ => with_type!($T = f64, $body),
        }
    };
}

/// As [`with_element`], with an integer as the unsigned one of its width: for arithmetic that wraps.
macro_rules! with_wrapping {
    ($dtype:expr, $T:ident => $body:expr) => {
        match $dtype.is_float() {
            true => with_float!($dtype, $T => $body),
            false => with_width!($dtype.width(), $T => $body),
        }
    };
}

/// The raw bits of element `index` of a slice of `width`-byte elements.
#[inline]
pub fn raw_at(bytes: &[u8], width: usize, index: usize) -> u64 {
    with_width!(width, T => bytemuck::pod_read_unaligned::<T>(&bytes[index * T::WIDTH..][..T::WIDTH]).raw())
}

#[inline]
pub fn set_raw_at(bytes: &mut [u8], width: usize, index: usize, raw: u64) {
    with_width!(width, T => bytes.as_chunks_mut().0[index] = T::from_raw(raw).to_le_bytes())
}
