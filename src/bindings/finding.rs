//! Exports that find things: masks, questions, extremes, choosing, and selecting by a mask.

use super::{Args, FromValue, Value};
use crate::condition::{Condition, End, Extreme, Logic, Tolerance};
use crate::cpu::extremes::Search;
use crate::dense::{self, Operand, Question, Tensor, Wanted};
use crate::device;
use crate::error::Result;

pub fn search(args: &mut Args) -> Result<Search> {
    Ok(Search { extreme: args.choice("the extreme", &[Extreme::Max, Extreme::Min])?, skip_nan: args.flag("skipNaN")? })
}

/// The three operands of `where`.
fn choices<T: FromValue>([mask, a, b]: [Value; 3]) -> Result<[T; 3]> {
    Ok([
        T::from_value(mask, "the mask")?,
        T::from_value(a, "the first choice")?,
        T::from_value(b, "the second choice")?,
    ])
}

exports! {
    fn compare(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.compare(&args.predicate()?)?)
    }

    fn matches(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.matches(&args.predicate()?)?)
    }

    fn between(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.between(&args.read("lo")?, &args.read("hi")?)?)
    }

    fn is_close(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => {
            tensor.is_close(&args.read("the operand")?, Tolerance::new(args.read("rtol")?, args.read("atol")?)?)?
        })
    }

    fn is_in(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.is_in(&args.read("the values")?)?)
    }

    fn logic(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => {
            tensor.logic(args.choice("the operation", &[Logic::And, Logic::Or, Logic::Xor])?, &args.read("the operand")?)?
        })
    }

    fn not(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.not()?)
    }

    fn equals(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.equals(&args.read("the operand")?)?)
    }

    fn ask(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.ask(args.choice("the question", Question::ALL)?, &args.along()?)?)
    }

    fn extreme_value(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.extreme(search(args)?, Wanted::Value, &args.along()?)?)
    }

    fn extreme_index(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.extreme(search(args)?, Wanted::Index, &args.along_one()?)?)
    }

    fn extreme_coords(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.extreme_coords(search(args)?)?)
    }

    fn choose(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.choose(&args.predicate()?)?)
    }

    fn choose_indexed(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.choose_indexed(&args.predicate()?)?)
    }

    fn choose_entries(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.choose_entries(&args.predicate()?)?)
    }

    fn choose_between(args) {
        let (a, b) = (args.read("the first argument")?, args.read("the second argument")?);
        Tensor::choose_between(a, b, args.choice("the condition", Condition::ALL)?, args.eps()?)?
    }

    fn count_where(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.count_where(&args.predicate()?, &args.along()?)?)
    }

    fn find_where(args) {
        on_receiver!(args, [Dense, Device], tensor => {
            tensor.find_where(args.choice("the end", &[End::First, End::Last])?, &args.predicate()?, &args.along_one()?)?
        })
    }

    fn replace_where(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.replace_where(&args.predicate()?, &args.read("the replacement")?)?)
    }

    fn filter(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.filter(&args.read("the mask")?, args.read("axis")?)?)
    }

    fn flatnonzero(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.flatnonzero()?)
    }

    fn nonzero(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.nonzero()?)
    }

    fn argwhere(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.argwhere()?)
    }

    fn select(args) {
        let values = [args.value()?, args.value()?, args.value()?];
        if values.iter().any(Value::is_on_device) {
            let [mask, a, b] = choices(values)?;
            Value::from(device::select(&mask, &a, &b, args.read("dtype")?)?)
        } else {
            let [mask, a, b]: [Operand; 3] = choices(values)?;
            dense::select(&mask.to_tensor(None)?, &a, &b, args.read("dtype")?)?.into()
        }
    }
}
