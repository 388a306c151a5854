//! What may stand where a tensor is expected, and the dtype that it takes there.

use super::Tensor;
use crate::condition::{Condition, End, PairTest};
use crate::cpu::Matcher;
use crate::dtype::DType;
use crate::error::Result;
use crate::scalar::Scalar;

#[derive(Clone)]
pub enum Operand<T = Tensor> {
    Scalar(Scalar),
    /// A plain JavaScript array. Like a scalar, it cannot tell `2` from `2.0`.
    Literal(Tensor),
    Tensor(T),
}

impl<T> Operand<T> {
    /// The operand of a condition that takes none.
    pub const UNUSED: Operand<T> = Operand::Scalar(Scalar::Bool(false));
}

impl Operand {
    /// The dtype, unless it is a scalar, which takes that of the other side.
    pub fn dtype(&self) -> Option<DType> {
        self.tensor().map(|tensor| tensor.dtype)
    }

    pub fn tensor(&self) -> Option<&Tensor> {
        match self {
            Operand::Scalar(_) => None,
            Operand::Literal(tensor) | Operand::Tensor(tensor) => Some(tensor),
        }
    }

    /// A tensor as it is, and a scalar as a 0-d tensor of `dtype`, or with no `dtype`, of its own.
    pub fn to_tensor(&self, dtype: Option<DType>) -> Result<Tensor> {
        match self {
            Operand::Scalar(scalar) => Tensor::full(&[], *scalar, dtype.unwrap_or(scalar.dtype())),
            Operand::Literal(tensor) | Operand::Tensor(tensor) => Ok(tensor.clone()),
        }
    }

    /// The values that a write to a tensor of `dtype` stores. They may share the operand's buffer.
    pub fn written_as(&self, dtype: DType) -> Result<Tensor> {
        match self {
            Operand::Scalar(scalar) => Tensor::full(&[], *scalar, dtype),
            Operand::Literal(literal) => literal.held_by(dtype),
            Operand::Tensor(tensor) => {
                tensor.dtype.check_same_kind(dtype)?;
                tensor.converted(dtype)
            }
        }
    }
}

impl Tensor {
    /// Converts the elements as if each were a scalar: floats round, and other dtypes must hold them exactly.
    pub fn held_by(&self, dtype: DType) -> Result<Tensor> {
        let converted = self.converted(dtype)?;
        if dtype != self.dtype && !dtype.is_float() {
            let test = PairTest::new(self.dtype, Condition::Ne, dtype, 0.0);
            let changed =
                Matcher::pair(self.reader(self.dtype)?, test, converted.reader(test.dtypes.1)?)?.find(End::First);
            // Just past the top of a 64-bit integer, the saturated value rounds back to the float that it came from.
            let past_top = Scalar::Number((dtype.integer_range().1 + 1) as f64);
            let too_large = self.scalar_matcher(Condition::Ge, past_top, 0.0)?.find(End::First);
            if let Some(index) = changed.or(too_large) {
                bail!(
                    DType,
                    "{dtype} cannot hold {}; to truncate or wrap, convert a tensor with astype",
                    self.at(index)
                );
            }
        }
        Ok(converted)
    }
}
