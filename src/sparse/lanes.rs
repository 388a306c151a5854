//! The lanes of a reduction: which one each entry is in, where it lies there, and how their answers become a result.

use super::columns::{self, borrowed};
use super::entries::cell_count;
use super::{Entries, HostTensor, SparseTensor};
use crate::buffer;
use crate::condition::End;
use crate::cpu::sparse::{Coords, lanes};
use crate::dense::{Answer, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::reduction::{Along, Reduction};
use crate::layout::shape;
use crate::scalar::Scalar;

/// The options that only sparse tensors have.
#[derive(Clone, Copy, Debug, Default)]
pub struct SparseOptions {
    /// Look at stored entries alone.
    pub stored: bool,
    /// Give a sparse result.
    pub sparse: bool,
}

/// JavaScript numbers are exact below this.
const EXACT: f64 = (1u64 << 53) as f64;

pub struct Lanes {
    pub reduction: Reduction,
    /// For each entry, the number of its lane.
    pub of_entry: Tensor,
    pub count: usize,
    /// The cells in each lane; rounded past 2^53.
    pub length: f64,
    /// The entries on the folded axes alone.
    pub within: Entries,
    /// Where only lanes with entries are numbered: their cells in the result. One more lane stands for all the empty ones.
    occupied: Option<Entries>,
    gives_value: bool,
    sparse: bool,
}

impl Lanes {
    /// Entries must be in row-major order where the answer depends on their positions.
    pub fn of(entries: &Entries, along: &Along, sparse: bool) -> Result<Lanes> {
        let (reduction, gives_value) = (along.resolve(&entries.shape)?, along.gives_value());
        let (kept, within) = (entries.on_axes(&reduction.kept), entries.on_axes(&reduction.folded));
        let (all, sparse) = (cell_count(&kept.shape), sparse && !gives_value);
        if !sparse {
            shape::element_count(&reduction.shape)?;
        }
        let (of_entry, count, occupied) = if sparse || all > 4.0 * entries.len() as f64 + 64.0 {
            let (cells, groups) = kept.grouped()?;
            (groups, cells.len() + 1, Some(cells))
        } else {
            (columns::raveled(&kept.coords, &kept.shape, entries.len())?, all as usize, None)
        };
        Ok(Lanes {
            reduction,
            of_entry,
            count,
            length: cell_count(&within.shape),
            within,
            occupied,
            gives_value,
            sparse,
        })
    }

    /// How many entries each lane has.
    pub fn sizes(&self) -> Result<Vec<u32>> {
        let mut sizes = buffer::filled(0, self.count)?;
        match &mut sizes[..] {
            [only] => *only = self.within.len() as u32,
            sizes => lanes::count(&self.of_entry.elements(), sizes),
        }
        Ok(sizes)
    }

    /// For each lane, how many cells come before the first with no entry, counting from one end.
    pub fn leading_entries(&self, end: End) -> Result<Vec<u32>> {
        let mut leading = buffer::filled(0, self.count)?;
        let (coords, lanes) = (borrowed(&self.within.coords), self.of_entry.elements::<i32>());
        for step in 0..lanes.len() {
            let entry = if end == End::First { step } else { lanes.len() - 1 - step };
            let (position, leading) = (self.position(&coords, entry), &mut leading[lanes[entry] as usize]);
            let is_next =
                f64::from(*leading) == if end == End::First { position } else { self.length - 1.0 - position };
            *leading += u32::from(is_next);
            if !is_next && self.count == 1 {
                break;
            }
        }
        Ok(leading)
    }

    /// An entry's flat index in its lane, given the coordinates of `within`.
    pub fn position(&self, coords: &Coords, entry: usize) -> f64 {
        position(coords, &self.within.shape, entry)
    }

    /// The lane's length less a count of cells. Where the length is rounded, so would this be, and it stays too large.
    pub fn all_but(&self, count: u32) -> f64 {
        if self.length > EXACT { self.length } else { self.length - f64::from(count) }
    }

    /// A float64 for each lane.
    #[inline(never)]
    pub fn each(&self, value: &dyn Fn(usize) -> f64) -> Result<Tensor> {
        Tensor::build(DType::Float64, &[self.count], |values: &mut [f64]| {
            values.iter_mut().enumerate().for_each(|(lane, slot)| *slot = value(lane));
            Ok(())
        })
    }

    /// The result, from a float64 index or count for each lane.
    pub fn whole_numbers(&self, numbers: Tensor) -> Result<Answer<HostTensor>> {
        check_whole_numbers(&numbers, self.gives_value)?;
        self.answer(if self.gives_value { numbers } else { numbers.astype(DType::Int32)? })
    }

    /// The result, from a fresh column with a value for each lane.
    pub fn answer(&self, values: Tensor) -> Result<Answer<HostTensor>> {
        if self.gives_value {
            return Ok(Answer::Value(values.item()?));
        }
        let Some(cells) = &self.occupied else {
            return Ok(Answer::Tensor(HostTensor::Dense(values.with_shape(&self.reduction.shape)?)));
        };
        let mut result = cells.holding(columns::part(&values, 0..cells.len()));
        result.fill = columns::raw(&values, cells.len());
        if result.shape.len() != self.reduction.shape.len() {
            self.reduction.folded.iter().try_for_each(|&axis| result.insert_axis(axis))?;
        }
        Ok(Answer::Tensor(match self.sparse {
            true => HostTensor::Sparse(SparseTensor::new(result.pruned()?)?),
            false => HostTensor::Dense(result.to_dense()?),
        }))
    }
}

/// An entry's flat index; rounded past 2^53.
pub fn position(coords: &Coords, shape: &[usize], entry: usize) -> f64 {
    coords.iter().zip(shape).fold(0.0, |flat, (column, &length)| flat * length as f64 + f64::from(column[entry]))
}

/// Refuses a flat index or a count that a JavaScript number, or else an int32, cannot hold.
pub fn check_whole_number(number: f64, as_value: bool) -> Result<()> {
    let (limit, name) = if as_value { (EXACT, "a number (2^53)") } else { (f64::from(i32::MAX) + 1.0, "int32") };
    ensure!(
        number < limit,
        Limit,
        "a flat index or count of {} is past {name}; argmaxCoords and chooseEntries give coordinates, and \
         {{ stored: true }} leaves out unstored cells",
        Scalar::Number(number)
    );
    Ok(())
}

/// As [`check_whole_number`], for each element of a fresh float64 tensor.
pub fn check_whole_numbers(numbers: &Tensor, as_value: bool) -> Result<()> {
    let larger = |largest: f64, &number: &f64| if number > largest { number } else { largest };
    check_whole_number(numbers.elements().iter().fold(0.0, larger), as_value)
}
