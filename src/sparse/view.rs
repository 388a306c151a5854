//! Views: reading a store through a map of the axes.

use super::columns::{self, borrowed};
use super::entries::cell_count;
use super::{Entries, SparseTensor};
use crate::condition::RangeTest;
use crate::cpu::sparse::order;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::shape::{self, Shown};
use crate::layout::view::{AxisMap, MappedAxis, View};
use crate::scalar::Scalar;

impl SparseTensor {
    pub fn view(&self, view: &View) -> Result<SparseTensor> {
        let outer = view.resolve(self.shape())?;
        let axes = outer.axes.iter().map(|axis| match axis.source.map(|source| self.map.axes[source]) {
            Some(inner) if axis.length > 1 => {
                MappedAxis { step: inner.step * axis.step, source: inner.source, ..*axis }
            }
            inner => MappedAxis { source: inner.and_then(|inner| inner.source), ..*axis },
        });
        let origin = self.base_point(&outer.origin).into_iter().map(|coordinate| coordinate as usize).collect();
        let map = AxisMap { origin, axes: axes.collect() };
        Ok(SparseTensor::over(self.store.clone(), self.dtype, map, true, self.read_only))
    }

    /// Where a cell of this tensor lies in the store.
    pub(super) fn base_point(&self, point: &[usize]) -> Vec<i32> {
        let mut base: Vec<i32> = self.map.origin.iter().map(|&coordinate| coordinate as i32).collect();
        for (axis, &index) in self.map.axes.iter().zip(point) {
            if let Some(source) = axis.source {
                base[source] += index as i32 * axis.step as i32;
            }
        }
        base
    }

    pub fn to_base_index(&self, index: &[i64]) -> Result<Vec<i32>> {
        Ok(self.base_point(&shape::resolve_point(index, self.shape())?))
    }

    /// Entries in this tensor's coordinates, in those of the store.
    pub(super) fn in_base(&self, entries: &Entries) -> Result<Entries> {
        let mut coords = Vec::new();
        for (source, &origin) in self.map.origin.iter().enumerate() {
            let own = self.map.axes.iter().position(|axis| axis.source == Some(source));
            let (column, step) = own.map_or((&[][..], 0), |own| (&entries.coords[own..=own], self.map.axes[own].step));
            coords.push(columns::weighted_sum(column, &[step], origin, entries.len())?);
        }
        Ok(Entries { shape: self.store.borrow().shape().to_vec(), coords, ..entries.clone() })
    }

    pub fn get(&self, index: &[i64]) -> Result<Scalar> {
        Ok(Scalar::from_raw(self.dtype, self.store.borrow().get(&self.to_base_index(index)?)))
    }

    pub fn item(&self) -> Result<Scalar> {
        ensure!(
            cell_count(self.shape()) == 1.0,
            Shape,
            "needs exactly one element, but the shape is {}",
            Shown(self.shape())
        );
        self.get(&vec![0; self.rank()])
    }

    pub fn is_stored(&self, index: &[i64]) -> Result<bool> {
        Ok(self.store.borrow().get(&self.to_base_index(index)?) != self.raw_fill())
    }

    /// The cell's place among the entries, or -1.
    pub fn position_of(&self, index: &[i64]) -> Result<i64> {
        if !self.is_stored(index)? {
            return Ok(-1);
        }
        let point: Vec<i32> = shape::resolve_point(index, self.shape())?.iter().map(|&index| index as i32).collect();
        let entries = self.entries()?;
        Ok(order::find(&borrowed(&entries.coords), entries.len(), &point).start as i64)
    }

    pub fn nnz(&self) -> Result<usize> {
        if self.covers_store() { Ok(self.store.borrow().count()) } else { Ok(self.unsorted_entries()?.len()) }
    }

    /// Whether every cell of the store is in the view.
    fn covers_store(&self) -> bool {
        let store = self.store.borrow();
        !self.shape.contains(&0)
            && (0..store.shape().len()).all(|source| self.axis_on(source).length == store.shape()[source])
    }

    /// How the view moves along an axis of the store.
    fn axis_on(&self, source: usize) -> MappedAxis {
        let fixed = MappedAxis { source: Some(source), length: 1, step: 1 };
        self.map.axes.iter().copied().find(|axis| axis.source == Some(source)).unwrap_or(fixed)
    }

    /// The canonical entries, in this tensor's coordinates. They may share the store's buffers.
    pub fn entries(&self) -> Result<Entries> {
        let moving = || self.map.axes.iter().filter(|axis| axis.length > 1);
        if moving().all(|axis| axis.step > 0) && moving().is_sorted_by_key(|axis| axis.source) {
            return self.unsorted_entries();
        }
        if let Some((_, entries)) = self.store.borrow().reordered.as_ref().filter(|(map, _)| *map == self.map) {
            return Ok(entries.clone());
        }
        let entries = self.unsorted_entries()?.sorted()?;
        self.store.borrow_mut().reordered = Some((self.map.clone(), entries.clone()));
        Ok(entries)
    }

    /// The entries in the store's order, for work that does not depend on order.
    pub(super) fn unsorted_entries(&self) -> Result<Entries> {
        if self.shape.contains(&0) {
            return Entries::empty(self.shape(), self.dtype, self.raw_fill());
        }
        let mut first = self.base_point(&[]);
        let mut last = self.base_point(&self.shape.iter().map(|length| length - 1).collect::<Vec<_>>());
        first
            .iter_mut()
            .zip(&mut last)
            .for_each(|(first, last)| (*first, *last) = (*first.min(last), *first.max(last)));
        let mut entries = self.store.borrow_mut().between(&first, &last)?;

        // That search has bounded the axes up to the first one that moves. The later ones take a scan.
        let bounded = first.iter().zip(&last).take_while(|(first, last)| first == last).count() + 1;
        for source in 0..first.len() {
            let (axis, origin) = (self.axis_on(source), self.map.origin[source] as i32);
            if source >= bounded && axis.length != entries.shape[source] {
                entries = entries.within(source, first[source], last[source])?;
            }
            if axis.length > 1 && axis.step.abs() > 1 {
                let (step, column) = (axis.step as i32, entries.coords[source].clone());
                entries.coords[source] = columns::integers(entries.len(), &mut |own| {
                    for (own, coordinate) in own.iter_mut().zip(&*column.elements::<i32>()) {
                        let distance = coordinate - origin;
                        *own = if distance % step == 0 { distance / step } else { -1 };
                    }
                })?;
                entries = entries.within(source, 0, i32::MAX)?;
            } else if origin != 0 && axis.length > 1 {
                let start = (-origin * axis.step as i32) as u32 as usize;
                let column = &entries.coords[source..=source];
                entries.coords[source] = columns::weighted_sum(column, &[axis.step], start, entries.len())?;
            }
        }
        let mut coords = Vec::new();
        for axis in &self.map.axes {
            coords.push(match axis.source.filter(|_| axis.length > 1) {
                Some(source) => entries.coords[source].clone(),
                None => columns::repeated(DType::Int32, 0, entries.len())?,
            });
        }
        Ok(Entries { shape: self.shape.clone(), coords, ..entries })
    }
}

impl Entries {
    fn within(self, axis: usize, first: i32, last: i32) -> Result<Entries> {
        let test = RangeTest::between(DType::Int32, Scalar::Number(first.into()), Scalar::Number(last.into()));
        let keep = self.coords[axis].in_range(&test)?;
        self.filtered(&keep)
    }
}
