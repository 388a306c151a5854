//! Exports that lay out the epochs of a loader. Each reads the loader's settings, and then the number of an epoch.

use super::Args;
use crate::batch::{LastBatch, Schedule};
use crate::error::Result;
use crate::scalar::Scalar;

fn schedule(args: &mut Args) -> Result<Schedule> {
    let (rows, batch_size) = (args.count("the rows", None)?, args.whole("batchSize", 1, None)?);
    let last_batch = args.choice("lastBatch", LastBatch::ALL)?;
    let (parts, part) = (args.whole("parts", 1, Some(1))?, args.whole("part", 0, Some(0))?);
    let (shuffle, seed, drawn) = (args.flag("shuffle")?, args.read::<Option<Scalar>>("seed")?, args.read("the seed")?);
    ensure!(
        !shuffle || parts == 1 || seed.is_some(),
        Argument,
        "shuffled parts need a seed, so that every part sees the same order"
    );
    let seed = seed.unwrap_or(drawn);
    let Some(seed) = seed.to_integer().filter(|_| !matches!(seed, Scalar::Bool(_))) else {
        bail!(Argument, "seed must be a whole number, got {seed}");
    };
    Schedule { rows, batch_size, last_batch, seed: shuffle.then_some(seed as u64), parts, part }.checked()
}

exports! {
    fn epoch_extent(args) {
        let extent = schedule(args)?.extent(args.whole("the epoch", 0, None)?);
        (extent.rows as i64, extent.pad as i64)
    }

    fn epoch_order(args) {
        super::Value::Elements(schedule(args)?.order(args.whole("the epoch", 0, None)?)?)
    }
}
