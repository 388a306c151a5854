//! Comparing coordinates in row-major order, and searching those that are sorted.

use super::Coords;
use std::cmp::Ordering;
use std::ops::Range;

#[inline]
pub fn compare(a: &Coords, i: usize, b: &Coords, j: usize) -> Ordering {
    a.iter().zip(b).map(|(a, b)| a[i].cmp(&b[j])).find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
}

/// How many leading axes a stable sort must look at: the entries are in order on the others already.
pub fn unsorted_axes(coords: &Coords, count: usize) -> usize {
    let in_order = |coords: &Coords| (1..count).all(|i| compare(coords, i - 1, coords, i).is_le());
    (0..coords.len()).find(|&axis| in_order(&coords[axis..])).unwrap_or(coords.len())
}

/// The sorted entries that lie at `point`. If there are none, the range is empty and starts where they would be.
#[inline(never)]
pub fn find(sorted: &Coords, count: usize, point: &[i32]) -> Range<usize> {
    let mut range = 0..count;
    for (column, &coordinate) in sorted.iter().zip(point) {
        range = narrow(column, range, coordinate);
    }
    range
}

/// The part of a sorted range of `column` that equals `coordinate`.
#[inline(never)]
pub fn narrow(column: &[i32], range: Range<usize>, coordinate: i32) -> Range<usize> {
    let start = range.start + column[range.clone()].partition_point(|&other| other < coordinate);
    // Runs are mostly short, so the end is looked for near the start.
    let rest = &column[start..range.end];
    let mut reach = 1;
    while reach < rest.len() && rest[reach] <= coordinate {
        reach *= 4;
    }
    start..start + rest[..reach.min(rest.len())].partition_point(|&other| other <= coordinate)
}

/// `starts[r]` becomes the number of sorted `rows` that are below `r`.
#[inline(never)]
pub fn row_starts(rows: &[i32], starts: &mut [i32]) {
    starts.fill(0);
    rows.iter().zip(1..).for_each(|(&row, end)| starts[row as usize + 1] = end);
    let mut before = 0;
    for start in starts {
        before = before.max(*start);
        *start = before;
    }
}
