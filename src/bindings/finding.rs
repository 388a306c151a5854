//! Exports that find things: masks, questions, extremes, choosing, and selecting by a mask.

use super::Args;
use crate::condition::{Condition, End, Extreme, Logic, Tolerance};
use crate::cpu::extremes::Search;
use crate::dense::{self, Operand, Question, Tensor, Wanted};
use crate::error::Result;

pub fn search(args: &mut Args) -> Result<Search> {
    Ok(Search { extreme: args.choice("the extreme", &[Extreme::Max, Extreme::Min])?, skip_nan: args.flag("skipNaN")? })
}

exports! {
    fn compare(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.compare(&args.predicate()?)?)
    }

    fn matches(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.matches(&args.predicate()?)?)
    }

    fn between(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.between(&args.read("lo")?, &args.read("hi")?)?)
    }

    fn is_close(args) {
        on_receiver!(args, [Dense, Sparse], tensor => {
            tensor.is_close(&args.read("the operand")?, Tolerance::new(args.read("rtol")?, args.read("atol")?)?)?
        })
    }

    fn is_in(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.is_in(&args.read("the values")?)?)
    }

    fn logic(args) {
        on_receiver!(args, [Dense, Sparse], tensor => {
            tensor.logic(args.choice("the operation", &[Logic::And, Logic::Or, Logic::Xor])?, &args.read("the operand")?)?
        })
    }

    fn not(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.not()?)
    }

    fn equals(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.equals(&args.read("the operand")?)?)
    }

    fn ask(args) {
        on_receiver!(args, [Dense], tensor => tensor.ask(args.choice("the question", Question::ALL)?, &args.along()?)?)
    }

    fn extreme_value(args) {
        on_receiver!(args, [Dense], tensor => tensor.extreme(search(args)?, Wanted::Value, &args.along()?)?)
    }

    fn extreme_index(args) {
        on_receiver!(args, [Dense], tensor => tensor.extreme(search(args)?, Wanted::Index, &args.along_one()?)?)
    }

    fn extreme_coords(args) {
        on_receiver!(args, [Dense], tensor => tensor.extreme_coords(search(args)?)?)
    }

    fn choose(args) {
        on_receiver!(args, [Dense], tensor => tensor.choose(&args.predicate()?)?)
    }

    fn choose_indexed(args) {
        on_receiver!(args, [Dense], tensor => tensor.choose_indexed(&args.predicate()?)?)
    }

    fn choose_entries(args) {
        on_receiver!(args, [Dense], tensor => tensor.choose_entries(&args.predicate()?)?)
    }

    fn choose_between(args) {
        let (a, b) = (args.read("the first argument")?, args.read("the second argument")?);
        Tensor::choose_between(a, b, args.choice("the condition", Condition::ALL)?, args.eps()?)?
    }

    fn count_where(args) {
        on_receiver!(args, [Dense], tensor => tensor.count_where(&args.predicate()?, &args.along()?)?)
    }

    fn find_where(args) {
        on_receiver!(args, [Dense], tensor => {
            tensor.find_where(args.choice("the end", &[End::First, End::Last])?, &args.predicate()?, &args.along_one()?)?
        })
    }

    fn replace_where(args) {
        on_receiver!(args, [Dense], tensor => tensor.replace_where(&args.predicate()?, &args.read("the replacement")?)?)
    }

    fn filter(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.filter(&args.read("the mask")?, args.read("axis")?)?)
    }

    fn flatnonzero(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.flatnonzero()?)
    }

    fn nonzero(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.nonzero()?)
    }

    fn argwhere(args) {
        on_receiver!(args, [Dense, Sparse], tensor => tensor.argwhere()?)
    }

    fn select(args) {
        let mask = args.read::<Operand>("the mask")?.to_tensor(None)?;
        dense::select(&mask, &args.read("the first choice")?, &args.read("the second choice")?, args.read("dtype")?)?
    }
}
