//! Exports that only devices have: opening a GPU, moving tensors, and waiting for results.
//!
//! A call that must wait answers with a ticket. JavaScript awaits [`when_due`], and then [`redeem`] is its reply.

use super::frame::read_strided;
use super::residents::Resident;
use super::{FromValue, Value};
use crate::dense::Tensor;
use crate::device::{Data, Device, DeviceSparseTensor, DeviceTensor, Later, Outcome};
use crate::error::Result;
use crate::gpu::{self, BadIndex, Context};
use js_sys::Promise;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

enum Ticket {
    Waiting(Later<Value>),
    Due(Result<Value>),
}

#[derive(Default)]
struct Tickets {
    all: Vec<Option<Box<Ticket>>>,
    free: Vec<usize>,
}

thread_local! {
    static TICKETS: RefCell<Tickets> = RefCell::default();
    /// The devices that `to()` may upload to, by number. Tensors keep earlier ones alive by themselves.
    static OPEN: RefCell<Vec<(i64, Rc<Context>)>> = RefCell::default();
    static OPENED: Cell<u32> = const { Cell::new(0) };
    /// The `GPUDevice` and `GPUBuffer` of the last `export_buffer`, which the frame cannot carry.
    static EXPORTED: RefCell<Vec<JsValue>> = RefCell::default();
}

fn swap_ticket(number: usize, ticket: Option<Ticket>) -> Option<Ticket> {
    TICKETS.with_borrow_mut(|tickets| std::mem::replace(&mut tickets.all[number], ticket.map(Box::new)).map(|old| *old))
}

#[inline(never)]
fn issue(later: Later<Value>) -> Value {
    let number = TICKETS.with_borrow_mut(|tickets| {
        tickets.free.pop().unwrap_or_else(|| {
            tickets.all.push(None);
            tickets.all.len() - 1
        })
    });
    swap_ticket(number, Some(Ticket::Waiting(later)));
    (number as i64).into()
}

#[wasm_bindgen]
pub fn when_due(number: usize) -> Promise {
    future_to_promise(async move {
        if let Some(Ticket::Waiting(later)) = swap_ticket(number, None) {
            swap_ticket(number, Some(Ticket::Due(later.wait().await)));
        }
        Ok(JsValue::UNDEFINED)
    })
}

/// Opens the device of `navigator.gpu`, and resolves to its number.
#[wasm_bindgen]
pub fn open_gpu(limit: f64) -> Promise {
    let opening = Context::open(limit as u64);
    future_to_promise(async move {
        let context = opening.await.map_err(|error| JsError::new(error.message()))?;
        OPENED.set(OPENED.get() + 1);
        OPEN.with_borrow_mut(|open| open.push((OPENED.get().into(), context)));
        Ok(OPENED.get().into())
    })
}

#[wasm_bindgen]
pub fn close_gpu(number: u32) {
    trim_gpu();
    OPEN.with_borrow_mut(|open| open.retain(|(own, _)| *own != number.into()));
}

#[wasm_bindgen]
pub fn trim_gpu() {
    OPEN.with_borrow(|open| open.iter().for_each(|(_, context)| context.trim()));
}

#[wasm_bindgen]
pub fn gpu_bytes() -> f64 {
    gpu::live_bytes() as f64
}

#[wasm_bindgen]
pub fn take_exported() -> JsValue {
    EXPORTED.with_borrow_mut(|exported| exported.pop().unwrap_or_default())
}

/// A device handle's words end with the bad index that a tensor on wasm depends on, and whether it is on a GPU.
pub type Ending = [u32; 5];

const ON_GPU: Ending = [0, 0, 0, 0, 1];

pub fn dense_resident(tensor: &DeviceTensor) -> (Resident, Ending) {
    match tensor.data.clone() {
        Data::Host(data) => (Resident::Dense(data), [0; 5]),
        Data::Wasm(data, BadIndex([tag, low, high, length])) => (Resident::Dense(data), [tag, low, high, length, 0]),
        Data::Gpu(data) => (Resident::Gpu(data), ON_GPU),
    }
}

