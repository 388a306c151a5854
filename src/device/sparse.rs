//! Sparse tensors on a device: the way there and back, products, and choosing.

use super::arithmetic::check_float32;
use super::choose::{compacted, on_device};
use super::place::{OnWasm, Place, upload};
use super::{Device, DeviceTensor, Later};
use crate::condition::RangeTest;
use crate::dense::{MatmulPlan, Operand, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::gpu::{Array, BadIndex, Fold, Lookup, Reading, Segments};
use crate::layout::Layout;
use crate::layout::reduction::{Along, Reduction};
use crate::layout::shape;
use crate::scalar::Scalar;
use crate::sparse::{Entries, HostTensor, SparseTensor, unlike};
use std::rc::Rc;

/// Canonical entries on a GPU.
pub struct Stored {
    pub shape: Vec<usize>,
    pub coords: Vec<Array>,
    pub values: Array,
    pub fill: u64,
}

/// It depends on no bad index: every way to make one includes a read.
#[derive(Clone)]
pub enum DeviceSparseTensor {
    Wasm(SparseTensor),
    Gpu(Rc<Stored>),
}

impl Stored {
    /// The flat index of each entry within these axes, which together are no longer than an int32.
    fn raveled(&self, axes: &[usize]) -> Result<Array> {
        let Some((&first, rest)) = axes.split_first() else {
            return Array::constant(self.values.context(), DType::Int32, 0).broadcast_to(self.values.shape());
        };
        rest.iter()
            .try_fold(self.coords[first].clone(), |flat, &axis| flat.extended(self.shape[axis], &self.coords[axis]))
    }

    /// The entries lane by lane. They need sorting unless the kept axes come first.
    pub(super) fn segments(&self, reduction: &Reduction, stored: bool) -> Result<Segments> {
        let mut columns = [self.raveled(&reduction.kept)?, self.raveled(&reduction.folded)?, self.values.clone()];
        if reduction.kept.last().is_some_and(|&last| last >= reduction.kept.len()) {
            let order = columns[0].ranked(0, false, usize::MAX)?;
            for column in &mut columns {
                *column = column.take_flat(&order)?;
            }
        }
        let [lanes, positions, values] = columns;
        let length = if stored { 0 } else { reduction.lane_length(&self.shape) };
        Ok(Segments {
            lanes,
            positions,
            values,
            lane_count: shape::element_count(&reduction.shape)?,
            length,
            fill: self.fill,
        })
    }

    fn columns(&self) -> Vec<&Array> {
        self.coords.iter().chain([&self.values]).collect()
    }
}

fn sound(tensor: &Tensor) -> DeviceTensor {
    tensor.on_wasm(BadIndex::default())
}

pub fn ready<T: 'static>(value: T) -> Later<T> {
    Later::ready(BadIndex::default(), value)
}

impl SparseTensor {
    /// A copy on a device, once it is known to have arrived.
    pub fn to(&self, device: &Device) -> Result<Later<DeviceSparseTensor>> {
        let Device::Gpu(context) = device else { return Ok(ready(DeviceSparseTensor::Wasm(self.copy()?))) };
        let Entries { shape, coords: columns, values, fill } = self.entries()?;
        context.submit_waiting();
        let mut coords = Vec::new();
        for column in &columns {
            coords.push(upload(context, column)?);
        }
        let stored = Stored { shape, coords, values: upload(context, &values)?, fill };
        Ok(Later::after(Reading::start(&[], &stored.columns())?, DeviceSparseTensor::Gpu(Rc::new(stored))))
    }
}

impl DeviceTensor {
    pub fn to_sparse(&self, fill: Scalar) -> Result<Later<DeviceSparseTensor>> {
        match self.place() {
            Place::Wasm(call) => Ok(call.later(DeviceSparseTensor::Wasm(call.tensor.to_sparse(fill)?))),
            Place::Gpu(array) => {
                let (shape, fill) = (self.shape().to_vec(), fill.to_raw(self.dtype)?);
                let mask = array.in_range(&unlike(self.dtype, fill))?;
                let entries = array.entries(&mask)?;
                Ok(entries.map(move |(values, coords)| {
                    Ok(DeviceSparseTensor::Gpu(Rc::new(Stored { shape, coords, values, fill })))
                }))
            }
        }
    }
}

impl DeviceSparseTensor {
    pub fn shape(&self) -> &[usize] {
        match self {
            DeviceSparseTensor::Wasm(tensor) => tensor.shape(),
            DeviceSparseTensor::Gpu(stored) => &stored.shape,
        }
    }

    pub fn dtype(&self) -> DType {
        match self {
            DeviceSparseTensor::Wasm(tensor) => tensor.dtype,
            DeviceSparseTensor::Gpu(stored) => stored.values.dtype,
        }
    }

    pub fn fill(&self) -> Scalar {
        match self {
            DeviceSparseTensor::Wasm(tensor) => tensor.fill(),
            DeviceSparseTensor::Gpu(stored) => Scalar::from_raw(self.dtype(), stored.fill),
        }
    }

    pub fn nnz(&self) -> Result<usize> {
        Ok(match self {
            DeviceSparseTensor::Wasm(tensor) => tensor.nnz()?,
            DeviceSparseTensor::Gpu(stored) => stored.values.size(),
        })
    }

