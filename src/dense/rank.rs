//! `sort`, `argsort`, `topk` and `unique`. NaN is the largest value, and ties keep their order.

use super::{Operand, Tensor, Wanted};
use crate::buffer::Buffer;
use crate::condition::{Condition, End, Extreme};
use crate::cpu::extremes::Search;
use crate::cpu::rank::{self, Keys, Shortlist, keyed_dtype};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::reduction::Along;
use crate::layout::shape::{self, resolve_axis};
use crate::layout::{self, Layout};
use crate::scalar::Scalar;

/// `topk` first narrows a lane down to its best chunks if it has this many elements for each one wanted.
const SHORTLIST_RATIO: usize = 256;
const SHORTEST_SHORTLISTED: usize = 4096;
/// Up to this many winners of a mask are searched for one by one.
const FEW_BITS: usize = 64;

impl Tensor {
    pub fn argsort(&self, axis: i64, descending: bool) -> Result<Tensor> {
        let axis = resolve_axis(axis, self.rank())?;
        let lanes = self.with_axis_last(axis);
        let order = Tensor::build(DType::Int32, lanes.shape(), |order: &mut [u32]| {
            if !order.is_empty() {
                rank::sort_lanes(&mut lanes.keys(descending)?, self.shape()[axis], order)?;
            }
            Ok(())
        });
        order?.with_last_axis_at(axis)
    }

    pub fn sort(&self, axis: i64, descending: bool) -> Result<Tensor> {
        if self.size() == 0 || !self.survives_as_keys()? {
            return self.take_along_axis(&Operand::Tensor(self.argsort(axis, descending)?), axis);
        }
        let (axis, dtype) = (resolve_axis(axis, self.rank())?, keyed_dtype(self.dtype));
        shape::stored_count(dtype, self.shape())?;
        let lanes = self.with_axis_last(axis);
        let mut sorted = rank::sort_lanes(&mut lanes.keys(descending)?, self.shape()[axis], &mut [])?;
        rank::decode(&mut sorted, dtype, descending);
        Tensor::from_buffer(sorted, dtype, lanes.shape())?.into_dtype(self.dtype)?.with_last_axis_at(axis)
    }

    /// The best `k` values of each lane, best first, and their indices.
    pub fn topk(&self, k: usize, axis: i64, largest: bool) -> Result<(Tensor, Tensor)> {
        let resolved = resolve_axis(axis, self.rank())?;
        if k == 1 && largest && self.size() != 0 {
            let (search, along) = (best(largest), Along { axes: Some(vec![axis]), keepdims: true });
            if let (values, Some(indices)) = self.lane_extremes(search, Wanted::Index, &along)? {
                return Ok((values, indices));
            }
        }
        let indices =
            self.top_indices(k.min(self.shape()[resolved]), resolved, largest)?.with_last_axis_at(resolved)?;
        Ok((self.take_along_axis(&Operand::Tensor(indices.clone()), axis)?, indices))
    }

    /// The indices of `topk`, along the last axis of the result.
    fn top_indices(&self, k: usize, axis: usize, largest: bool) -> Result<Tensor> {
        let (lanes, length) = (self.with_axis_last(axis), self.shape()[axis]);
        let shape = [&lanes.shape()[..self.rank() - 1], &[k]].concat();
        Tensor::build(DType::Int32, &shape, |indices: &mut [u32]| {
            if indices.is_empty() {
                return Ok(());
            }
            if length < SHORTEST_SHORTLISTED || length / k < SHORTLIST_RATIO {
                return rank::top_lanes(&mut lanes.keys(largest)?, length, k, None, indices);
            }
            if self.dtype == DType::Bool && self.rank() == 1 && self.layout.is_contiguous() && k <= FEW_BITS {
                return self.first_bits(largest, indices);
            }
            // Every winner lies in one of the `k` chunks with the best peaks. This length balances the two searches.
            let chunk_length = 4 << ((length / k).ilog2() / 2);
            let peaks = self
                .in_chunks(axis, chunk_length)
                .lane_extremes(best(largest), Wanted::Value, &Along::axis(axis + 1))?
                .0;
            let chunks = peaks.top_indices(k, axis, largest)?.sort(-1, false)?;
            let shortlist = Shortlist { chunks: &chunks.elements(), chunk_length };
            rank::top_lanes(&mut lanes.keys(largest)?, length, k, Some(shortlist), indices)
        })
    }

