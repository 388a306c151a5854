//! The calls whose result's size depends on the data. On the GPU they read back one count, and nothing else.

use super::place::{OnWasm, Place};
use super::{DeviceTensor, Later};
use crate::dense::{FilterPlan, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::{Array, Compaction, Negative};
use crate::layout::shape::check_has_axes;

/// Counts what a mask keeps, and then has `finish` pack it. A fault of `source` fails the count too.
pub fn compacted<T: 'static>(
    mask: &Array,
    source: &Array,
    finish: impl FnOnce(&Compaction, usize) -> Result<T> + 'static,
) -> Result<Later<T>> {
    let compaction = Compaction::new(&mask.converted(DType::Bool)?, source)?;
    Later::read(&[&compaction.total()], move |total| finish(&compaction, total[0].raw(0) as usize))
}

impl Array {
    /// Of flat indices: a column of coordinates for each axis.
    pub(super) fn coordinates(&self, shape: &[usize]) -> Result<Vec<Array>> {
        let mut columns = Vec::new();
        for axis in 0..shape.len() {
            columns.push(self.coordinate(shape, axis)?);
        }
        Ok(columns)
    }

    fn flatnonzero(&self) -> Result<Later<Array>> {
        compacted(self, self, Compaction::positions)
    }

    /// The elements that a mask of their shape keeps, and their coordinates.
    pub(super) fn entries(self, mask: &Array) -> Result<Later<(Array, Vec<Array>)>> {
        compacted(mask, &self.clone(), move |kept, count| {
            let (values, flat) = kept.indexed_values(&self, count)?;
            Ok((values, flat.coordinates(self.shape())?))
        })
    }
}

pub fn on_device(arrays: Vec<Array>) -> Vec<DeviceTensor> {
    arrays.into_iter().map(DeviceTensor::from).collect()
}

impl OnWasm {
    pub fn adopt_all(&self, tensors: &[Tensor]) -> Vec<DeviceTensor> {
        tensors.iter().map(|tensor| self.adopt(tensor)).collect()
    }

    fn later_result(&self, tensor: Result<Tensor>) -> Result<Later<DeviceTensor>> {
        Ok(self.later(self.result(tensor)?))
    }
}

impl DeviceTensor {
    pub fn choose(&self, predicate: &Predicate<DeviceTensor>) -> Result<Later<DeviceTensor>> {
        match self.place_for(predicate)? {
            Place::Wasm(call) => call.later_result(call.tensor.choose(&call.predicate(predicate)?)),
            Place::Gpu(array) => self.filter(&array.matches(predicate, self.shape())?.into(), None),
        }
    }

    pub fn choose_indexed(&self, predicate: &Predicate<DeviceTensor>) -> Result<Later<(DeviceTensor, DeviceTensor)>> {
        match self.place_for(predicate)? {
            Place::Wasm(call) => {
                let (values, indices) = call.tensor.choose_indexed(&call.predicate(predicate)?)?;
                Ok(call.later((call.adopt(&values), call.adopt(&indices))))
            }
            Place::Gpu(array) => {
                compacted(&array.matches(predicate, self.shape())?, &array.clone(), move |kept, count| {
                    let (values, indices) = kept.indexed_values(&array, count)?;
                    Ok((values.into(), indices.into()))
                })
            }
        }
    }

    pub fn choose_entries(
        &self,
        predicate: &Predicate<DeviceTensor>,
    ) -> Result<Later<(DeviceTensor, Vec<DeviceTensor>)>> {
        match self.place_for(predicate)? {
            Place::Wasm(call) => {
                let (values, coords) = call.tensor.choose_entries(&call.predicate(predicate)?)?;
                Ok(call.later((call.adopt(&values), call.adopt_all(&coords))))
            }
            Place::Gpu(array) => {
                let mask = array.matches(predicate, self.shape())?;
                Ok(array.entries(&mask)?.map(|(values, coords)| Ok((values.into(), on_device(coords)))))
            }
        }
    }

    pub fn filter(&self, mask: &DeviceTensor, axis: Option<i64>) -> Result<Later<DeviceTensor>> {
        let array = match self.place() {
            Place::Wasm(call) => return call.later_result(call.tensor.filter(&call.fetch(mask)?, axis)),
            Place::Gpu(array) => array,
        };
        let mask = array.fetch(mask)?;
        let FilterPlan { covered } = FilterPlan::new(self.shape(), mask.dtype, mask.shape(), axis)?;
        compacted(&mask, &array.clone(), move |kept, count| {
            Ok(DeviceTensor::from(match covered == (0..array.rank()) {
                true => kept.values(&array, count)?,
                false => array.take(covered, &kept.positions(count)?, Negative::FromEnd)?,
            }))
        })
    }

    pub fn flatnonzero(&self) -> Result<Later<DeviceTensor>> {
        match self.place() {
            Place::Wasm(call) => call.later_result(call.tensor.flatnonzero()),
            Place::Gpu(array) => Ok(array.flatnonzero()?.map(|flat| Ok(flat.into()))),
        }
    }

    pub fn nonzero(&self) -> Result<Later<Vec<DeviceTensor>>> {
        check_has_axes(self.shape())?;
        let layout = self.layout.clone();
        Ok(match self.place() {
            Place::Wasm(call) => call.later(call.adopt_all(&call.tensor.nonzero()?)),
            Place::Gpu(array) => array.flatnonzero()?.map(move |flat| Ok(on_device(flat.coordinates(layout.shape())?))),
        })
    }

    pub fn argwhere(&self) -> Result<Later<DeviceTensor>> {
        let layout = self.layout.clone();
        match self.place() {
            Place::Wasm(call) => call.later_result(call.tensor.argwhere()),
            Place::Gpu(array) => Ok(array.flatnonzero()?.map(move |flat| {
                let (shape, column) = ([flat.size(), layout.rank()], [flat.size(), 1]);
                if layout.rank() == 0 {
                    return Ok(flat.with_shape(&shape)?.into());
                }
                Ok(Array::concat(&flat.with_shape(&column)?.coordinates(layout.shape())?, 1, &shape)?.into())
            })),
        }
    }
}
