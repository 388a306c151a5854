//! Exports for arithmetic, totals, products and joins.

use crate::dense::{Operand, Tensor};
use crate::operation::{Binary, Join, Total, Unary};
use crate::sparse::HostTensor;

exports! {
    fn binary(args) {
        on_receiver!(args, [Dense, Sparse], tensor => {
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
        on_receiver!(args, [Dense, Sparse], tensor => tensor.unary(args.choice("the operation", Unary::ALL)?)?)
    }

    fn clip(args) {
        on_receiver!(args, [Dense], tensor => {
            tensor.clip(args.read::<Option<_>>("lo")?.as_ref(), args.read::<Option<_>>("hi")?.as_ref())?
        })
    }

    fn total(args) {
        on_receiver!(args, [Dense], tensor => {
            tensor.total(args.choice("the total", Total::ALL)?, &args.along()?, args.flag("skipNaN")?)?
        })
    }

    fn cumsum(args) {
        on_receiver!(args, [Dense], tensor => tensor.cumsum(args.read("axis")?)?)
    }

    fn softmax(args) {
        on_receiver!(args, [Dense], tensor => tensor.softmax(args.axis_or(-1)?)?)
    }

    fn matmul(args) {
        match (args.read("the receiver")?, args.read("the operand")?) {
            (HostTensor::Sparse(left), right) => left.matmul(&right)?,
            (HostTensor::Dense(left), HostTensor::Sparse(right)) => HostTensor::Dense(right.premultiplied(&left)?),
            (HostTensor::Dense(left), HostTensor::Dense(right)) => HostTensor::Dense(left.matmul(&right)?),
        }
    }

    fn join(args) {
        let join = args.choice("the join", Join::ALL)?;
        HostTensor::join(join, &args.read::<Vec<_>>("the tensors")?, args.axis_or(0)?)?
    }
}
