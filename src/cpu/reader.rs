//! Any view of a buffer, as contiguous blocks of one dtype in row-major order.

use super::cast::{self, Cast};
use super::gather::{BAND_BYTES, gather};
use super::{BLOCK, blocks};
use crate::bits;
use crate::buffer::Buffer;
use crate::dtype::DType;
use crate::error::Result;
use crate::layout::Layout;
use crate::layout::walk::Walk;
use std::cell::Ref;
use std::ops::Range;

/// The most that a transposed view is gathered ahead, in bytes.
const LARGEST_BAND: usize = 16 << 20;

pub struct Reader<'a> {
    buffer: Ref<'a, Buffer>,
    dtype: DType,
    offset: usize,
    size: usize,
    /// `None` where blocks are slices of the buffer itself.
    staging: Option<Box<Staging>>,
}

struct Staging {
    stored: DType,
    walk: Walk,
    /// A strided mask, packed into row-major order.
    packed: Option<Buffer>,
    gathered: Buffer,
    /// Which elements `gathered` has.
    held: Range<usize>,
    /// How many whole rows of a transposed view are gathered at once, so that each cache line is read once.
    band_rows: usize,
    cast: Option<Cast>,
    converted: Buffer,
}

impl<'a> Reader<'a> {
    /// Reads elements stored as `stored` as `dtype`. Bool comes as bytes of 0 and 1, and only from bool.
    pub fn new(buffer: Ref<'a, Buffer>, stored: DType, layout: &Layout, dtype: DType) -> Result<Reader<'a>> {
        let direct = stored == dtype && layout.is_contiguous();
        let staging =
            if direct && stored != DType::Bool { None } else { Some(Staging::new(&buffer, stored, layout, dtype)?) };
        Ok(Reader { buffer, dtype, offset: layout.offset(), size: layout.size(), staging })
    }

    #[inline]
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    #[inline]
    pub fn size(&self) -> usize {
        self.size
    }

    /// Whether a read costs nothing, and so may be longer than [`BLOCK`].
    #[inline]
    pub fn is_direct(&self) -> bool {
        self.staging.is_none()
    }

    /// The bytes of elements `start..start + count`, for a count from 1 to [`BLOCK`].
    #[inline]
    pub fn read(&mut self, start: usize, count: usize) -> &[u8] {
        let width = self.dtype.width();
        let Some(staging) = &mut self.staging else {
            return &self.buffer.bytes()[(self.offset + start) * width..][..count * width];
        };
        staging.read(&self.buffer, self.size, start, count, width)
    }

    /// The same bytes as [`Reader::read`] gives, if they lie side by side in the buffer just as they are.
    #[inline]
    pub fn in_place(&self, start: usize, count: usize) -> Option<&[u8]> {
        let first = match &self.staging {
            None => self.offset + start,
            Some(staging) => staging.run_at(start, count).filter(|_| staging.cast.is_none())?,
        };
        Some(&self.buffer.bytes()[first * self.dtype.width()..][..count * self.dtype.width()])
    }

    /// Writes all the elements to the start of `target`.
    pub fn read_all(&mut self, target: &mut [u8]) {
        let (width, size) = (self.dtype.width(), self.size);
        match &self.staging {
            None => target[..size * width].copy_from_slice(self.read(0, size)),
            Some(staging) if staging.cast.is_none() && staging.stored != DType::Bool => {
                gather(self.buffer.bytes(), width, &staging.walk, 0, &mut target[..size * width]);
            }
            Some(_) => blocks(size).for_each(|(start, count)| {
                target[start * width..][..count * width].copy_from_slice(self.read(start, count));
            }),
        }
    }

    /// For a mask: packed words in row-major order, and the bit at which its elements start.
    pub fn bits(&self) -> (&[u64], usize) {
        match self.staging.as_ref().and_then(|staging| staging.packed.as_ref()) {
            Some(packed) => (packed.slice(), 0),
            None => (self.buffer.slice(), self.offset),
        }
    }
}

impl Staging {
    fn new(buffer: &Buffer, stored: DType, layout: &Layout, dtype: DType) -> Result<Box<Staging>> {
        let (walk, size) = (Walk::new(layout), layout.size());
        let mut packed = None;
        if stored == DType::Bool && !walk.is_contiguous() {
            bits::gather(buffer.slice(), &walk, size, packed.insert(Buffer::of(stored, size)?).slice_mut());
        }
        let plane = walk.plane;
        let mut band_rows = 0;
        if stored != DType::Bool && plane.row_stride == 1 && plane.column_stride.unsigned_abs() > 4 {
            let wanted = (BAND_BYTES / stored.width()).max(4 * BLOCK / plane.columns);
            band_rows = wanted.min(LARGEST_BAND / stored.width() / plane.columns);
        }
        let in_place = stored != DType::Bool && walk.is_contiguous();
        let room = if in_place { 0 } else { size.min(BLOCK.max(band_rows * plane.columns)) };
        let cast = cast::kernel(stored, dtype);
        let converted = if cast.is_some() { Buffer::of(dtype, size.min(BLOCK))? } else { Buffer::default() };
        let gathered = Buffer::of(stored.unpacked(), room)?;
        Ok(Box::new(Staging { stored, walk, packed, gathered, held: 0..0, band_rows, cast, converted }))
    }

    fn read<'b>(&'b mut self, buffer: &'b Buffer, size: usize, start: usize, count: usize, width: usize) -> &'b [u8] {
        let stored_width = self.stored.width();
        let block = match self.run_at(start, count) {
            Some(first) => &buffer.bytes()[first * stored_width..],
            None => {
                let skipped = self.hold(buffer, size, start, count);
                &self.gathered.bytes()[skipped * stored_width..]
            }
        };
        let block = &block[..count * stored_width];
        let Some(cast) = self.cast else { return block };
        cast(block, self.converted.bytes_mut());
        &self.converted.bytes()[..count * width]
    }

    /// Where in the buffer the elements start, if they are one run of neighbours.
    fn run_at(&self, start: usize, count: usize) -> Option<usize> {
        let has_runs = self.stored != DType::Bool && self.walk.plane.column_stride == 1;
        has_runs.then(|| self.walk.patch(start, count)).filter(|run| run.columns == count).map(|run| run.offset)
    }

    /// Gathers the elements unless it has them, and says where in `gathered` they start.
    fn hold(&mut self, buffer: &Buffer, size: usize, start: usize, count: usize) -> usize {
        let plane = self.walk.plane;
        let start = if plane.rows == 1 && plane.column_stride == 0 { 0 } else { start };
        if start < self.held.start || start + count > self.held.end {
            let band_start = start - start % plane.columns;
            let band_end = size.min(band_start + self.band_rows * plane.columns);
            let onward = (self.held.start..=self.held.end).contains(&start);
            self.held = if onward && band_end >= start + count { band_start..band_end } else { start..start + count };
            let target = &mut self.gathered.bytes_mut()[..self.held.len() * self.stored.width()];
            match &self.packed {
                Some(packed) => bits::unpack(packed.slice(), self.held.start, target),
                None if self.stored == DType::Bool => {
                    bits::unpack(buffer.slice(), plane.offset + self.held.start, target)
                }
                None => gather(buffer.bytes(), self.stored.width(), &self.walk, self.held.start, target),
            }
        }
        start - self.held.start
    }
}
