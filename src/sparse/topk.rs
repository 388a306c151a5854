//! `topk`: in each lane the entries that beat the fill, then the unstored cells, and then the other entries.

use super::extremes::{FILL, NOTHING};
use super::{Entries, SparseTensor, columns};
use crate::buffer;
use crate::dense::Tensor;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::{self, shape};
use crate::order;

impl SparseTensor {
    pub fn topk(&self, k: usize, axis: i64, largest: bool, stored: bool) -> Result<(Tensor, Tensor)> {
        let axis = shape::resolve_axis(axis, self.rank())?;
        let axes: Vec<usize> = (0..self.rank()).filter(|&other| other != axis).chain([axis]).collect();
        let (length, last) = (self.shape()[axis], self.rank() - 1);
        let k = k.min(length);
        let mut shape: Vec<usize> = axes.iter().map(|&axis| self.shape()[axis]).collect();
        shape[last] = k;
        let size = shape::stored_count(self.dtype.promote(DType::Int32), &shape)?;

        let entries = self.entries()?.on_axes(&axes).sorted()?;
        let lanes = columns::raveled(&entries.coords[..last], &shape[..last], entries.len())?;
        let ranking = entries.ranking(&lanes, size / k.max(1), k, largest)?;
        let (lanes, ranking, positions) =
            (lanes.elements::<i32>(), ranking.elements::<i32>(), entries.coords[last].elements::<i32>());
        let key = |raw: u64| order::key(self.dtype, raw);
        let beats_fill =
            |entry: i32| (key(columns::raw(&entries.values, entry as usize)) > key(entries.fill)) == largest;

        let (mut picks, mut indices) = (buffer::with_capacity(size)?, buffer::with_capacity(size)?);
        let mut start = 0;
        for lane in 0..size / k.max(1) {
            let end = start + lanes[start..].iter().take_while(|&&other| other as usize == lane).count();
            let mut ranked = ranking[start..end.min(start + k)].iter().copied().peekable();
            let mut taken = positions[start..end].iter().peekable();
            let mut gaps =
                (0..if stored { 0 } else { length as i32 }).filter(|position| taken.next_if_eq(&position).is_none());
            for _ in 0..k {
                let gap = if ranked.peek().is_some_and(|&entry| beats_fill(entry)) { None } else { gaps.next() };
                let pick = if gap.is_some() { FILL } else { ranked.next().unwrap_or(NOTHING) };
                picks.push(pick);
                indices.push(gap.or(positions.get(pick as usize).copied()).unwrap_or(-1));
            }
            start = end;
        }
        let arranged = |column: Tensor| match column.with_shape(&shape)? {
            table if axis == last => Ok(table),
            table => table.permuted(&layout::inverse(&axes)).copy(),
        };
        Ok((arranged(entries.values_or_fill(&picks)?)?, arranged(Tensor::from_slice(&indices, &[size])?)?))
    }
}

impl Entries {
    /// The entries' numbers lane by lane, best first. Past the first `k` of a single lane, they are left out.
    fn ranking(&self, lanes: &Tensor, lane_count: usize, k: usize, largest: bool) -> Result<Tensor> {
        if lane_count <= 1 {
            return Ok(self.values.topk(k, 0, largest)?.1);
        }
        let values = self.values.argsort(0, largest)?;
        let by_lane =
            Entries { shape: vec![lane_count], coords: vec![columns::picked(lanes, &values)?], values, fill: 0 };
        Ok(by_lane.sorted()?.values)
    }
}
