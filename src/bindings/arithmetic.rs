//! Exports for arithmetic, totals, products and joins.

use super::{FromValue, Value};
use crate::dense::{Operand, Tensor};
use crate::device::DeviceTensor;
use crate::operation::{Binary, Join, Total, Unary};
use crate::sparse::HostTensor;

exports! {
    fn binary(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => {
            let operation = args.choice("the operation", Binary::ALL)?;
            tensor.binary(operation, &args.read("the operand")?, args.flag("whether it is reversed")?)?
        })
    }

    // `sub(a, b)` and `div(a, b)` where neither is a tensor. Two scalars meet in the dtype that they have by themselves.
    fn binary_of_data(args) {
        let operation = args.choice("the operation", Binary::ALL)?;
        match (args.read::<Operand>("the first operand")?, args.read::<Operand>("the second operand")?) {
            (Operand::Scalar(a), Operand::Scalar(b)) => {
                Tensor::full(&[], a, a.dtype().promote(b.dtype()))?.binary(operation, &Operand::Scalar(b), false)?
            }
            (a @ Operand::Scalar(_), b) => b.to_tensor(None)?.binary(operation, &a, true)?,
            (a, b) => a.to_tensor(None)?.binary(operation, &b, false)?,
        }
    }

    fn unary(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.unary(args.choice("the operation", Unary::ALL)?)?)
    }

    fn clip(args) {
        on_receiver!(args, [Dense, Device], tensor => {
            tensor.clip(args.read::<Option<_>>("lo")?.as_ref(), args.read::<Option<_>>("hi")?.as_ref())?
        })
    }

    fn total(args) {
        on_receiver!(args, [Dense, Device], tensor => {
            tensor.total(args.choice("the total", Total::ALL)?, &args.along()?, args.flag("skipNaN")?)?
        })
    }

    fn cumsum(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.cumsum(args.read("axis")?)?)
    }

    fn softmax(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.softmax(args.axis_or(-1)?)?)
    }

    fn matmul(args) {
        match args.value()? {
            Value::Device(left) => Value::from(left.matmul(&args.read("the operand")?)?),
            Value::DeviceSparse(left) => left.matmul(&args.read("the operand")?)?.into(),
            left => match (HostTensor::from_value(left, "the receiver")?, args.read("the operand")?) {
                (HostTensor::Sparse(left), right) => left.matmul(&right)?.into(),
                (HostTensor::Dense(left), HostTensor::Sparse(right)) => right.premultiplied(&left)?.into(),
                (HostTensor::Dense(left), HostTensor::Dense(right)) => left.matmul(&right)?.into(),
            },
        }
    }

    fn join(args) {
        let (join, parts) = (args.choice("the join", Join::ALL)?, args.value()?);
        if matches!(&parts, Value::List(parts) if parts.iter().any(Value::is_on_device)) {
            Value::from(DeviceTensor::join(join, &Vec::from_value(parts, "the tensors")?, args.axis_or(0)?)?)
        } else {
            HostTensor::join(join, &Vec::from_value(parts, "the tensors")?, args.axis_or(0)?)?.into()
        }
    }
}
