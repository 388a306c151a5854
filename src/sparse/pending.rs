//! Writes that wait to be merged, kept in row-major order so that a view finds its own without looking at the others.

use super::{Entries, columns};
use crate::buffer;
use crate::dense::Tensor;
use crate::element::set_raw_at;
use crate::error::Result;

/// The most records in a leaf: an insertion moves half of them.
const LEAF_RECORDS: usize = 64;

/// A sorted list in short leaves, none empty. A record is a cell's coordinates, and two words of its value's raw bits.
#[derive(Default)]
pub struct Pending {
    leaves: Vec<Vec<i32>>,
    count: usize,
}

fn value_of(record: &[i32], rank: usize) -> u64 {
    u64::from(record[rank] as u32) | u64::from(record[rank + 1] as u32) << 32
}

impl Pending {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn bytes(&self) -> usize {
        self.leaves.len() * self.leaves.first().map_or(0, |leaf| 4 * leaf.capacity() + 32)
    }

    /// The leaf for a cell, the word in it where the cell's record is or would be, and whether it is there.
    fn locate(&self, point: &[i32]) -> (usize, usize, bool) {
        let (rank, stride) = (point.len(), point.len() + 2);
        let number = self.leaves.partition_point(|leaf| leaf[..rank] <= *point).saturating_sub(1);
        let leaf = self.leaves.get(number).map_or(&[][..], |leaf| leaf);
        let (mut low, mut high) = (0, leaf.len() / stride);
        while low < high {
            let middle = (low + high) / 2;
            match leaf[middle * stride..][..rank].cmp(point) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Equal => return (number, middle * stride, true),
                std::cmp::Ordering::Greater => high = middle,
            }
        }
        (number, low * stride, false)
    }

    pub fn get(&self, point: &[i32]) -> Option<u64> {
        let (leaf, at, found) = self.locate(point);
        found.then(|| value_of(&self.leaves[leaf][at..], point.len()))
    }

    /// Gives the value that was waiting for this cell, if any.
    pub fn insert(&mut self, point: &[i32], raw: u64) -> Result<Option<u64>> {
        let (rank, stride) = (point.len(), point.len() + 2);
        let (mut number, mut at, found) = self.locate(point);
        let full = LEAF_RECORDS * stride;
        if self.leaves.is_empty() {
            self.leaves.push(buffer::with_capacity(full)?);
        } else if !found && self.leaves[number].len() == full {
            let mut upper = buffer::with_capacity(full)?;
            upper.extend_from_slice(&self.leaves[number][full / 2..]);
            self.leaves[number].truncate(full / 2);
            self.leaves.insert(number + 1, upper);
            if at > full / 2 {
                (number, at) = (number + 1, at - full / 2);
            }
        }
        let leaf = &mut self.leaves[number];
        let before = found.then(|| value_of(&leaf[at..], rank));
        if !found {
            let end = leaf.len();
            leaf.resize(end + stride, 0);
            leaf.copy_within(at..end, at + stride);
            leaf[at..at + rank].copy_from_slice(point);
            self.count += 1;
        }
        (leaf[at + rank], leaf[at + rank + 1]) = (raw as i32, (raw >> 32) as i32);
        Ok(before)
    }

    /// The writes from one cell to another in row-major order, both included, as entries of the kind of `like`.
    pub fn between(&self, first: &[i32], last: &[i32], like: &Entries) -> Result<Option<Entries>> {
        let (rank, stride) = (first.len(), first.len() + 2);
        let ((first_leaf, start, _), (last_leaf, end, found)) = (self.locate(first), self.locate(last));
        let end = end + if found { stride } else { 0 };
        let each_record = |visit: &mut dyn FnMut(usize, &[i32])| {
            let mut count = 0;
            for (number, leaf) in self.leaves.iter().enumerate().take(last_leaf + 1).skip(first_leaf) {
                let words =
                    if number == first_leaf { start } else { 0 }..if number == last_leaf { end } else { leaf.len() };
                for record in leaf[words].chunks_exact(stride) {
                    visit(count, record);
                    count += 1;
                }
            }
            count
        };
        let count = each_record(&mut |_, _| {});
        if count == 0 {
            return Ok(None);
        }
        let mut writes = like.holding(Tensor::build(like.dtype(), &[count], |values| {
            each_record(&mut |entry, record| set_raw_at(values, like.dtype().width(), entry, value_of(record, rank)));
            Ok(())
        })?);
        for (axis, column) in writes.coords.iter_mut().enumerate() {
            *column = columns::integers(count, &mut |column| {
                each_record(&mut |entry, record| column[entry] = record[axis]);
            })?;
        }
        Ok(Some(writes))
    }
}
