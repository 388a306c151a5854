//! Which axes a reduction folds, and the shape that it leaves.

use super::Layout;
use super::shape::{Shown, resolve_axes};
use crate::error::Result;

/// The `axis` and `keepdims` options.
#[derive(Clone, Debug, Default)]
pub struct Along {
    pub axes: Option<Vec<i64>>,
    pub keepdims: bool,
}

impl Along {
    pub fn axis(axis: usize) -> Along {
        Along { axes: Some(vec![axis as i64]), keepdims: false }
    }

    /// Whether the answer is a JavaScript value, and not a tensor.
    pub fn gives_value(&self) -> bool {
        self.axes.is_none() && !self.keepdims
    }

    pub fn resolve(&self, shape: &[usize]) -> Result<Reduction> {
        let named = self.axes.as_ref().map(|axes| resolve_axes(axes, shape.len())).transpose()?;
        let mut reduction = Reduction::default();
        for (axis, &length) in shape.iter().enumerate() {
            if named.as_ref().is_none_or(|named| named.contains(&axis)) {
                reduction.folded.push(axis);
                reduction.shape.extend(self.keepdims.then_some(1));
            } else {
                reduction.kept.push(axis);
                reduction.shape.push(length);
            }
        }
        Ok(reduction)
    }
}

/// Each element of the result folds one lane: the elements that agree on the kept axes, in row-major order.
#[derive(Clone, Debug, Default)]
pub struct Reduction {
    pub kept: Vec<usize>,
    pub folded: Vec<usize>,
    /// Of the result.
    pub shape: Vec<usize>,
}

/// The fewest elements that fill a vector of any dtype.
pub const SHORTEST_RUN: usize = 16;

impl Reduction {
    /// The length of a lane of a dense tensor. It saturates only where there are no lanes.
    pub fn lane_length(&self, shape: &[usize]) -> usize {
        self.folded.iter().fold(1, |length: usize, &axis| length.saturating_mul(shape[axis]))
    }

    /// Refuses lanes with nothing in them, which have no extreme.
    pub fn check_not_empty(&self, shape: &[usize]) -> Result<()> {
        let empty = self.folded.iter().any(|&axis| shape[axis] == 0);
        ensure!(
            !empty,
            Empty,
            "there is nothing to choose from along axes {} of shape {}",
            Shown(&self.folded),
            Shown(shape)
        );
        Ok(())
    }

    /// The layout whose row-major walk gives one whole lane after another.
    pub fn by_lane(&self, layout: &Layout) -> Layout {
        layout.permuted(&[&self.kept[..], &self.folded[..]].concat())
    }

    /// The layout whose row-major walk gives the first element of every lane, then the second, and so on.
    pub fn by_row(&self, layout: &Layout) -> Layout {
        layout.permuted(&[&self.folded[..], &self.kept[..]].concat())
    }

    /// Whether sweeping whole rows is quicker than scanning lanes, because lanes are short or run across memory.
    pub fn suits_sweep(&self, layout: &Layout) -> bool {
        let length = self.lane_length(layout.shape());
        let across = layout.closest_axis().is_some_and(|axis| self.kept.contains(&axis));
        length != 0 && layout.size() / length >= SHORTEST_RUN && (across || length < SHORTEST_RUN)
    }
}
