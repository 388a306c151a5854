//! A condition between two tensors, with the dtypes in which it is worked out.

use super::{Condition, RangeTest, Tolerance};
use crate::dtype::DType;
use crate::scalar::Scalar;

#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// One of the six comparisons.
    Compare(Condition),
    /// `|x - y|`, which has the dtype of a magnitude, must pass this test.
    Distance(RangeTest),
    Close(Tolerance),
}

#[derive(Clone, Copy, Debug)]
pub struct PairTest {
    /// Whether `x` becomes `|x|`, of dtype [`DType::magnitude`], before anything else.
    pub magnitude: bool,
    /// What `x` and `y` are converted to. They differ only as int64 and uint64, which no dtype holds both of.
    pub dtypes: (DType, DType),
    pub relation: Relation,
}

impl PairTest {
    /// For a condition that takes an operand.
    pub fn new(x: DType, condition: Condition, y: DType, eps: f64) -> PairTest {
        let magnitude = condition.on_magnitude().is_some();
        let x = if magnitude { x.magnitude() } else { x };
        let common = x.promote(y).unpacked();
        let wide = |dtype: DType| if dtype == DType::Uint64 { dtype } else { DType::Int64 };
        let dtypes =
            if common.is_float() && x.is_integer() && y.is_integer() { (wide(x), wide(y)) } else { (common, common) };
        let relation = match condition.on_distance() {
            Some(bound) => Relation::Distance(RangeTest::new(dtypes.0.magnitude(), bound, Scalar::Number(eps), 0.0)),
            None => Relation::Compare(condition.on_magnitude().unwrap_or(condition)),
        };
        PairTest { magnitude, dtypes, relation }
    }

    /// As in NumPy, a `y` that is no float counts as float64.
    pub fn close(x: DType, y: DType, tolerance: Tolerance) -> PairTest {
        let common = x.promote(if y.is_float() { y } else { DType::Float64 });
        PairTest { magnitude: false, dtypes: (common, common), relation: Relation::Close(tolerance) }
    }
}
