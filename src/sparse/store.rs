//! What a sparse tensor and its views share: canonical entries, and the writes that are not merged into them yet.

use super::columns::{self, borrowed};
use super::pending::Pending;
use super::{Duplicates, Entries};
use crate::buffer::{self, Buffer};
use crate::cpu::sparse::order;
use crate::dense::Tensor;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::view::AxisMap;

pub struct Store {
    /// No dense tensor that JavaScript holds shares these buffers.
    merged: Entries,
    /// A write of the fill is a removal.
    pending: Pending,
    /// Where each index of the first axis starts in `merged`. Made on demand, and dropped by the next merge.
    row_starts: Vec<i32>,
    /// With the pending writes.
    count: usize,
    /// The entries of the last view that had to sort them, until the next write.
    pub reordered: Option<(AxisMap, Entries)>,
}

/// The words of a packed store before its shape: the dtype, the fill, the number of entries and the rank.
const HEADER: usize = 4;

impl Store {
    pub fn new(entries: Entries) -> Result<Store> {
        let Entries { shape, coords, values, fill } = entries;
        let (dtype, count) = (values.dtype, values.size());
        // One zero and one NaN, so that fills can be told apart by their bits.
        let fill = match crate::order::is_nan(dtype, fill) {
            true => crate::scalar::Scalar::Number(f64::NAN).to_raw(dtype)?,
            false => crate::order::from_key(dtype, crate::order::key(dtype, fill)),
        };
        let merged = Entries { shape, coords: columns::all_owned(coords)?, values: columns::owned(values)?, fill };
        Ok(Store { merged, pending: Pending::default(), row_starts: Vec::new(), count, reordered: None })
    }

    pub fn shape(&self) -> &[usize] {
        &self.merged.shape
    }

