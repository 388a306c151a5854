//! Reductions over entries that each name their lane. Entries of one lane come in order, but need not be neighbours.

use crate::condition::Extreme;
use crate::cpu::extremes::Search;
use crate::dtype::DType;
use crate::element::Element;
use bytemuck::cast_slice;

#[inline(never)]
pub fn count(lanes: &[i32], counts: &mut [u32]) {
    lanes.iter().for_each(|&lane| counts[lane as usize] += 1);
}

/// `winners` start as -1, and end as the number of each lane's extreme entry, if it has one.
pub fn find_extremes(values: &[u8], dtype: DType, lanes: &[i32], search: Search, winners: &mut [i32]) {
    #[inline(never)]
    fn find<T: Element>(values: &[T], lanes: &[i32], search: Search, winners: &mut [i32]) {
        for ((&value, &lane), entry) in values.iter().zip(lanes).zip(0..) {
            let winner = &mut winners[lane as usize];
            let wins = match values.get(*winner as usize) {
                _ if search.skip_nan && value.is_nan() => false,
                Some(&best) => beats(value, best, search.extreme),
                None => true,
            };
            *winner = std::hint::select_unpredictable(wins, entry, *winner);
        }
    }
    with_element!(dtype, T => find::<T>(cast_slice(values), lanes, search, winners))
}

/// Whether `value` takes the place of an earlier `best`. The first NaN wins.
#[inline(always)]
pub fn beats<T: Element>(value: T, best: T, extreme: Extreme) -> bool {
    let (high, low) = if extreme == Extreme::Max { (value, best) } else { (best, value) };
    (high > low) | (value.is_nan() & !best.is_nan())
}
