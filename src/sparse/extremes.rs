//! `max`, `min`, `argmax` and `argmin`: each lane's best entry, against the fill where the lane has a cell to spare.

use super::columns::{self, borrowed};
use super::lanes::Lanes;
use super::{Entries, HostTensor, SparseOptions, SparseTensor};
use crate::buffer;
use crate::condition::{End, Extreme};
use crate::cpu::extremes::Search;
use crate::cpu::sparse::lanes::find_extremes;
use crate::dense::{Answer, Tensor, Wanted};
use crate::error::Result;
use crate::layout::reduction::Along;
use crate::layout::shape;
use crate::order;
use crate::scalar::Scalar;

/// In place of an entry's number: nothing, or an unstored cell.
pub const NOTHING: i32 = -1;
pub const FILL: i32 = -2;

impl Entries {
    /// The values that `picks` name. Nothing is NaN, or 0 where the dtype has none.
    pub fn values_or_fill(&self, picks: &[i32]) -> Result<Tensor> {
        let (dtype, nan) = (self.dtype(), Scalar::Number(f64::NAN).held_by(self.dtype()).unwrap_or(0));
        Tensor::build(dtype, &[picks.len()], |values| {
            for (place, &pick) in picks.iter().enumerate() {
                let raw = match pick {
                    NOTHING => nan,
                    FILL => self.fill,
                    entry => columns::raw(&self.values, entry as usize),
                };
                crate::element::set_raw_at(values, dtype.width(), place, raw);
            }
            Ok(())
        })
    }

    /// The lanes, and the winner of each: an entry's number, [`FILL`] or [`NOTHING`].
    fn winners(&self, search: Search, along: &Along, options: SparseOptions) -> Result<(Lanes, Vec<i32>)> {
        along.resolve(&self.shape)?.check_not_empty(&self.shape)?;
        let lanes = Lanes::of(self, along, options.sparse)?;
        let (mut winners, dtype) = (buffer::filled(NOTHING, lanes.count)?, self.dtype());
        if lanes.count == 1 && !self.is_empty() {
            winners[0] = self.values.extreme_coords(search)?[0] as i32;
        } else {
            find_extremes(&self.values.unpacked()?.elements(), dtype, &lanes.of_entry.elements(), search, &mut winners);
        }
        if options.stored || search.skip_nan && order::is_nan(dtype, self.fill) {
            return Ok((lanes, winners));
        }
        // No entry equals the fill, so there are no ties.
        let merit = |raw: u64| match search.extreme == Extreme::Max || order::is_nan(dtype, raw) {
            true => order::key(dtype, raw),
            false => order::last_key(dtype) - order::key(dtype, raw),
        };
        for (winner, size) in winners.iter_mut().zip(lanes.sizes()?) {
            let beaten = *winner == NOTHING || merit(self.fill) > merit(columns::raw(&self.values, *winner as usize));
            if beaten && f64::from(size) < lanes.length {
                *winner = FILL;
            }
        }
        Ok((lanes, winners))
    }
}

impl SparseTensor {
    pub fn extreme(
        &self,
        search: Search,
        wanted: Wanted,
        along: &Along,
        options: SparseOptions,
    ) -> Result<Answer<HostTensor>> {
        let entries = if wanted == Wanted::Value { self.unsorted_entries()? } else { self.entries()? };
        let (lanes, winners) = entries.winners(search, along, options)?;
        if wanted == Wanted::Value {
            return lanes.answer(entries.values_or_fill(&winners)?);
        }
        let gaps = if winners.contains(&FILL) { lanes.leading_entries(End::First)? } else { Vec::new() };
        let coords = borrowed(&lanes.within.coords);
        lanes.whole_numbers(lanes.each(&|lane| match winners[lane] {
            NOTHING => -1.0,
            FILL => gaps[lane].into(),
            entry => lanes.position(&coords, entry as usize),
        })?)
    }

    pub fn extreme_coords(&self, search: Search, stored: bool) -> Result<Vec<i64>> {
        let entries = self.entries()?;
        let (lanes, winners) = entries.winners(search, &Along::default(), SparseOptions { stored, sparse: false })?;
        Ok(match winners[0] {
            NOTHING => vec![-1; self.rank()],
            FILL => {
                let point = shape::unravel(lanes.leading_entries(End::First)?[0] as usize, self.shape());
                point.into_iter().map(|index| index as i64).collect()
            }
            entry => entries.point(entry as usize),
        })
    }
}
