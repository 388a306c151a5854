//! Every condition against a scalar is one test: is the element inside a range of its own dtype?

use super::{Condition, Tolerance};
use crate::dtype::DType;
use crate::element::Element;
use crate::order;
use crate::scalar::Scalar;

/// True for an element whose order key is in `low..=high`, or with `outside`, is not. The range is never empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RangeTest {
    pub dtype: DType,
    pub low: u64,
    pub high: u64,
    pub outside: bool,
    /// The answer for NaN, whatever the range.
    pub nan: bool,
}

impl RangeTest {
    /// A condition that takes no operand ignores `operand`.
    pub fn new(dtype: DType, condition: Condition, operand: Scalar, eps: f64) -> RangeTest {
        let line = Line::of(dtype);
        let Some((floor, ceiling)) = line.around(if condition.takes_operand() { operand } else { Scalar::Bool(false) })
        else {
            let test = line.inside(1, 0);
            return if condition == Condition::Ne { test.negated() } else { test };
        };
        let finite =
            || line.inside(line.least + i128::from(dtype.is_float()), line.greatest - i128::from(dtype.is_float()));
        let magnitude_up_to = |limit: i128| line.inside(2 * line.zero - limit, limit);
        match condition {
            Condition::Lt => line.inside(line.least, ceiling - 1),
            Condition::Le => line.inside(line.least, floor),
            Condition::Gt => line.inside(floor + 1, line.greatest),
            Condition::Ge => line.inside(ceiling, line.greatest),
            Condition::Eq => line.inside(ceiling, floor),
            Condition::Ne => line.inside(ceiling, floor).negated(),
            Condition::AbsLt => magnitude_up_to(ceiling - 1),
            Condition::AbsLe => magnitude_up_to(floor),
            Condition::AbsGt => magnitude_up_to(floor).other_numbers(),
            Condition::AbsGe => magnitude_up_to(ceiling - 1).other_numbers(),
            Condition::IsFinite => finite(),
            Condition::NotFinite => finite().negated(),
            Condition::IsInf => finite().other_numbers(),
            Condition::IsNaN => line.inside(line.least, line.greatest).negated(),
            // The distance between equal infinities is NaN, which is neither near nor far.
            Condition::EpsEq if dtype.is_float() && (floor == line.least || floor == line.greatest) => {
                if line.rounded(eps).is_infinite() {
                    line.inside(floor, floor).other_numbers()
                } else {
                    line.inside(1, 0)
                }
            }
            Condition::EpsEq => line.near(operand, eps),
            Condition::EpsNe => line.near(operand, eps).other_numbers(),
        }
    }

    pub fn non_zero(dtype: DType) -> RangeTest {
        RangeTest::new(dtype, Condition::Ne, Scalar::Bool(false), 0.0)
    }

    pub fn between(dtype: DType, low: Scalar, high: Scalar) -> RangeTest {
        let line = Line::of(dtype);
        match (line.around(low), line.around(high)) {
            (Some((_, low)), Some((high, _))) => line.inside(low, high),
            _ => line.inside(1, 0),
        }
    }

    pub fn close_to(dtype: DType, operand: Scalar, tolerance: Tolerance) -> RangeTest {
        let line = Line::of(dtype);
        let eps = tolerance.absolute + tolerance.relative * operand.to_f64().abs();
        if line.rounded(operand.to_f64()).is_finite() && !eps.is_nan() {
            line.near(operand, eps)
        } else {
            RangeTest::new(dtype, Condition::Eq, operand, 0.0)
        }
    }

    pub fn negated(self) -> RangeTest {
        RangeTest { outside: !self.outside, nan: !self.nan, ..self }
    }

    /// The opposite answer for every element but NaN.
    fn other_numbers(self) -> RangeTest {
        RangeTest { outside: !self.outside, ..self }
    }

    /// The answer for one element, from its raw bits.
    pub fn passes(&self, raw: u64) -> bool {
        if order::is_nan(self.dtype, raw) {
            return self.nan;
        }
        (self.low..=self.high).contains(&order::key(self.dtype, raw)) != self.outside
    }
}

/// A dtype's order keys, as integers that may run past both ends.
struct Line {
    dtype: DType,
    least: i128,
    zero: i128,
    greatest: i128,
}

/// Further from zero than any element, and safe to add to.
const FAR: f64 = (1u128 << 100) as f64;

fn whole(value: f64) -> i128 {
    // The conversion to i128 is a library call, which the usual operand can skip.
    if value.abs() < 1e18 { (value as i64).into() } else { value.clamp(-FAR, FAR) as i128 }
}

impl Line {
    fn of(dtype: DType) -> Line {
        let (least, greatest) = order::key_range(dtype);
        Line { dtype, least: least.into(), zero: order::key(dtype, 0).into(), greatest: greatest.into() }
    }

    fn rounded(&self, value: f64) -> f64 {
        if self.dtype == DType::Float32 { (value as f32).into() } else { value }
    }

    fn float_key(&self, value: f64) -> i128 {
        order::key(self.dtype, with_float!(self.dtype, T => T::from_f64(value).raw())).into()
    }

    /// The keys at or just below and at or just above a scalar; `None` for NaN.
    fn around(&self, operand: Scalar) -> Option<(i128, i128)> {
        if let (Scalar::BigInt(value), false) = (operand, self.dtype.is_float()) {
            return Some((self.zero + value, self.zero + value));
        }
        let value = operand.to_f64();
        if value.is_nan() {
            None
        } else if self.dtype.is_float() {
            let key = self.float_key(value);
            Some((key, key))
        } else {
            Some((self.zero + whole(value.floor()), self.zero + whole(value.ceil())))
        }
    }

    fn inside(&self, low: i128, high: i128) -> RangeTest {
        let (low, high) = (low.max(self.least), high.min(self.greatest));
        let empty = low > high;
        let (low, high) = if empty { (self.least, self.greatest) } else { (low, high) };
        RangeTest { dtype: self.dtype, low: low as u64, high: high as u64, outside: empty, nan: false }
    }

    /// The elements no further than `eps` from `operand`, which is not NaN.
    fn near(&self, operand: Scalar, eps: f64) -> RangeTest {
        let value = operand.to_f64();
        if self.dtype.is_float() {
            let centre = self.float_key(value);
            let reach = |end: i128| self.furthest_within(centre, end, self.rounded(value), self.rounded(eps));
            return self.inside(reach(self.least), reach(self.greatest));
        }
        let (base, rest) = match operand {
            _ if eps.is_infinite() => (0, 0.0),
            Scalar::BigInt(value) => (value, 0.0),
            _ if value.abs() < FAR => (whole(value.trunc()), value - value.trunc()),
            _ => (0, value),
        };
        self.inside(self.zero + base + whole((rest - eps).ceil()), self.zero + base + whole((rest + eps).floor()))
    }

    /// A rounded distance never shrinks on the way out from `value`, so bisection finds the last key within `eps`.
    fn furthest_within(&self, centre: i128, end: i128, value: f64, eps: f64) -> i128 {
        let too_far = |key: i128| {
            let raw = order::from_key(self.dtype, key as u64);
            with_float!(self.dtype, T => (T::from_raw(raw) - T::from_f64(value)).abs().to_f64()) > eps
        };
        if !too_far(end) {
            return end;
        }
        let (mut near, mut far) = (centre, end);
        while (far - near).abs() > 1 {
            let middle = (near + far) >> 1;
            if too_far(middle) { far = middle } else { near = middle }
        }
        near
    }
}
