//! `concat` and `stack`.

use super::Tensor;
use crate::buffer::{self, Buffer};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::shape::{self, MAX_LENGTH, Shown};
use crate::layout::view::View;
use crate::operation::Join;

/// The result of joining tensors, and the axis of it along which they lie.
pub struct JoinPlan {
    pub dtype: DType,
    pub axis: usize,
    pub shape: Vec<usize>,
}

impl JoinPlan {
    pub fn new(join: Join, parts: &[(DType, &[usize])], axis: i64) -> Result<JoinPlan> {
        let Some(&(mut dtype, first)) = parts.first() else { bail!(Argument, "needs at least one tensor") };
        let stacks = join == Join::Stack;
        ensure!(stacks || !first.is_empty(), Shape, "0-d tensors have no axis to join along; use stack");
        let axis = shape::resolve_axis(axis, first.len() + usize::from(stacks))?;
        let mut length = 0usize;
        for (number, &(own, shape)) in parts.iter().enumerate() {
            let agrees = |other: usize| shape[other] == first[other] || (other == axis && !stacks);
            let fits = shape.len() == first.len() && (0..shape.len()).all(agrees);
            ensure!(
                fits,
                Shape,
                "tensor {number} has shape {}, which does not fit {} along axis {axis}",
                Shown(shape),
                Shown(first)
            );
            dtype = dtype.promote(own);
            length = length.saturating_add(if stacks { 1 } else { shape[axis] });
        }
        ensure!(length <= MAX_LENGTH, Limit, "axis {axis} would be longer than {MAX_LENGTH}");
        let shape = [&first[..axis], &[length], &first[axis + usize::from(!stacks)..]].concat();
        shape::check_rank(shape.len())?;
        Ok(JoinPlan { dtype, axis, shape })
    }
}

impl Tensor {
    pub fn join(join: Join, parts: &[Tensor], axis: i64) -> Result<Tensor> {
        let mut outlines = buffer::with_capacity(parts.len())?;
        outlines.extend(parts.iter().map(|part| (part.dtype, part.shape())));
        let JoinPlan { dtype, axis, shape } = JoinPlan::new(join, &outlines, axis)?;
        let joined = Tensor::from_buffer(Buffer::of(dtype, shape::stored_count(dtype, &shape)?)?, dtype, &shape)?;
        let mut start = 0;
        for part in parts {
            let part =
                if join == Join::Stack { part.view(&View::ExpandDims(vec![axis as i64]))? } else { part.clone() };
            joined.with_layout(joined.layout.narrowed(axis, start, part.shape()[axis])).overwrite(&part)?;
            start += part.shape()[axis];
        }
        Ok(joined)
    }
}
