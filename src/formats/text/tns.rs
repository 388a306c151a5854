//! FROSTT: a line for each entry, with its coordinates and then its value.
//!
//! The format has no shape. MLIR starts a file with two lines, the rank and count and then the shape; we write a
//! `# shape:` comment where the entries do not show it.

use super::lines::{LineFormat, read_lines};
use super::printer::{print_counts, print_lines};
use super::scanner::{Scanner, require_here};
use crate::dtype::DType;
use crate::error::Result;
use crate::formats::Bytes;
use crate::formats::entries::{Collector, entries_of};
use crate::layout::shape::{self, MAX_LENGTH, MAX_RANK, Shown};
use crate::sparse::{Entries, SparseTensor};

#[derive(Default)]
pub struct TnsOptions {
    pub shape: Option<Vec<usize>>,
    /// Whether coordinates count from 0, and not from 1.
    pub from_zero: bool,
}

/// Whether the text starts as a tns file could.
pub fn is_plausible(text: &[u8]) -> bool {
    let mut scanner = Scanner::new(text);
    shape_comment(scanner).is_some() || scanner.next_line() && scanner.natural().is_ok() && scanner.has_field()
}

pub fn read_tns(text: &[u8], options: &TnsOptions) -> Result<SparseTensor> {
    let mut scanner = Scanner::new(text);
    let commented = shape_comment(scanner);
    let header = read_header(&mut scanner, options.shape.as_ref().map(Vec::len).or(commented.as_ref().map(Vec::len)))?;
    let known_shape = match (&options.shape, header.as_ref().map(|header| &header.lengths).or(commented.as_ref())) {
        (Some(shape), _) => Some(shape.clone()),
        (None, lengths) => lengths.map(|lengths| shape::shape_from(lengths)).transpose()?,
    };
    let has_entries = scanner.next_line();
    require_here!(
        has_entries || known_shape.is_some(),
        scanner,
        "no entries show the shape; pass {{ shape }} to readTns"
    );
    let columns = { scanner }.count_fields();
    if let (Some(shape), true) = (&known_shape, has_entries) {
        let expected = shape.len() + 1;
        require_here!(
            columns == expected,
            scanner,
            "shape {} needs {expected} numbers a line, not {columns}",
            Shown(shape)
        );
    }
    let rank = known_shape.as_ref().map_or_else(|| columns - 1, Vec::len);
    if rank == 0 {
        return Err(scanner.unexpected("coordinates and a value, with spaces between them"));
    }
    shape::check_rank(rank)?;

    let most = scanner.most_lines_left().min(scanner.rest().len() / (2 * rank + 1) + 1);
    let advice = "; if the file counts from 0, pass { base: 0 } to readTns";
    let format = LineFormat { base: u32::from(!options.from_zero), dtype: DType::Float64, is_pattern: false, advice };
    let mut entries = Collector::new(rank, format.dtype, most)?;
    read_lines(&mut scanner, format, known_shape.as_deref().unwrap_or(&vec![MAX_LENGTH; rank]), most, &mut entries)?;
    if let Some(Header { count, .. }) = header {
        let found = entries.count() as u64;
        require_here!(found == count, scanner, "the header states {count} entries, but the file has {found}");
    }
    let shape = known_shape.unwrap_or_else(|| (0..rank).map(|axis| reach(entries.coords(axis))).collect());
    entries.finish(shape)
}

/// The least length of an axis that holds these coordinates.
#[inline(never)]
fn reach(coords: &[u32]) -> usize {
    coords.iter().fold(0, |length, &coordinate| length.max(coordinate as usize + 1))
}

/// The lengths in a `# shape: 3 4 5` among the comments that start the file.
fn shape_comment(mut scanner: Scanner) -> Option<Vec<i64>> {
    while scanner.enter_comment() {
        if scanner.word().eq_ignore_ascii_case(b"shape:") {
            let rank = { scanner }.count_fields();
            return scanner.lengths(Some(rank).filter(|rank| (1..=MAX_RANK).contains(rank))?).ok();
        }
        scanner.skip_rest_of_line();
    }
    None
}

struct Header {
    count: u64,
    lengths: Vec<i64>,
}

/// Reads MLIR's two lines if they are there. The entries of a vector have two numbers too, so the next lines decide.
fn read_header(scanner: &mut Scanner, known_rank: Option<usize>) -> Result<Option<Header>> {
    let mut ahead = *scanner;
    let [first, second, third] = std::array::from_fn(|_| if ahead.next_line() { ahead.count_fields() } else { 0 });
    ahead = *scanner;
    ahead.next_line();
    let (2, Ok(rank), Ok(count)) = (first, ahead.natural(), ahead.natural()) else { return Ok(None) };
    if rank != second as u64 || rank == 0 {
        return Ok(None);
    }
    if rank == 2 && third != 3 {
        let is_open = third == 0 && count == 0;
        let advice = "pass { shape } to readTns";
        require_here!(
            !is_open || known_rank.is_some(),
            ahead,
            "this is a vector or an empty matrix's header; {advice}"
        );
        if !is_open || known_rank == Some(1) {
            return Ok(None);
        }
    }
    shape::check_rank(second)?;
    ahead.next_line();
    let lengths = ahead.lengths(second)?;
    *scanner = ahead;
    Ok(Some(Header { count, lengths }))
}

pub fn write_tns(tensor: &SparseTensor) -> Result<Bytes> {
    let Entries { shape, coords, values, .. } = &entries_of(tensor)?;
    let mut file = Bytes::default();
    if coords.iter().zip(shape).any(|(axis, &length)| length == 0 || reach(&axis.elements()) != length) {
        print_counts(&mut file, "# shape: ", shape)?;
    }
    print_lines(&mut file, coords, values)?;
    Ok(file)
}
