//! The other side of a sparse call, which may be a scalar, a dense tensor or a sparse one.

use super::{Entries, SparseTensor};
use crate::dense::{Operand, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::operation::Join;

/// A tensor of either kind, as an operand or a result.
#[derive(Clone)]
pub enum HostTensor {
    Dense(Tensor),
    Sparse(SparseTensor),
}

impl HostTensor {
    pub fn shape(&self) -> &[usize] {
        match self {
            HostTensor::Dense(tensor) => tensor.shape(),
            HostTensor::Sparse(tensor) => tensor.shape(),
        }
    }

    pub fn dtype(&self) -> DType {
        match self {
            HostTensor::Dense(tensor) => tensor.dtype,
            HostTensor::Sparse(tensor) => tensor.dtype,
        }
    }

    pub fn to_dense(&self) -> Result<Tensor> {
        match self {
            HostTensor::Dense(tensor) => Ok(tensor.clone()),
            HostTensor::Sparse(tensor) => tensor.to_dense(),
        }
    }

    /// `concat` and `stack`, which give a sparse tensor if any part is one.
    pub fn join(join: Join, parts: &[HostTensor], axis: i64) -> Result<HostTensor> {
        let mut dense = crate::buffer::with_capacity(parts.len())?;
        for part in parts {
            match part {
                HostTensor::Dense(part) => dense.push(part.clone()),
                HostTensor::Sparse(first) => return first.join(join, parts, axis).map(HostTensor::Sparse),
            }
        }
        Tensor::join(join, &dense, axis).map(HostTensor::Dense)
    }

    /// As a mask: the entries of a bool tensor.
    pub fn truth(&self) -> Result<Entries> {
        match self {
            HostTensor::Dense(tensor) => Entries::from_dense(&tensor.truth()?, 0),
            HostTensor::Sparse(tensor) => tensor.entries()?.mapped(&Tensor::truth),
        }
    }
}

impl Operand<HostTensor> {
    pub fn as_sparse(&self) -> Option<&SparseTensor> {
        if let Operand::Tensor(HostTensor::Sparse(tensor)) = self { Some(tensor) } else { None }
    }

    pub fn is_dense(&self) -> bool {
        !self.is_scalar() && self.as_sparse().is_none()
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Operand::Scalar(_))
    }

    pub fn shape(&self) -> &[usize] {
        match self {
            Operand::Scalar(_) => &[],
            Operand::Literal(tensor) => tensor.shape(),
            Operand::Tensor(tensor) => tensor.shape(),
        }
    }

    pub fn to_dense(&self) -> Result<Operand> {
        Ok(match self {
            Operand::Scalar(scalar) => Operand::Scalar(*scalar),
            Operand::Literal(tensor) => Operand::Literal(tensor.clone()),
            Operand::Tensor(tensor) => Operand::Tensor(tensor.to_dense()?),
        })
    }

    /// What a dense call takes in its place beside the values of `cells`, to whose shape it broadcasts.
    pub fn at(&self, cells: &Entries) -> Result<Operand> {
        Ok(match self {
            Operand::Scalar(scalar) => Operand::Scalar(*scalar),
            Operand::Literal(tensor) => Operand::Literal(cells.read_from(tensor)?),
            Operand::Tensor(HostTensor::Dense(tensor)) => Operand::Tensor(cells.read_from(tensor)?),
            Operand::Tensor(HostTensor::Sparse(tensor)) => Operand::Tensor(tensor.entries()?.at(cells)?),
        })
    }
}

impl Predicate<HostTensor> {
    /// The same condition against a dense operand.
    pub fn against(&self, operand: Operand) -> Predicate {
        Predicate { condition: self.condition, operand, eps: self.eps }
    }
}