pub fn sparse_resident(tensor: DeviceSparseTensor) -> (Resident, Vec<u32>) {
    match tensor {
        DeviceSparseTensor::Wasm(tensor) => {
            let words = [&super::sparse::to_words(&tensor)[..], &[0]].concat();
            (Resident::Sparse(tensor.store), words)
        }
        DeviceSparseTensor::Gpu(stored) => {
            let mut words = vec![stored.values.dtype as u32, 0, stored.shape.len() as u32];
            words.extend(stored.shape.iter().map(|&length| length as u32).chain([1]));
            (Resident::GpuSparse(stored), words)
        }
    }
}

pub fn from_words(resident: Resident, words: &[u32]) -> Result<Value> {
    let own = &words[..words.len() - 1];
    Ok(match resident {
        Resident::Dense(data) => {
            let bad = BadIndex(own.last_chunk().copied().unwrap_or_default());
            Value::Device(read_strided(Data::Wasm(data, bad), words))
        }
        Resident::Gpu(data) => Value::Device(read_strided(Data::Gpu(data), words)),
        Resident::Sparse(store) => DeviceSparseTensor::Wasm(super::sparse::from_words(store, own)).into(),
        Resident::GpuSparse(stored) => DeviceSparseTensor::Gpu(stored).into(),
        Resident::Vacant(_) => bail!(Disposed, "the tensor's data is gone"),
    })
}

/// A tensor on the host is an operand that the call uploads.
impl FromValue for DeviceTensor {
    fn from_value(value: Value, name: &str) -> Result<DeviceTensor> {
        match value {
            Value::Device(tensor) => Ok(tensor),
            host => Tensor::from_value(host, name).map(DeviceTensor::from),
        }
    }
}

/// A tensor whose device is meant, or a number: 0 for wasm, or one that [`open_gpu`] gave.
impl FromValue for Device {
    fn from_value(value: Value, name: &str) -> Result<Device> {
        Ok(match value {
            Value::Device(tensor) => tensor.device(),
            Value::DeviceSparse(tensor) => tensor.device(),
            Value::Scalar(_) => match i64::from_value(value, name)? {
                0 => Device::Wasm,
                number => {
                    let open = OPEN.with_borrow(|open| open.iter().find(|(own, _)| *own == number).cloned());
                    Device::Gpu(open.ok_or_else(|| error!(Gpu, "the GPU was replaced meanwhile; call to() again"))?.1)
                }
            },
            other => return Err(other.mismatch(name, "'auto', 'webgpu', 'wasm' or a tensor on a device")),
        })
    }
}

impl From<DeviceTensor> for Value {
    fn from(tensor: DeviceTensor) -> Value {
        Value::Device(tensor)
    }
}

impl From<DeviceSparseTensor> for Value {
    fn from(tensor: DeviceSparseTensor) -> Value {
        Value::DeviceSparse(tensor)
    }
}

impl<T: Into<Value> + 'static> From<Later<T>> for Value {
    fn from(later: Later<T>) -> Value {
        issue(later.map(|result| Ok(result.into())))
    }
}

impl From<Outcome> for Value {
    fn from(outcome: Outcome) -> Value {
        match outcome {
            Outcome::Later(later) => later.into(),
            Outcome::Tensor(tensor) => tensor.into(),
        }
    }
}

exports! {
    fn redeem(args) {
        let number = args.read::<i64>("the ticket")? as usize;
        // Only a call that ran out of memory is tried again.
        let Some(Ticket::Due(result)) = swap_ticket(number, None) else {
            bail!(OutOfMemory, "wasm memory had no room for the result; dispose tensors or work in smaller parts")
        };
        TICKETS.with_borrow_mut(|tickets| tickets.free.push(number));
        result?
    }

    fn to_device(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.to(&args.read("the device")?)?)
    }

    fn to_host(args) {
        on_receiver!(args, [Device, DeviceSparse], tensor => tensor.to_host()?)
    }

    fn device_elements(args) {
        args.read::<DeviceTensor>("the receiver")?.read(false)?.map(|tensor| tensor.unpacked().map(Value::Elements))
    }

    fn export_buffer(args) {
        let (objects, later) = args.read::<DeviceTensor>("the receiver")?.export()?;
        EXPORTED.set(objects.into());
        later
    }
}
