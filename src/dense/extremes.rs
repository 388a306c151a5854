//! `max`, `min`, `argmax` and `argmin`.

use super::{Answer, Tensor};
use crate::buffer::Buffer;
use crate::condition::{Condition, End, Extreme};
use crate::cpu::extremes::{Search, Winners, scan_lanes, sweep_rows};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::reduction::Along;
use crate::layout::shape;
use crate::scalar::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Value,
    Index,
}

impl Tensor {
    pub fn extreme(&self, search: Search, wanted: Wanted, along: &Along) -> Result<Answer> {
        if along.gives_value() {
            let (value, index) = self.overall_extreme(search)?;
            return Ok(Answer::Value(if wanted == Wanted::Value { value } else { Scalar::Number(index.into()) }));
        }
        let (values, indices) = self.lane_extremes(search, wanted, along)?;
        Ok(Answer::Tensor(indices.unwrap_or(values)))
    }

    /// The coordinates of the extreme; each is -1 where `skipNaN` left nothing.
    pub fn extreme_coords(&self, search: Search) -> Result<Vec<i64>> {
        Ok(shape::point_or_none(self.overall_extreme(search)?.1, self.shape()))
    }

    /// The extreme and its flat index.
    fn overall_extreme(&self, search: Search) -> Result<(Scalar, i32)> {
        if self.size() == 0 {
            Along::default().resolve(self.shape())?.check_not_empty(self.shape())?;
        }
        if self.dtype == DType::Bool {
            let wanted = search.extreme == Extreme::Max;
            let found = self.scalar_matcher(Condition::Eq, Scalar::Bool(wanted), 0.0)?.find(End::First);
            return Ok((Scalar::Bool(found.is_some() == wanted), found.unwrap_or(0) as i32));
        }
        let closest = self.layout.closest_axis().filter(|_| self.size() > 1024 && self.layout.is_transposed());
        if let Some(closest) = closest {
            // Folding the axes after the closest one reads in memory order, and ties still go to the lowest index.
            let along = Along { axes: Some((closest as i64 + 1..self.rank() as i64).collect()), keepdims: false };
            if let (values, Some(indices)) = self.lane_extremes(search, Wanted::Index, &along)? {
                let (value, lane) = values.overall_extreme(search)?;
                let within = indices.elements::<i32>()[lane.max(0) as usize];
                return Ok((value, lane.max(0) * (self.size() / values.size()) as i32 + within));
            }
        }
        let (mut value, mut index) = ([0u64], [0]);
        let winners = Winners { values: bytemuck::cast_slice_mut(&mut value), indices: Some(&mut index) };
        scan_lanes(&mut self.reader(self.dtype)?, self.size(), search, winners);
        Ok((Scalar::from_raw(self.dtype, value[0]), index[0]))
    }

    /// The extreme of each lane, and its index if that is wanted.
    pub fn lane_extremes(&self, search: Search, wanted: Wanted, along: &Along) -> Result<(Tensor, Option<Tensor>)> {
        let reduction = along.resolve(self.shape())?;
        reduction.check_not_empty(self.shape())?;
        let (shape, length) = (&reduction.shape, reduction.lane_length(self.shape()));
        let mut indices = match wanted {
            Wanted::Index => Some(Buffer::of(DType::Int32, shape::stored_count(DType::Int32, shape)?)?),
            Wanted::Value => None,
        };
        let values = Tensor::build(self.dtype, shape, |values| {
            let winners = Winners { values, indices: indices.as_mut().map(Buffer::slice_mut) };
            if reduction.suits_sweep(&self.layout) {
                return sweep_rows(
                    &mut self.reader_of(&reduction.by_row(&self.layout), self.dtype)?,
                    length,
                    search,
                    winners,
                );
            }
            scan_lanes(&mut self.reader_of(&reduction.by_lane(&self.layout), self.dtype)?, length, search, winners);
            Ok(())
        })?;
        Ok((values, indices.map(|indices| Tensor::from_buffer(indices, DType::Int32, shape)).transpose()?))
    }
}
