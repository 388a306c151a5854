use crate::samples::*;
use ndsift::condition::Extreme;
use ndsift::cpu::extremes::Search;
use ndsift::dense::{Tensor, Wanted};
use ndsift::layout::reduction::Along;
use ndsift::scalar::Scalar;
use std::cmp::Ordering;
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

fn naive_index(lane: &[Scalar], search: Search) -> Option<usize> {
    let wins = if search.extreme == Extreme::Max { Ordering::Greater } else { Ordering::Less };
    let mut best: Option<usize> = None;
    for (index, &value) in lane.iter().enumerate() {
        match value.to_f64().is_nan() {
            true if search.skip_nan => {}
            true => return Some(index),
            false if best.is_none_or(|best| order(value, lane[best]) == Some(wins)) => best = Some(index),
            false => {}
        }
    }
    best
}

fn check(x: &Tensor, axis: usize, search: Search) {
    let (elements, bits, (length, stride)) = (values(x), raws(x), x.layout.axis(axis));
    let (mut indices, mut winners) = (Vec::new(), Vec::new());
    for lane in 0..x.size() / length {
        let at = |index: usize| if axis == 0 { index * stride as usize + lane } else { lane * length + index };
        let index = naive_index(&(0..length).map(|index| elements[at(index)]).collect::<Vec<_>>(), search);
        indices.push(Scalar::Number(index.map_or(-1.0, |index| index as f64)));
        winners.push(bits[at(index.unwrap_or(0))]);
    }
    let run = |wanted| x.lane_extremes(search, wanted, &Along::axis(axis)).unwrap();
    assert_eq!(values(&run(Wanted::Index).1.unwrap()), indices, "{} axis {axis} {search:?}", label(x));
    assert_eq!(raws(&run(Wanted::Value).0), winners, "{} axis {axis} {search:?}", label(x));
}

fn any_search(random: &mut Random) -> Search {
    Search { extreme: [Extreme::Max, Extreme::Min][random.below(2)], skip_nan: random.below(2) == 0 }
}

#[test]
fn a_lane_of_each_length() {
    each_sample(|x, random| (0..2).filter(|_| x.size() > 0).for_each(|_| check(x, 0, any_search(random))));
}

#[test]
fn rows_of_each_length_across_an_outer_axis() {
    each_sample(|x, random| {
        let rows = 1 + random.below(6);
        check(&random.tensor(x.dtype, &[rows, x.size()]), 0, any_search(random));
    });
}

#[test]
fn many_short_lanes() {
    each_sample(|x, random| {
        if (1..=40).contains(&x.size()) {
            check(&random.tensor(x.dtype, &[35, x.size()]), 1, any_search(random));
        }
    });
}
