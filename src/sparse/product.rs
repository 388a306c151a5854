//! `matmul` with a sparse matrix or vector on either side, or on both.

use super::{Entries, HostTensor, SparseTensor, columns};
use crate::cpu::sparse::product::{Triplets, rows_times_vector, times_dense, times_sparse};
use crate::dense::{MatmulPlan, Tensor};
use crate::dtype::DType;
use crate::element::Element;
use crate::error::Result;
use crate::layout::shape;
use crate::layout::view::MappedAxis;
use crate::scalar::Scalar;
use bytemuck::{cast_slice, cast_slice_mut};

/// Evaluates `$body` with `$T` as the number in which products of a dtype that [`working_dtype`] gave are summed.
macro_rules! with_term {
    ($dtype:expr, $T:ident => $body:expr) => {
        if $dtype.is_float() { with_float!($dtype, $T => $body) } else { with_type!($T = u64, $body) }
    };
}

/// With fewer entries a row than this on average, row pointers do not pay.
const SHORTEST_ROWS: usize = 4;

fn working_dtype(result: DType) -> DType {
    if result.is_float() { result } else { DType::Uint64 }
}

/// A matrix's entries with their values as bytes, so that only the kernel's call is compiled for each dtype.
fn with_triplets<R>(matrix: &Entries, call: impl FnOnce(Triplets<u8>) -> R) -> R {
    let (rows, columns) = (matrix.coords[0].elements(), matrix.coords[1].elements());
    call(Triplets { rows: &rows, columns: &columns, values: &matrix.values.elements() })
}

fn typed<T: Element>(matrix: Triplets<'_, u8>) -> Triplets<'_, T> {
    Triplets { rows: matrix.rows, columns: matrix.columns, values: cast_slice(matrix.values) }
}

impl Entries {
    /// As a matrix with values in the working dtype. A vector gets its other axis at `added`.
    fn factor(mut self, added: usize, dtype: DType) -> Result<Entries> {
        if self.shape.len() == 1 {
            self.insert_axis(added)?;
        }
        Ok(Entries { values: self.values.unpacked_as(working_dtype(dtype))?, ..self })
    }

    /// This factor times a dense matrix of `width` columns. `starts` are its row pointers, or empty.
    fn times_dense(&self, starts: &[i32], dense: &Tensor, width: usize) -> Result<Tensor> {
        let dtype = self.dtype();
        let (product, dense) =
            (Tensor::full(&[self.shape[0], width], Scalar::Bool(false), dtype)?, dense.unpacked_as(dtype)?);
        with_triplets(self, |matrix| {
            let (dense, mut target) = (dense.elements::<u8>(), product.data.borrow_mut());
            with_term!(dtype, T => {
                let (matrix, dense, target) = (typed::<T>(matrix), cast_slice(&dense), cast_slice_mut(target.bytes_mut()));
                if !starts.is_empty() {
                    return rows_times_vector(matrix, starts, dense, target);
                }
                times_dense(matrix, dense, width, target);
                Ok(())
            })
        })?;
        Ok(product)
    }

    /// The product of two sorted factors, in no order. It takes no array as long as an axis that is mostly empty.
    fn times_sparse(&self, mut right: Entries) -> Result<Entries> {
        let shape = vec![self.shape[0], right.shape[1]];
        let is_short = |length: usize| length / 4 <= self.len() + right.len();
        let starts = if is_short(right.shape[0]) { right.row_starts()? } else { columns::numbers(0)? };
        let mut used_columns = None;
        if !is_short(right.shape[1]) {
            let (mut used, numbers) = right.on_axes(&[1]).grouped()?;
            (right.shape[1], right.coords[1]) = (used.len(), numbers);
            used_columns = used.coords.pop();
        }
        let (starts, width) = (starts.elements(), right.shape[1]);
        let (rows, mut columns, values) = with_triplets(self, |left| {
            with_triplets(&right, |right| {
                with_term!(self.dtype(), T => {
                    let product = times_sparse::<T>(typed(left), typed(right), &starts, width)?;
                    Result::Ok((product.rows, product.columns, Tensor::from_slice(&product.values, &[product.values.len()])?))
                })
            })
        })?;
        if let Some(used) = used_columns {
            let used = used.elements::<i32>();
            columns.iter_mut().for_each(|column| *column = used[*column as usize]);
        }
        let coords = vec![Tensor::from_slice(&rows, values.shape())?, Tensor::from_slice(&columns, values.shape())?];
        Ok(Entries { shape, coords, values, fill: 0 })
    }
}

impl SparseTensor {
    /// Whether this is a matrix with the very cells of its store, so that the store's row pointers are its own.
    fn is_whole_matrix(&self) -> bool {
        let is_own = |(axis, mapped): (usize, &MappedAxis)| mapped.source == Some(axis) && mapped.step == 1;
        self.rank() == 2 && self.store.borrow().shape() == self.shape() && self.map.axes.iter().enumerate().all(is_own)
    }

    pub fn matmul(&self, other: &HostTensor) -> Result<HostTensor> {
        let (plan, dtype) = (MatmulPlan::new(self.shape(), other.shape())?, self.dtype.promote(other.dtype()));
        self.check_zero_fill()?;
        match other {
            HostTensor::Dense(dense) => {
                shape::stored_count(dtype, &plan.shape)?;
                let matrix = self.unsorted_entries()?.factor(0, dtype)?;
                let by_rows = plan.columns == 1 && self.is_whole_matrix() && matrix.len() / SHORTEST_ROWS >= plan.rows;
                let mut store = self.store.borrow_mut();
                if by_rows {
                    store.index_rows()?;
                }
                let product =
                    matrix.times_dense(if by_rows { store.row_starts() } else { &[] }, dense, plan.columns)?;
                product.into_dtype(dtype)?.with_shape(&plan.shape).map(HostTensor::Dense)
            }
            HostTensor::Sparse(other) => {
                other.check_zero_fill()?;
                let product = self.entries()?.factor(0, dtype)?.times_sparse(other.entries()?.factor(1, dtype)?)?;
                let product = product.on_axes(&[0, 1][2 - self.rank()..other.rank()]);
                let product = product.mapped(&|values| values.converted(dtype))?.sorted()?;
                SparseTensor::new(product).map(HostTensor::Sparse)
            }
        }
    }

    /// `dense × self`, as the transpose of `selfᵀ × denseᵀ`.
    pub fn premultiplied(&self, dense: &Tensor) -> Result<Tensor> {
        let (plan, dtype) = (MatmulPlan::new(dense.shape(), self.shape())?, self.dtype.promote(dense.dtype));
        self.check_zero_fill()?;
        shape::stored_count(dtype, &plan.shape)?;
        let transposed = self.unsorted_entries()?.factor(1, dtype)?.on_axes(&[1, 0]);
        let product = transposed.times_dense(&[], &dense.permuted(&[1, 0][2 - dense.rank()..]), plan.rows)?;
        product.permuted(&[1, 0]).astype(dtype)?.with_shape(&plan.shape)
    }
}
