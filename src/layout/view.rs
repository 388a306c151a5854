//! What a view does to the axes, worked out from the shape alone, so that dense, sparse and device tensors share it.

use super::shape::{Shown, check_rank, resolve_axes, resolve_index};
use crate::error::Result;

/// One argument of `view`.
#[derive(Clone, Copy, Debug)]
pub enum Spec {
    Index(i64),
    Range { start: Option<i64>, stop: Option<i64>, step: i64 },
    Ellipsis,
    NewAxis,
}

/// The calls that only rearrange axes.
#[derive(Clone, Debug)]
pub enum View {
    Slice(Vec<Spec>),
    Transpose(Option<Vec<i64>>),
    Squeeze(Option<Vec<i64>>),
    ExpandDims(Vec<i64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MappedAxis {
    /// The axis of the source that this one moves along; `None` for a new axis.
    pub source: Option<usize>,
    pub length: usize,
    /// 1 where the length is under 2, so that steps stay small however many views are chained.
    pub step: isize,
}

/// Element `i` of a view is element `origin + Σ i[a] * axes[a].step` of its source, each term on its own axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AxisMap {
    /// A coordinate for each axis of the source. An axis that no view axis names stays there.
    pub origin: Vec<usize>,
    pub axes: Vec<MappedAxis>,
}

const NEW_AXIS: MappedAxis = MappedAxis { source: None, length: 1, step: 1 };

impl View {
    pub fn resolve(&self, shape: &[usize]) -> Result<AxisMap> {
        let rank = shape.len();
        let whole = |axis: usize| MappedAxis { source: Some(axis), length: shape[axis], step: 1 };
        let mut map = AxisMap { origin: vec![0; rank], axes: Vec::new() };
        match self {
            View::Slice(specs) => slice(&mut map, shape, specs)?,
            View::Transpose(None) => map.axes.extend((0..rank).rev().map(whole)),
            View::Transpose(Some(axes)) => {
                ensure!(axes.len() == rank, Shape, "axes {} must name each of {rank} axes once", Shown(axes));
                map.axes.extend(resolve_axes(axes, rank)?.into_iter().map(whole));
            }
            View::Squeeze(axes) => {
                let named = axes.as_ref().map(|axes| resolve_axes(axes, rank)).transpose()?;
                for (axis, &length) in shape.iter().enumerate() {
                    let dropped = named.as_ref().map_or(length == 1, |named| named.contains(&axis));
                    ensure!(!dropped || length == 1, Shape, "axis {axis} of {} has not length 1", Shown(shape));
                    map.axes.extend((!dropped).then(|| whole(axis)));
                }
            }
            View::ExpandDims(axes) => {
                check_rank(rank + axes.len())?;
                let added = resolve_axes(axes, rank + axes.len())?;
                map.axes.extend((0..rank).map(whole));
                for axis in (0..rank + axes.len()).filter(|axis| added.contains(axis)) {
                    map.axes.insert(axis, NEW_AXIS);
                }
            }
        }
        check_rank(map.axes.len())?;
        Ok(map)
    }
}

fn slice(map: &mut AxisMap, shape: &[usize], specs: &[Spec]) -> Result<()> {
    let named = specs.iter().filter(|spec| matches!(spec, Spec::Index(_) | Spec::Range { .. })).count();
    ensure!(named <= shape.len(), Index, "{named} indices are too many for shape {}", Shown(shape));
    let ellipses = specs.iter().filter(|spec| matches!(spec, Spec::Ellipsis)).count();
    ensure!(ellipses <= 1, Argument, "'...' may stand only once");

    let mut axis = 0;
    for spec in specs.iter().chain((ellipses == 0).then_some(&Spec::Ellipsis)) {
        match *spec {
            Spec::NewAxis => map.axes.push(NEW_AXIS),
            Spec::Ellipsis => {
                for _ in named..shape.len() {
                    map.axes.push(MappedAxis { source: Some(axis), length: shape[axis], step: 1 });
                    axis += 1;
                }
            }
            Spec::Index(index) => {
                map.origin[axis] = resolve_index(index, axis, shape[axis])?;
                axis += 1;
            }
            Spec::Range { start, stop, step } => {
                ensure!(step != 0, Argument, "the step of a range cannot be 0");
                let (first, length) = clamp_range(start, stop, step, shape[axis] as i64);
                map.origin[axis] = first;
                map.axes.push(MappedAxis {
                    source: Some(axis),
                    length,
                    step: if length > 1 { step as isize } else { 1 },
                });
                axis += 1;
            }
        }
    }
    Ok(())
}

/// The first position and the length of a Python slice.
fn clamp_range(start: Option<i64>, stop: Option<i64>, step: i64, length: i64) -> (usize, usize) {
    let (low, high) = if step > 0 { (0, length) } else { (-1, length - 1) };
    let clamp = |end: i64| (if end < 0 { end + length } else { end }).max(low).min(high);
    let first = start.map_or(if step > 0 { low } else { high }, clamp);
    let end = stop.map_or(if step > 0 { high } else { low }, clamp);
    match (end - first) * step.signum() {
        ..=0 => (0, 0),
        span => (first as usize, (span as u64).div_ceil(step.unsigned_abs()) as usize),
    }
}