    /// The first elements of a 1-D mask that equal `value`, and if they are too few, the first of the others.
    fn first_bits(&self, mut value: bool, indices: &mut [u32]) -> Result<()> {
        let (mut found, mut start) = (0, 0);
        while found < indices.len() {
            let rest = self.with_layout(self.layout.narrowed(0, start, self.size() - start));
            match rest.scalar_matcher(Condition::Eq, Scalar::Bool(value), 0.0)?.find(End::First) {
                Some(at) => (indices[found], found, start) = ((start + at) as u32, found + 1, start + at + 1),
                None => (value, start) = (!value, 0),
            }
        }
        Ok(())
    }

    /// The distinct values in rising order, how often each occurs, and for each element the number of its value.
    pub fn unique(&self) -> Result<[Tensor; 3]> {
        let size = shape::stored_count(DType::Int32, self.shape())?;
        let (mut firsts, mut counts) = (Buffer::of(DType::Int32, size)?, Buffer::of(DType::Int32, size)?);
        let mut distinct = 0;
        let inverse = Tensor::build(DType::Int32, self.shape(), |inverse| {
            if size != 0 {
                let (order, width) = (&mut firsts.slice_mut()[..size], keyed_dtype(self.dtype).width());
                let keys = rank::sort_lanes(&mut self.keys(false)?, size, order)?;
                distinct = rank::number_distinct(&keys, width, order, inverse, counts.slice_mut());
            }
            Ok(())
        })?;
        let ends = &mut counts.slice_mut::<i32>()[..distinct];
        (1..distinct).rev().for_each(|number| ends[number] -= ends[number - 1]);
        let values = self.take(&Operand::Tensor(Tensor::from_buffer(firsts, DType::Int32, &[distinct])?), None)?;
        Ok([values, Tensor::from_slice(ends, &[distinct])?, inverse])
    }

    fn keys(&self, descending: bool) -> Result<Keys<'_>> {
        Ok(Keys { reader: self.reader(keyed_dtype(self.dtype))?, descending })
    }

    /// Whether every element can be had back from its order key, as NaN and -0 cannot.
    fn survives_as_keys(&self) -> Result<bool> {
        if !self.dtype.is_float() {
            return Ok(true);
        }
        let values = self.with_layout(self.layout.in_memory_order());
        let bits = Tensor { dtype: self.dtype.unsigned(), ..values.clone() };
        let negative_zero = Scalar::BigInt(1 << (8 * self.dtype.width() - 1));
        let lacks = |tensor: &Tensor, condition| {
            Ok(tensor.scalar_matcher(condition, negative_zero, 0.0)?.find(End::First).is_none())
        };
        Ok(lacks(&values, Condition::IsNaN)? && lacks(&bits, Condition::Eq)?)
    }

    /// The order of axes that has `axis` last.
    fn order_ending_in(&self, axis: usize) -> Vec<usize> {
        (0..self.rank()).map(|own| if own + 1 == self.rank() { axis } else { own + usize::from(own >= axis) }).collect()
    }

    fn with_axis_last(&self, axis: usize) -> Tensor {
        self.permuted(&self.order_ending_in(axis))
    }

    /// Undoes [`Tensor::with_axis_last`] for a fresh result, which stays contiguous.
    fn with_last_axis_at(self, axis: usize) -> Result<Tensor> {
        if axis + 1 == self.rank() {
            Ok(self)
        } else {
            self.permuted(&layout::inverse(&self.order_ending_in(axis))).copy()
        }
    }

    /// Splits an axis in two: its whole chunks, and the elements of each.
    fn in_chunks(&self, axis: usize, chunk_length: usize) -> Tensor {
        let (length, stride) = self.layout.axis(axis);
        self.with_layout(Layout::from_fn(self.rank() + 1, self.layout.offset(), &|own| match own.checked_sub(axis) {
            None => self.layout.axis(own),
            Some(0) => (length / chunk_length, stride * chunk_length as isize),
            Some(1) => (chunk_length, stride),
            Some(_) => self.layout.axis(own - 1),
        }))
    }
}

/// The search for the value that sorts first: NaN is the largest, and so the smallest only among NaNs.
fn best(largest: bool) -> Search {
    Search { extreme: if largest { Extreme::Max } else { Extreme::Min }, skip_nan: !largest }
}
