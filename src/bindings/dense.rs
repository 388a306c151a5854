//! Exports that make, read, view, copy and write tensors.

use super::args::{Index, Lengths};
use super::{Args, FromValue, Value};
use crate::dense::{Operand, Tensor};
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::view::{Spec, View};
use crate::scalar::Scalar;

/// TypeScript sends a range as `[start, stop, step]`, and an ellipsis as `[]`.
impl FromValue for Spec {
    fn from_value(value: Value, name: &str) -> Result<Spec> {
        Ok(match value {
            Value::Null => Spec::NewAxis,
            Value::List(_) => match Vec::<Option<Index>>::from_value(value, "each part of a range")?.as_slice() {
                [start, stop, step] => {
                    let [start, stop, step] = [start, stop, step].map(|part| part.as_ref().map(|part| part.0));
                    Spec::Range { start, stop, step: step.unwrap_or(1) }
                }
                _ => Spec::Ellipsis,
            },
            index => Spec::Index(Index::from_value(index, name)?.0),
        })
    }
}

fn viewed(args: &mut Args, read: fn(&mut Args) -> Result<View>) -> Result<Value> {
    Ok(on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.view(&read(args)?)?))
}

exports! {
    fn make(args) {
        let data = match (args.read::<Operand>("the data")?, args.flag("whether the data is a tensor's")?) {
            (Operand::Tensor(tensor), true) => Operand::Tensor(tensor.copy()?),
            (data, _) => data,
        };
        let lengths = args.read::<Option<Lengths>>("the shape")?;
        Tensor::from_operand(&data, lengths.as_ref().map(|lengths| &lengths.0[..]), args.read("dtype")?)?
    }

    fn full(args) {
        let (shape, value) = (args.shape()?, args.read::<Scalar>("the value")?);
        Tensor::full(&shape, value, args.read::<Option<DType>>("dtype")?.unwrap_or(value.dtype()))?
    }

    fn arange(args) {
        let (first, second) = (args.read("start")?, args.read::<Option<Scalar>>("stop")?);
        let (start, stop) = second.map_or((Scalar::Number(0.0), first), |stop| (first, stop));
        let step = args.read::<Option<Scalar>>("step")?.unwrap_or(Scalar::Number(1.0));
        Tensor::arange(start, stop, step, args.read::<Option<DType>>("dtype")?.unwrap_or(DType::Int32))?
    }

    fn get(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.get(&args.index()?)?)
    }

    fn item(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.item()?)
    }

    fn elements(args) {
        on_receiver!(args, [Dense], tensor => Value::Elements(tensor.unpacked()?))
    }

    fn view(args) {
        viewed(args, |args| Ok(View::Slice(args.read("each spec")?)))?
    }

    fn transpose(args) {
        viewed(args, |args| Ok(View::Transpose(args.read("axes")?)))?
    }

    fn squeeze(args) {
        viewed(args, |args| Ok(View::Squeeze(args.axes()?)))?
    }

    fn expand_dims(args) {
        viewed(args, |args| Ok(View::ExpandDims(args.axes()?.ok_or_else(|| Value::Absent.mismatch("axis", "given"))?)))?
    }

    fn broadcast_to(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.broadcast_to(&args.shape()?)?)
    }

    fn reshape(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.reshape(&args.lengths()?)?)
    }

    fn copy(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.copy()?)
    }

    fn astype(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.astype(args.read("dtype")?)?)
    }

    fn set(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.set(&args.index()?, args.read("the value")?)?)
    }

    fn assign(args) {
        on_receiver!(args, [Dense, Sparse], tensor => {
            tensor.assign(&args.read("the value")?, args.read::<Option<_>>("where")?.as_ref())?
        })
    }
}