    pub fn fill(&self) -> u64 {
        self.merged.fill
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// What it takes in wasm memory.
    pub fn bytes(&self) -> usize {
        let bytes = |entries: &Entries| {
            entries.len() * 4 * entries.coords.len() + entries.dtype().stored_bytes(entries.len()) as usize
        };
        bytes(&self.merged)
            + 4 * self.row_starts.len()
            + self.pending.bytes()
            + self.reordered.as_ref().map_or(0, |(_, entries)| bytes(entries))
    }

    fn merged_value(&self, point: &[i32]) -> u64 {
        let (mut range, narrowed) = match point.first().and_then(|&row| self.row_starts.get(row as usize..)) {
            Some(&[start, end, ..]) => (start as usize..end as usize, 1),
            _ => (0..self.merged.len(), 0),
        };
        for (column, &coordinate) in self.merged.coords.iter().zip(point).skip(narrowed) {
            range = order::narrow(&column.elements(), range, coordinate);
        }
        if range.is_empty() { self.fill() } else { columns::raw(&self.merged.values, range.start) }
    }

    pub fn get(&self, point: &[i32]) -> u64 {
        match self.pending.get(point) {
            Some(raw) if self.merged.is_fill(raw) => self.fill(),
            Some(raw) => raw,
            None => self.merged_value(point),
        }
    }

    /// Merging when the writes come to a share of the entries costs each write a constant.
    fn room(&self) -> usize {
        (1024 + self.merged.len() / 4).min(1 << 20).saturating_sub(self.pending.count())
    }

    pub fn set(&mut self, point: &[i32], raw: u64) -> Result<()> {
        if self.room() == 0 {
            self.merge()?;
            // More single writes are likely, and each looks up the value that it replaces.
            self.index_rows()?;
        }
        let before = self.pending.insert(point, raw)?.unwrap_or_else(|| self.merged_value(point));
        self.count = self.count + usize::from(self.merged.is_fill(before)) - usize::from(self.merged.is_fill(raw));
        self.reordered = None;
        Ok(())
    }

    /// Writes entries that are in any order. The last in a cell wins, and one that equals the fill removes.
    pub fn write(&mut self, updates: Entries) -> Result<()> {
        let count = updates.len();
        if count > 64 + self.merged.len() / 32 || count >= self.room() {
            self.merge()?;
            *self = Store::new(self.merged.overlaid(&updates.unique(Duplicates::Last)?)?)?;
            return Ok(());
        }
        // If there is room for the leaves now, no write below can fail and leave the rest undone.
        buffer::with_capacity::<i32>(4 * (count + 64) * (self.shape().len() + 2))?;
        updates.each_point(&mut |entry, point| self.set(point, columns::raw(&updates.values, entry)))
    }

    /// Makes the row pointers, unless they would outnumber the entries.
    pub fn index_rows(&mut self) -> Result<()> {
        if let Some(&rows) = self.shape().first().filter(|&&rows| rows <= self.count && self.row_starts.is_empty()) {
            self.row_starts = buffer::filled(0, rows + 1)?;
            order::row_starts(&self.merged.coords[0].elements(), &mut self.row_starts);
        }
        Ok(())
    }

    /// The row pointers of the merged entries, or none.
    pub fn row_starts(&self) -> &[i32] {
        &self.row_starts
    }

    fn merge(&mut self) -> Result<()> {
        let rank = self.shape().len();
        if let Some(writes) = self.pending.between(&vec![0; rank], &vec![i32::MAX; rank], &self.merged)? {
            *self = Store::new(self.merged.overlaid(&writes)?)?;
        }
        Ok(())
    }

    /// The entries from one cell to another in row-major order, both included, in time that follows their number.
    pub fn between(&mut self, first: &[i32], last: &[i32]) -> Result<Entries> {
        let find = |point| order::find(&borrowed(&self.merged.coords), self.merged.len(), point);
        let part = self.merged.part(find(first).start..find(last).end)?;
        let Some(writes) = self.pending.between(first, last, &part)? else { return Ok(part) };
        if 2 * (part.len() + writes.len()) < self.merged.len() + self.pending.count() {
            return part.overlaid(&writes);
        }
        self.merge()?;
        self.between(first, last)
    }

    /// Everything in one buffer, which can leave wasm memory: a header, the shape, and the columns at whole words.
    pub fn pack(&mut self) -> Result<Buffer> {
        self.merge()?;
        let Entries { shape, coords, values, fill } = &self.merged;
        let mut header = vec![values.dtype as u64, *fill, values.size() as u64, shape.len() as u64];
        header.extend(shape.iter().map(|&length| length as u64));
        let columns = || coords.iter().chain([values]);
        let words = header.len() + columns().map(|column| words_of(column.dtype, column.size())).sum::<usize>();
        let mut packed = Buffer::new(8 * words as u64)?;
        let mut at = header.len();
        packed.slice_mut()[..at].copy_from_slice(&header);
        for column in columns() {
            let words = words_of(column.dtype, column.size());
            packed.slice_mut::<u64>()[at..][..words].copy_from_slice(&column.data.borrow().slice()[..words]);
            at += words;
        }
        Ok(packed)
    }

    pub fn unpack(packed: &[u64]) -> Result<Store> {
        let (dtype, fill, count, rank) =
            (DType::ALL[packed[0] as usize], packed[1], packed[2] as usize, packed[3] as usize);
        let shape = packed[HEADER..][..rank].iter().map(|&length| length as usize).collect();
        let mut rest = &packed[HEADER + rank..];
        let mut column = |dtype: DType| {
            let words;
            (words, rest) = rest.split_at(words_of(dtype, count));
            Tensor::from_buffer(Buffer::from_slice(words)?, dtype, &[count])
        };
        let mut coords = Vec::new();
        for _ in 0..rank {
            coords.push(column(DType::Int32)?);
        }
        Store::new(Entries { shape, coords, values: column(dtype)?, fill })
    }
}

fn words_of(dtype: DType, count: usize) -> usize {
    dtype.stored_bytes(count).div_ceil(8) as usize
}