    pub fn device(&self) -> Device {
        match self {
            DeviceSparseTensor::Wasm(_) => Device::Wasm,
            DeviceSparseTensor::Gpu(stored) => Device::Gpu(stored.values.context().clone()),
        }
    }

    pub fn values(&self) -> Result<DeviceTensor> {
        Ok(match self {
            DeviceSparseTensor::Wasm(tensor) => sound(&tensor.values()?),
            DeviceSparseTensor::Gpu(stored) => stored.values.copy()?.into(),
        })
    }

    pub fn to_dense(&self) -> Result<DeviceTensor> {
        shape::stored_count(self.dtype(), self.shape())?;
        Ok(match self {
            DeviceSparseTensor::Wasm(tensor) => sound(&tensor.to_dense()?),
            DeviceSparseTensor::Gpu(stored) => {
                let flat = stored.raveled(&Along::default().resolve(self.shape())?.folded)?;
                let cells = flat.positions(Layout::contiguous(self.shape())?);
                cells.look_up(&flat, Lookup::Value(&stored.values, stored.fill))?.into()
            }
        })
    }

    pub fn to_host(&self) -> Result<Later<SparseTensor>> {
        match self {
            DeviceSparseTensor::Wasm(tensor) => Ok(ready(tensor.copy()?)),
            DeviceSparseTensor::Gpu(stored) => {
                let (shape, fill) = (stored.shape.clone(), stored.fill);
                Later::read(&stored.columns(), move |mut coords| {
                    let values = coords.swap_remove(shape.len());
                    SparseTensor::new(Entries { shape, coords, values, fill })
                })
            }
        }
    }

    pub fn matmul(&self, other: &DeviceTensor) -> Result<DeviceTensor> {
        check_float32(self.dtype(), Some(other.dtype))?;
        let plan = MatmulPlan::new(self.shape(), other.shape())?;
        let fill = self.fill();
        ensure!(
            fill.to_f64() == 0.0,
            Argument,
            "matmul touches stored entries only, so the fill must be 0, not {fill}"
        );
        match self {
            DeviceSparseTensor::Wasm(tensor) => {
                let call = OnWasm::of(other)?;
                call.result(tensor.matmul(&HostTensor::Dense(call.tensor.clone()))?.to_dense())
            }
            DeviceSparseTensor::Gpu(stored) => {
                let factors = stored.values.fetch(other)?.converted(DType::Float32)?;
                let mut rows = stored.segments(&Along::axis(self.shape().len() - 1).resolve(self.shape())?, true)?;
                rows.values = rows.values.converted(DType::Float32)?;
                Ok(rows.fold(Fold::Dot(&factors), &plan.shape, false)?.into())
            }
        }
    }

    /// A condition against a scalar, in the form that the host's calls take too.
    pub(super) fn scalar_test(
        &self,
        predicate: &Predicate<DeviceTensor>,
    ) -> Result<(RangeTest, Predicate<HostTensor>)> {
        let (Some(test), &Predicate { condition, operand: Operand::Scalar(scalar), eps }) =
            (predicate.range_test(self.dtype()), predicate)
        else {
            bail!(Argument, "on a device the operand of a sparse tensor must be a scalar; use toDense")
        };
        Ok((test, Predicate { condition, operand: Operand::Scalar(scalar), eps }))
    }

    /// Whether the unstored cells are among those that pass.
    pub(super) fn fill_passes(&self, test: &RangeTest, stored: bool) -> Result<bool> {
        Ok(!stored && test.passes(self.fill().to_raw(self.dtype())?))
    }

    pub fn choose(&self, predicate: &Predicate<DeviceTensor>, stored: bool) -> Result<Later<DeviceTensor>> {
        let (test, on_host) = self.scalar_test(predicate)?;
        match self {
            // Most cells pass, so the dense tensor is no larger than the result.
            _ if self.fill_passes(&test, stored)? => self.to_dense()?.choose(predicate),
            DeviceSparseTensor::Wasm(tensor) => Ok(ready(sound(&tensor.choose(&on_host, true)?))),
            DeviceSparseTensor::Gpu(stored) => DeviceTensor::from(stored.values.clone()).choose(predicate),
        }
    }

    pub fn choose_entries(
        &self,
        predicate: &Predicate<DeviceTensor>,
        stored: bool,
    ) -> Result<Later<(DeviceTensor, Vec<DeviceTensor>)>> {
        let (test, on_host) = self.scalar_test(predicate)?;
        match self.clone() {
            _ if self.fill_passes(&test, stored)? => self.to_dense()?.choose_entries(predicate),
            DeviceSparseTensor::Wasm(tensor) => {
                let (values, coords) = tensor.choose_entries(&on_host, true)?;
                Ok(ready((sound(&values), coords.iter().map(sound).collect())))
            }
            DeviceSparseTensor::Gpu(stored) => {
                compacted(&stored.values.in_range(&test)?, &stored.values.clone(), move |kept, count| {
                    let mut coords = Vec::new();
                    for column in &stored.coords {
                        coords.push(kept.values(column, count)?);
                    }
                    Ok((kept.values(&stored.values, count)?.into(), on_device(coords)))
                })
            }
        }
    }
}
