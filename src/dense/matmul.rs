//! `matmul` of vectors and matrices.

use super::Tensor;
use crate::buffer::Buffer;
use crate::cpu::matmul::{Matrix, matrix_product, matrix_times_vector, vector_times_matrix};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::Layout;
use crate::layout::shape::{self, Shown};
use crate::layout::walk::Patch;

/// `[rows, inner]` times `[inner, columns]`. A vector counts as one row on the left, and as one column on the right.
pub struct MatmulPlan {
    pub rows: usize,
    pub inner: usize,
    pub columns: usize,
    /// Of the result, which lacks the axis that a vector lacks.
    pub shape: Vec<usize>,
}

impl MatmulPlan {
    pub fn new(left: &[usize], right: &[usize]) -> Result<MatmulPlan> {
        let (Some((&inner, rows @ ([] | [_]))), Some((&matched, columns @ ([] | [_])))) =
            (left.split_last(), right.split_first())
        else {
            bail!(Shape, "each side must have 1 or 2 axes, got shapes {} and {}", Shown(left), Shown(right));
        };
        ensure!(
            inner == matched,
            Shape,
            "shapes {} and {} do not multiply: {inner} is not {matched}",
            Shown(left),
            Shown(right)
        );
        Ok(MatmulPlan {
            rows: rows.iter().product(),
            inner,
            columns: columns.iter().product(),
            shape: [rows, columns].concat(),
        })
    }
}

impl Tensor {
    pub fn matmul(&self, other: &Tensor) -> Result<Tensor> {
        let plan = MatmulPlan::new(self.shape(), other.shape())?;
        let dtype = self.dtype.promote(other.dtype);
        // Narrow integers wrap to the same result by way of 32 bits, and masks count their matches there.
        let working = if dtype.width() < 4 { DType::Int32 } else { dtype };
        let count = shape::stored_count(dtype, &plan.shape)?;
        let mut product = Buffer::zeroed(working, count)?;
        if count != 0 && plan.inner != 0 {
            let (left, right) = (self.converted(working)?.as_matrix(0), other.converted(working)?.as_matrix(1));
            multiply(&left, &right, &mut product.bytes_mut()[..count * working.width()])?;
        }
        Tensor::from_buffer(product, working, &plan.shape)?.into_dtype(dtype)
    }

    /// A vector gets a new axis, at position `added`.
    fn as_matrix(&self, added: usize) -> Tensor {
        let axis = |axis: usize| match self.rank() {
            1 if axis == added => (1, 0),
            rank => self.layout.axis(axis % rank),
        };
        self.with_layout(Layout::from_fn(2, self.layout.offset(), &axis))
    }

    fn patch(&self) -> Patch {
        let ((rows, row_stride), (columns, column_stride)) = (self.layout.axis(0), self.layout.axis(1));
        Patch { offset: self.layout.offset(), rows, row_stride, columns, column_stride }
    }
}

fn multiply(left: &Tensor, right: &Tensor, target: &mut [u8]) -> Result<()> {
    let (a, b) = (left.patch(), right.patch());
    // With a vector on one side, the transposed product has the same elements, and may read the matrix along memory.
    let flip = match (a.rows, b.columns) {
        (1, 1) => false,
        (1, _) => b.row_stride == 1,
        (_, 1) => a.column_stride != 1 && a.row_stride == 1,
        _ => false,
    };
    let (left, right) =
        if flip { (right.permuted(&[1, 0]), left.permuted(&[1, 0])) } else { (left.clone(), right.clone()) };
    let left = if left.patch().column_stride == 1 { left } else { left.copy()? };
    let left_data = left.data.borrow();
    let matrix = Matrix { data: left_data.bytes(), patch: left.patch() };
    if right.shape()[1] == 1 {
        matrix_times_vector(left.dtype, &matrix, &right.unpacked()?.elements(), target);
        return Ok(());
    }
    let right_data = right.data.borrow();
    let right = Matrix { data: right_data.bytes(), patch: right.patch() };
    if matrix.patch.rows == 1 && right.patch.column_stride == 1 {
        return vector_times_matrix(left.dtype, &left.elements(), &right, target);
    }
    matrix_product(left.dtype, &matrix, &right, target)
}
