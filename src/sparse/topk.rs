//! `topk`: in each lane the entries that beat the fill, then the unstored cells, and then the other entries.

use super::extremes::{FILL, NOTHING};
use super::{SparseTensor, columns};
use crate::buffer;
use crate::cpu::radix::Sorter;
use crate::dense::Tensor;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::{self, shape};
use crate::order;
use std::ops::Range;

impl SparseTensor {
    pub fn topk(&self, k: usize, axis: i64, largest: bool, stored: bool) -> Result<(Tensor, Tensor)> {
        let axis = shape::resolve_axis(axis, self.rank())?;
        let axes: Vec<usize> = (0..self.rank()).filter(|&other| other != axis).chain([axis]).collect();
        let (length, last) = (self.shape()[axis], self.rank() - 1);
        let k = k.min(length);
        let mut shape: Vec<usize> = axes.iter().map(|&axis| self.shape()[axis]).collect();
        shape[last] = k;
        let size = shape::stored_count(self.dtype, &shape).and(shape::stored_count(DType::Int32, &shape))?;

        let entries = self.entries()?.on_axes(&axes).sorted()?;
        let lanes = columns::raveled(&entries.coords[..last], &shape[..last], entries.len())?;
        let (lanes, positions) = (lanes.elements::<i32>(), entries.coords[last].elements::<i32>());
        let mut ranking = Ranking { sorter: Sorter::default(), keys: [0; _], order: [0; _] };
        let key = |raw: u64| order::key(self.dtype, raw);
        let beats_fill =
            |entry: i32| (key(columns::raw(&entries.values, entry as usize)) > key(entries.fill)) == largest;

        let (mut picks, mut indices) = (buffer::with_capacity(size)?, buffer::with_capacity(size)?);
        let mut start = 0;
        for lane in 0..size / k.max(1) {
            let end = start + lanes[start..].iter().take_while(|&&other| other as usize == lane).count();
            ranking.of(&entries.values, start..end, k, largest, &mut |best| {
                let mut ranked = best.iter().map(|&place| start as i32 + place as i32).peekable();
                let mut taken = positions[start..end].iter().peekable();
                let mut gaps = (0..if stored { 0 } else { length as i32 })
                    .filter(|position| taken.next_if_eq(&position).is_none());
                for _ in 0..k {
                    let gap = if ranked.peek().is_some_and(|&entry| beats_fill(entry)) { None } else { gaps.next() };
                    let pick = if gap.is_some() { FILL } else { ranked.next().unwrap_or(NOTHING) };
                    picks.push(pick);
                    indices.push(gap.or(positions.get(pick as usize).copied()).unwrap_or(-1));
                }
            })?;
            start = end;
        }
        let arranged = |column: Tensor| match column.with_shape(&shape)? {
            table if axis == last => Ok(table),
            table => table.permuted(&layout::inverse(&axes)).copy(),
        };
        Ok((arranged(entries.values_or_fill(&picks)?)?, arranged(Tensor::from_slice(&indices, &[size])?)?))
    }
}

/// From this many entries in a lane, the dense `topk` is quicker than sorting them all.
const LONG_LANE: usize = 256;

/// Working memory for one lane after another.
struct Ranking {
    sorter: Sorter,
    keys: [u64; LONG_LANE],
    order: [u32; LONG_LANE],
}

impl Ranking {
    /// Calls `use_best` with the places in a lane of its best `k` entries, best first.
    fn of(
        &mut self,
        values: &Tensor,
        lane: Range<usize>,
        k: usize,
        largest: bool,
        use_best: &mut dyn FnMut(&[u32]),
    ) -> Result<()> {
        if lane.len() > LONG_LANE {
            use_best(&columns::part(values, lane).topk(k, 0, largest)?.1.elements());
            return Ok(());
        }
        let (keys, order) = (&mut self.keys[..lane.len()], &mut self.order[..lane.len()]);
        for (place, entry) in lane.enumerate() {
            let key = order::key(values.dtype, columns::raw(values, entry));
            (keys[place], order[place]) = (if largest { !key } else { key }, place as u32);
        }
        self.sorter.sort(keys, order)?;
        use_best(&order[..k.min(order.len())]);
        Ok(())
    }
}
