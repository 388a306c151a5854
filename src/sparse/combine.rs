//! Elementwise calls on one tensor or two, and the broadcasting that the two need.

use super::entries::cell_count;
use super::{Duplicates, Entries, HostTensor, SparseTensor, columns};
use crate::dense::{Operand, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::shape;
use crate::operation::Scatter;

/// A dense elementwise call of a tensor and an operand.
pub type Pairwise<'a> = &'a dyn Fn(&Tensor, &Operand) -> Result<Tensor>;

impl SparseTensor {
    /// The result is sparse against a scalar or a sparse tensor, and dense against a dense one.
    pub(super) fn pairwise(&self, other: &Operand<HostTensor>, call: Pairwise) -> Result<HostTensor> {
        if let Some(other) = other.as_sparse() {
            return SparseTensor::new(self.entries()?.combined(&other.entries()?, call)?).map(HostTensor::Sparse);
        }
        let operand = other.to_dense()?;
        if other.is_scalar() {
            return self.mapped(&|values| call(values, &operand)).map(HostTensor::Sparse);
        }
        shape::element_count(&shape::broadcast(self.shape(), other.shape())?)?;
        call(&self.to_dense()?, &operand).map(HostTensor::Dense)
    }
}

impl Entries {
    /// Makes an elementwise call on the values and on the fill.
    pub fn mapped(&self, call: &dyn Fn(&Tensor) -> Result<Tensor>) -> Result<Entries> {
        let fill = columns::raw(&call(&self.fill_column()?)?, 0);
        Entries { fill, ..self.holding(call(&self.values)?) }.pruned()
    }

    /// As [`Entries::mapped`], for two tensors that broadcast to each other.
    pub fn combined(&self, other: &Entries, call: Pairwise) -> Result<Entries> {
        let call = |a: &Tensor, b: &Tensor| call(a, &Operand::Tensor(b.clone()));
        let shape = shape::broadcast(&self.shape, &other.shape)?;
        let (own_fill, other_fill) = (self.fill_column()?, other.fill_column()?);
        let fills = call(&own_fill, &other_fill)?;
        let fill = columns::raw(&fills, 0);
        if self.shape == other.shape {
            return Entries { fill, ..self.merged(other, fills.dtype, Some(&call))? }.pruned();
        }
        // An entry is repeated along the axes that it broadcasts over only if it counts against the other's fill.
        // So a product with a sparse row stays as small as its result.
        let alone = [self.mapped(&|a| call(a, &other_fill))?, other.mapped(&|b| call(&own_fill, b))?];
        let mut lists = vec![alone[0].repeated_to(&shape)?, alone[1].repeated_to(&shape)?];
        let (a, b) = (self.with_rank(shape.len())?, other.with_rank(shape.len())?);
        let (a, b) = a.meeting(&b)?;
        let coords =
            (0..shape.len()).map(|axis| if a.shape[axis] == 1 { &b } else { &a }.coords[axis].clone()).collect();
        lists.push(Entries { shape, coords, values: call(&a.values, &b.values)?, fill });
        Entries::chained(&lists)?.unique(Duplicates::Last)?.pruned()
    }

    /// Every pair of entries, one from each, that agree on the axes along which neither is broadcast.
    fn meeting(&self, other: &Entries) -> Result<(Entries, Entries)> {
        let shared: Vec<usize> = (0..self.shape.len()).filter(|&axis| self.shape[axis] == other.shape[axis]).collect();
        let sorted = other.on_axes(&shared).numbered()?.sorted()?;
        let (own, places) = columns::matching(&self.on_axes(&shared).coords, self.len(), &sorted.coords, sorted.len())?;
        Ok((self.picked(&own)?, other.picked(&columns::picked(&sorted.values, &places)?)?))
    }

    /// With leading axes of length 1 added or dropped.
    pub fn with_rank(&self, rank: usize) -> Result<Entries> {
        let mut entries = self.clone();
        while entries.shape.len() > rank && entries.shape[0] == 1 {
            entries.shape.remove(0);
            entries.coords.remove(0);
        }
        while entries.shape.len() < rank {
            entries.insert_axis(0)?;
        }
        Ok(entries)
    }

    /// Adds an axis of length 1.
    pub fn insert_axis(&mut self, axis: usize) -> Result<()> {
        self.coords.insert(axis, columns::repeated(DType::Int32, 0, self.len())?);
        self.shape.insert(axis, 1);
        Ok(())
    }

    /// How many entries there are once these are broadcast to `shape`.
    pub fn count_in(&self, shape: &[usize]) -> f64 {
        if self.is_empty() { 0.0 } else { self.len() as f64 * (cell_count(shape) / cell_count(&self.shape)).round() }
    }

    /// Broadcast to `shape`, in no order.
    pub fn repeated_to(&self, shape: &[usize]) -> Result<Entries> {
        shape::check_broadcasts_to(&self.shape, shape)?;
        let entries = self.with_rank(shape.len())?;
        let axes: Vec<usize> = (0..shape.len()).filter(|&axis| entries.shape[axis] != shape[axis]).collect();
        if axes.is_empty() {
            return Ok(entries);
        }
        let count = columns::entry_count(self.count_in(shape))?;
        let lengths: Vec<usize> = std::iter::once(self.len()).chain(axes.iter().map(|&axis| shape[axis])).collect();
        let copies = columns::unraveled(columns::numbers(count)?, &lengths)?;
        let mut repeated = Entries { shape: shape.to_vec(), ..entries.picked(&copies[0])? };
        for (&axis, column) in axes.iter().zip(&copies[1..]) {
            repeated.coords[axis] = column.clone();
        }
        Ok(repeated)
    }

    /// The same tensor under another fill, which makes an entry of every cell that had none.
    pub fn refilled(self, fill: u64) -> Result<Entries> {
        if self.is_fill(fill) {
            return Ok(self);
        }
        columns::entry_count(cell_count(&self.shape) - self.len() as f64)?;
        Entries::from_dense(&self.to_dense()?, fill)
    }

    /// This tensor's values at some cells of a shape that it broadcasts to.
    pub fn at(&self, cells: &Entries) -> Result<Tensor> {
        let added = cells.shape.len() - self.shape.len();
        let own: Vec<usize> = (0..self.shape.len()).filter(|&axis| self.shape[axis] != 1).collect();
        let keys: Vec<Tensor> = own.iter().map(|&axis| cells.coords[added + axis].clone()).collect();
        let (found, entries) = columns::matching(&keys, cells.len(), &self.on_axes(&own).coords, self.len())?;
        let values = columns::repeated(self.dtype(), self.fill, cells.len())?;
        columns::scatter(&values, Scatter::Put, &found, &columns::picked(&self.values, &entries)?)?;
        Ok(values)
    }

    /// The elements at these cells of a dense tensor that broadcasts to this shape.
    pub fn read_from(&self, dense: &Tensor) -> Result<Tensor> {
        let stride = |(length, stride)| if length == 1 { 0 } else { stride };
        let strides: Vec<isize> = (0..dense.rank()).map(|axis| stride(dense.layout.axis(axis))).collect();
        let coords = &self.coords[self.coords.len() - dense.rank()..];
        columns::gathered(dense, 0, &columns::weighted_sum(coords, &strides, dense.layout.offset(), self.len())?)
    }
}
