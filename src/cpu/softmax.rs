//! The terms of a softmax, and the whole of one for long float32 lanes such as a language model's logits.

use super::elementwise::{Group, each_vector};
use super::rows::copy_run;
use super::transcendental::scaled_exponential;
use crate::element::Element;
use crate::simd::Vector;
use bytemuck::{cast_slice, cast_slice_mut};

/// Shorter lanes are quicker done together, a pass at a time.
pub const SHORTEST_LANE: usize = 256;
/// The groups whose terms add up in float32 before their sum joins one in float64.
const GROUPS: usize = 128;

/// `e^(x - peak)`, times a factor that cancels in the softmax.
pub fn terms<T: Element>(source: &[Group], peaks: &[Group], target: &mut [Group]) {
    let exponential = scaled_exponential::<T>();
    each_vector(source, peaks, target, inlined!(|x: Vector, peak| exponential(x.sub::<T>(peak))));
}

/// Sums the terms as it makes them, and scales them where they lie.
pub fn normalise(lane: &[f32], peak: f32, target: &mut [f32]) {
    let ((groups, rest), (slots, rest_slots)) = (lane.as_chunks::<16>(), target.as_chunks_mut::<16>());
    let (mut last, mut last_terms) = ([[f32::NEG_INFINITY; 16]], [[0.0; 16]]);
    copy_run(cast_slice(rest), cast_slice_mut(&mut last[0]));
    let mut sum = summed_terms(&last, peak, &mut last_terms);
    for (groups, slots) in groups.chunks(GROUPS).zip(slots.chunks_mut(GROUPS)) {
        sum += summed_terms(groups, peak, slots);
    }
    let factor = sum.recip() as f32;
    slots.chunks_mut(8 * GROUPS).for_each(|slots| scale(slots, factor));
    rest_slots.iter_mut().zip(&last_terms[0]).for_each(|(slot, term)| *slot = term * factor);
}

#[inline(never)]
fn summed_terms(groups: &[[f32; 16]], peak: f32, target: &mut [[f32; 16]]) -> f64 {
    let (exponential, peak, mut sum) = (scaled_exponential::<f32>(), Vector::splat(peak), Vector::zero());
    for (group, slots) in groups.iter().zip(target) {
        let mut terms = Vector::zeros();
        unroll!(part in 0..4 => terms[part] = exponential(Vector::load(group, 4 * part).sub::<f32>(peak)));
        unroll!(part in 0..4 => terms[part].store(slots, 4 * part));
        sum = sum.add::<f32>(terms[0].add::<f32>(terms[1]).add::<f32>(terms[2].add::<f32>(terms[3])));
    }
    sum.fold::<f32>(Vector::add::<f32>).first::<f32>().into()
}

#[inline(never)]
fn scale(groups: &mut [[f32; 16]], factor: f32) {
    for group in groups {
        unroll!(part in 0..4 => Vector::load(group, 4 * part).mul::<f32>(Vector::splat(factor)).store(group, 4 * part));
    }
}
