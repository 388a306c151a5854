//! Exports for arithmetic, totals, products and joins.

use crate::dense::{Operand, Tensor};
use crate::operation::{Binary, Join, Total, Unary};

exports! {
    fn binary(args) {
        on_receiver!(args, [Dense], tensor => {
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
        on_receiver!(args, [Dense], tensor => tensor.unary(args.choice("the operation", Unary::ALL)?)?)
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
        on_receiver!(args, [Dense], tensor => tensor.matmul(&args.read("the operand")?)?)
    }

    fn join(args) {
        let join = args.choice("the join", Join::ALL)?;
        Tensor::join(join, &args.read::<Vec<Tensor>>("the tensors")?, args.axis_or(0)?)?
    }
}
