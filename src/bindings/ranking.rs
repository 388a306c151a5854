//! Exports that select by index, and that rank.

use crate::dense::{self, Operand, Suppression, Tensor};
use crate::operation::{BoxFormat, Scatter, Side};

exports! {
    fn take(args) {
        on_receiver!(args, [Dense, Sparse, Device], tensor => tensor.take(&args.read("the indices")?, args.read("axis")?)?)
    }

    fn take_along_axis(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.take_along_axis(&args.read("the indices")?, args.axis_or(-1)?)?)
    }

    fn scatter(args) {
        on_receiver!(args, [Dense, Sparse], tensor => {
            let how = args.choice("the write", Scatter::ALL)?;
            tensor.scatter(how, &args.read("the indices")?, &args.read("the values")?, args.read("axis")?)?
        })
    }

    fn unravel_index(args) {
        dense::unravel_index(&args.read("the index")?, &args.shape()?)?
    }

    fn ravel_index(args) {
        dense::ravel_index(&args.read::<Vec<Operand>>("the coordinates")?, &args.shape()?)?
    }

    fn topk(args) {
        on_receiver!(args, [Dense, Device], tensor => {
            tensor.topk(args.count("k", None)?, args.axis_or(-1)?, args.read::<Option<bool>>("largest")?.unwrap_or(true))?
        })
    }

    fn sort(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.sort(args.axis_or(-1)?, args.flag("descending")?)?)
    }

    fn argsort(args) {
        on_receiver!(args, [Dense, Device], tensor => tensor.argsort(args.axis_or(-1)?, args.flag("descending")?)?)
    }

    fn unique(args) {
        on_receiver!(args, [Dense], tensor => Vec::from(tensor.unique()?))
    }

    fn searchsorted(args) {
        on_receiver!(args, [Dense], tensor => tensor.searchsorted(&args.read("the values")?, args.choice("side", Side::ALL)?)?)
    }

    fn bincount(args) {
        on_receiver!(args, [Dense], tensor => {
            tensor.bincount(args.count("minLength", Some(0))?, args.read::<Option<_>>("weights")?.as_ref())?
        })
    }

    fn nms(args) {
        let (boxes, scores): (Tensor, Tensor) = (args.read("the boxes")?, args.read("the scores")?);
        let options = Suppression {
            iou_threshold: args.read::<Option<f64>>("iouThreshold")?.unwrap_or(0.5),
            score_threshold: args.read("scoreThreshold")?,
            max_count: args.count("maxCount", Some(usize::MAX))?,
            classes: args.read("classes")?,
            format: args.choice("format", BoxFormat::ALL)?,
        };
        dense::nms(&boxes, &scores, &options)?
    }
}
