//! Sorts a few keys. Counting the keys below each gives its place with no branch to mispredict.

use super::Key;
use crate::cpu::rows::copy_run;
use crate::simd::Vector;
use bytemuck::{cast_slice, cast_slice_mut};

/// Up to this many keys, comparing each with every other is quicker than passes over digits.
pub const FEW: usize = 64;

/// Working memory, kept between sorts because clearing it would cost more than they do.
pub struct Ranks {
    keys: [u64; FEW],
    payload: [u32; FEW],
    not_below: [u64; FEW],
    /// How many equal keys have taken their places from each place on.
    queued: [u8; FEW],
}

impl Default for Ranks {
    fn default() -> Ranks {
        Ranks { keys: [0; _], payload: [0; _], not_below: [0; _], queued: [0; _] }
    }
}

impl Ranks {
    #[inline(never)]
    pub fn sort<K: Key>(&mut self, keys: &mut [K], payload: &mut [u32]) {
        let count = keys.len().min(FEW);
        if count <= 2 {
            if let [first, second] = keys {
                if let [a, b] = payload {
                    (*a, *b) = std::hint::select_unpredictable(first > second, (*b, *a), (*a, *b));
                }
                (*first, *second) = ((*first).min(*second), (*first).max(*second));
            }
            return;
        }
        copy_run(cast_slice(keys), cast_slice_mut(&mut self.keys));
        copy_run(cast_slice(payload), cast_slice_mut(&mut self.payload));
        let own: &[K] = &cast_slice(&self.keys)[..FEW];
        let not_below: &mut [K] = &mut cast_slice_mut(&mut self.not_below)[..FEW];
        let mut first = 0;
        while first < count {
            let subjects = |part: usize| Vector::load(own, first + part * K::LANES);
            let subjects = [subjects(0), subjects(1), subjects(2), subjects(3)];
            let mut counts = Vector::zeros();
            for &key in &own[..count] {
                unroll!(part in 0..4 => counts[part] = counts[part].sub::<K>(Vector::splat(key).ge::<K>(subjects[part])));
            }
            unroll!(part in 0..4 => counts[part].store(not_below, first + part * K::LANES));
            Vector::zero().store(&mut self.queued, first / 16 * 16);
            first += 4 * K::LANES;
        }
        for index in 0..count {
            let below = (count - not_below[index].raw() as usize) % FEW;
            let at = below + usize::from(self.queued[below]);
            self.queued[below] += 1;
            keys[at] = own[index];
            if let Some(slot) = payload.get_mut(at) {
                *slot = self.payload[index];
            }
        }
    }
}
