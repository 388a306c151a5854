//! Where a call runs, and how its operands get there.

use super::{Data, DeviceTensor, Later, Outcome};
use crate::dense::{Answer, Operand, Predicate, Tensor};
use crate::dtype::DType;
use crate::error::{Error, Result};
use crate::gpu::{Array, BadIndex, Context};
use crate::layout::shape;
use std::cell::Cell;
use std::rc::Rc;

pub enum Device {
    Wasm,
    Gpu(Rc<Context>),
}

/// A call's receiver, in the form that its device works on.
pub enum Place {
    Wasm(OnWasm),
    Gpu(Array),
}

/// A call on wasm. It collects the first bad index that its operands depend on, and hands that to its results.
pub struct OnWasm {
    pub tensor: Tensor,
    bad: Cell<BadIndex>,
}

impl DeviceTensor {
    pub(super) fn place(&self) -> Place {
        let on_wasm = |data, bad| Place::Wasm(OnWasm { tensor: self.over(data), bad: Cell::new(bad) });
        match self.data.clone() {
            Data::Host(data) => on_wasm(data, BadIndex::default()),
            Data::Wasm(data, bad) => on_wasm(data, bad),
            Data::Gpu(data) => Place::Gpu(self.over(data)),
        }
    }

    pub fn device(&self) -> Device {
        match self.place() {
            Place::Wasm(_) => Device::Wasm,
            Place::Gpu(array) => Device::Gpu(array.context().clone()),
        }
    }

    pub(super) fn on_host(&self) -> Option<Tensor> {
        if let Data::Host(data) = &self.data { Some(self.over(data.clone())) } else { None }
    }
}

impl From<Tensor> for DeviceTensor {
    fn from(tensor: Tensor) -> DeviceTensor {
        tensor.over(Data::Host(tensor.data.clone()))
    }
}

impl From<Array> for DeviceTensor {
    fn from(array: Array) -> DeviceTensor {
        array.over(Data::Gpu(array.data.clone()))
    }
}

impl Tensor {
    pub(super) fn on_wasm(&self, bad: BadIndex) -> DeviceTensor {
        self.over(Data::Wasm(self.data.clone(), bad))
    }
}

fn elsewhere() -> Error {
    error!(Argument, "the operands are on different devices; move one with (await x.toTensor()).to(y)")
}

impl OnWasm {
    /// Refuses a tensor that is on a GPU.
    pub fn of(tensor: &DeviceTensor) -> Result<OnWasm> {
        if let Place::Wasm(call) = tensor.place() { Ok(call) } else { Err(elsewhere()) }
    }

    pub fn note(&self, bad: BadIndex) {
        if self.bad.get().found().is_none() {
            self.bad.set(bad);
        }
    }

    pub fn fetch(&self, other: &DeviceTensor) -> Result<Tensor> {
        let other = OnWasm::of(other)?;
        self.note(other.bad.get());
        Ok(other.tensor)
    }

    pub fn operand(&self, operand: &Operand<DeviceTensor>) -> Result<Operand> {
        operand.split().or_else(|tensor| self.fetch(tensor).map(Operand::Tensor))
    }

    pub fn predicate(&self, predicate: &Predicate<DeviceTensor>) -> Result<Predicate> {
        Ok(Predicate { condition: predicate.condition, operand: self.operand(&predicate.operand)?, eps: predicate.eps })
    }

    pub fn adopt(&self, tensor: &Tensor) -> DeviceTensor {
        tensor.on_wasm(self.bad.get())
    }

    pub fn result(&self, tensor: Result<Tensor>) -> Result<DeviceTensor> {
        Ok(self.adopt(&tensor?))
    }

    pub fn later<T: 'static>(&self, value: T) -> Later<T> {
        Later::ready(self.bad.get(), value)
    }

    pub fn outcome(&self, answer: Result<Answer>) -> Result<Outcome> {
        Ok(match answer? {
            Answer::Value(value) => Outcome::Later(self.later(value)),
            Answer::Tensor(tensor) => Outcome::Tensor(self.adopt(&tensor)),
        })
    }
}

pub fn upload(context: &Rc<Context>, tensor: &Tensor) -> Result<Array> {
    shape::stored_count(tensor.dtype, tensor.shape())?;
    let whole = tensor.layout.is_contiguous() && tensor.layout.offset() == 0;
    let tensor = if whole { tensor.clone() } else { tensor.copy()? };
    Array::upload(context, tensor.dtype, tensor.shape(), tensor.data.borrow().bytes())
}

impl Array {
    /// An operand on this array's device. One element from the host needs no upload.
    pub(super) fn fetch(&self, other: &DeviceTensor) -> Result<Array> {
        let context = self.context();
        if let Some(tensor) = other.on_host() {
            if tensor.size() != 1 {
                return upload(context, &tensor);
            }
            return Array::constant(context, tensor.dtype, tensor.raw(tensor.layout.offset()))
                .broadcast_to(tensor.shape());
        }
        let Place::Gpu(other) = other.place() else { return Err(elsewhere()) };
        if !Rc::ptr_eq(context, other.context()) {
            context.check_not_lost().and(other.context().check_not_lost())?;
            return Err(elsewhere());
        }
        Ok(other)
    }

    /// As [`Array::fetch`], converted. A scalar must fit the dtype.
    pub(super) fn fetch_as(&self, operand: &Operand<DeviceTensor>, dtype: DType) -> Result<Array> {
        match operand.split() {
            Ok(host) => self.fetch(&host.to_tensor(Some(dtype))?.into_dtype(dtype)?.into()),
            Err(tensor) => self.fetch(tensor)?.converted(dtype),
        }
    }

    pub(super) fn broadcast_with(&self, other: &[usize]) -> Result<Array> {
        self.broadcast_to(&shape::broadcast(self.shape(), other)?)
    }
}

impl Operand<DeviceTensor> {
    /// The operand as a dense call takes it, or else the tensor that is on a device.
    pub(super) fn split(&self) -> std::result::Result<Operand, &DeviceTensor> {
        match self {
            Operand::Scalar(scalar) => Ok(Operand::Scalar(*scalar)),
            Operand::Literal(literal) => Ok(Operand::Literal(literal.clone())),
            Operand::Tensor(tensor) => tensor.on_host().map(Operand::Tensor).ok_or(tensor),
        }
    }

    /// A tensor as it is, and a scalar as a 0-d float64, which keeps its truth.
    pub(super) fn to_tensor(&self) -> Result<DeviceTensor> {
        match self.split() {
            Ok(host) => Ok(host.to_tensor(Some(DType::Float64))?.into()),
            Err(tensor) => Ok(tensor.clone()),
        }
    }

    /// Unless it is a scalar.
    pub(super) fn tensor(&self) -> Option<DeviceTensor> {
        match self {
            Operand::Scalar(_) => None,
            Operand::Literal(literal) => Some(literal.clone().into()),
            Operand::Tensor(tensor) => Some(tensor.clone()),
        }
    }

    pub(super) fn shape(&self) -> &[usize] {
        match self {
            Operand::Scalar(_) => &[],
            Operand::Literal(literal) => literal.shape(),
            Operand::Tensor(tensor) => tensor.shape(),
        }
    }
}
