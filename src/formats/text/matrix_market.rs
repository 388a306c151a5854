//! Matrix Market: a banner, a line of sizes, and then a line for each entry. Its `vector` and `tensor` extensions too.

use super::printer::{print_counts, print_lines, widened};
use super::scanner::{Scanner, require_here};
use crate::buffer::Buffer;
use crate::cpu::blocks;
use crate::dense::Tensor;
use crate::dtype::DType;
use crate::error::Result;
use crate::formats::entries::{Collector, entries_of};
use crate::formats::{Bytes, Contents};
use crate::layout::shape::{self, MAX_RANK, Shown};
use crate::sparse::{Entries, SparseTensor};

/// Each field and its dtype. Where two have the same dtype, the first is written.
const FIELDS: [(&str, DType); 5] = [
    ("real", DType::Float64),
    ("integer", DType::Int64),
    ("unsigned-integer", DType::Uint64),
    ("double", DType::Float64),
    ("pattern", DType::Float64),
];

#[derive(Clone, Copy, PartialEq)]
enum Symmetry {
    General,
    Symmetric,
    Skew,
}

struct Reader<'a> {
    scanner: Scanner<'a>,
    dtype: DType,
    is_pattern: bool,
    symmetry: Symmetry,
    shape: Vec<usize>,
    /// The lines of entries that the sizes call for.
    stated: usize,
}

pub fn has_banner(text: &[u8]) -> bool {
    find_banner(&mut Scanner::new(text))
}

/// The banner is one of the comments that start the file.
fn find_banner(scanner: &mut Scanner) -> bool {
    while scanner.enter_comment() {
        let is_banner = scanner.word().eq_ignore_ascii_case(b"MatrixMarket");
        if is_banner && { *scanner }.count_fields() <= 4 {
            return true;
        }
        scanner.skip_rest_of_line();
    }
    false
}

/// Reads a word of the banner, and gives its place among the names.
fn keyword(scanner: &mut Scanner, names: &[&str], expected: &str) -> Result<usize> {
    let before = *scanner;
    let word = scanner.word();
    let is_complex = word.eq_ignore_ascii_case(b"complex");
    require_here!(!is_complex, before, "the matrix holds complex numbers; only real numbers can be read");
    names.iter().position(|name| word.eq_ignore_ascii_case(name.as_bytes())).ok_or_else(|| before.unexpected(expected))
}

pub fn read_matrix_market(text: &[u8]) -> Result<Contents> {
    let mut scanner = Scanner::new(text);
    if !find_banner(&mut scanner) {
        return Err(Scanner::new(text).unexpected("the banner '%%MatrixMarket matrix …' that starts a file's text"));
    }
    let rank = [Some(2), Some(1), None][keyword(&mut scanner, &["matrix", "vector", "tensor"], "matrix")?];
    let is_sparse = keyword(&mut scanner, &["array", "coordinate"], "array or coordinate")? == 1;
    let (field, dtype) = FIELDS[keyword(&mut scanner, &FIELDS.map(|field| field.0), "real, integer or pattern")?];
    let names = ["general", "symmetric", "skew-symmetric", "hermitian"];
    let symmetry = [Symmetry::General, Symmetry::Symmetric, Symmetry::Skew, Symmetry::Symmetric]
        [keyword(&mut scanner, &names, "general, symmetric or skew-symmetric")?];
    let is_pattern = field == "pattern";
    require_here!(is_sparse || !is_pattern, scanner, "an array cannot be a pattern");

    let mut reader = Reader { scanner, dtype, is_pattern, symmetry, shape: Vec::new(), stated: 0 };
    reader.read_sizes(rank, is_sparse)?;
    let contents =
        if is_sparse { Contents::Sparse(reader.read_entries()?) } else { Contents::Dense(reader.read_array()?) };
    let Reader { mut scanner, stated, .. } = reader;
    require_here!(!scanner.next_line(), scanner, "the file has more than the {stated} entries that its sizes state");
    Ok(contents)
}

impl Reader<'_> {
    fn read_sizes(&mut self, rank: Option<usize>, is_sparse: bool) -> Result<()> {
        let scanner = &mut self.scanner;
        require_here!(scanner.next_line(), scanner, "the file is truncated before its line of sizes");
        let found = { *scanner }.count_fields();
        let rank = rank.unwrap_or((found - usize::from(is_sparse)).clamp(1, MAX_RANK));
        let expected = rank + usize::from(is_sparse);
        require_here!(found == expected, scanner, "the line of sizes needs {expected} numbers, not {found}");
        let lengths = scanner.lengths(rank)?;
        let is_square = rank == 2 && lengths[0] == lengths[1];
        let is_general = self.symmetry == Symmetry::General;
        require_here!(is_general || is_square, scanner, "shape {} cannot be symmetric", Shown(&lengths));

        let cells = lengths.iter().fold(1u64, |cells, &length| cells.saturating_mul(length as u64));
        let stated = match self.symmetry {
            _ if is_sparse => scanner.natural()?,
            Symmetry::General => cells,
            Symmetry::Symmetric => cells.saturating_add(lengths[0] as u64) / 2,
            Symmetry::Skew => (cells - lengths[0] as u64) / 2,
        };
        let left = scanner.bytes_left();
        let most = left / (2 * if is_sparse { rank } else { 1 });
        let fits = stated <= most as u64;
        require_here!(fits, scanner, "the sizes state {stated} entries, but the file is truncated {left} bytes later");
        (self.shape, self.stated) = (shape::shape_from(&lengths)?, stated as usize);
        Ok(())
    }

    #[inline(always)]
    fn start_entry(&mut self, entry: usize) -> Result<()> {
        let (scanner, stated) = (&mut self.scanner, self.stated);
        require_here!(scanner.next_line(), scanner, "the file is truncated after {} of {} entries", { entry }, {
            stated
        });
        Ok(())
    }

    /// The value across the diagonal.
    fn mirrored(&self, raw: u64) -> Result<u64> {
        if self.symmetry == Symmetry::Symmetric {
            return Ok(raw);
        }
        if self.dtype == DType::Float64 {
            return Ok((-f64::from_bits(raw)).to_bits());
        }
        let fits = raw == 0 || self.dtype == DType::Int64 && raw as i64 != i64::MIN;
        require_here!(fits, self.scanner, "{} cannot hold the negative of this value", self.dtype);
        Ok(raw.wrapping_neg())
    }

    fn read_entries(&mut self) -> Result<SparseTensor> {
        let capacity = if self.symmetry == Symmetry::General { self.stated } else { 2 * self.stated };
        let mut entries = Collector::new(self.shape.len(), self.dtype, capacity)?;
        blocks(self.stated).try_for_each(|(start, count)| self.read_block(start, count, &mut entries))?;
        entries.finish(self.shape.clone())
    }

    #[inline(never)]
    fn read_block(&mut self, start: usize, count: usize, entries: &mut Collector) -> Result<()> {
        for entry in start..start + count {
            self.start_entry(entry)?;
            let (mut row, mut column) = (0, 0);
            for (axis, &length) in self.shape.iter().enumerate() {
                let written = self.scanner.natural()?;
                (row, column) = (column, self.scanner.in_range(written, axis, 1, length)?);
                entries.set_coordinate(axis, column);
            }
            let raw = if self.is_pattern { self.pattern_value()? } else { self.scanner.value(self.dtype)? };
            self.scanner.end_line()?;
            entries.push(raw);
            if self.symmetry != Symmetry::General && row != column {
                entries.push_cell(column, row, self.mirrored(raw)?);
            }
        }
        Ok(())
    }

    /// Some patterns come with values. As in SciPy, each entry is 1 all the same.
    #[inline(always)]
    fn pattern_value(&mut self) -> Result<u64> {
        if self.scanner.has_field() {
            self.scanner.float()?;
        }
        Ok(1f64.to_bits())
    }

    #[inline(never)]
    fn array_value(&mut self, entry: usize) -> Result<u64> {
        self.start_entry(entry)?;
        let raw = self.scanner.value(self.dtype)?;
        self.scanner.end_line()?;
        Ok(raw)
    }

    /// Values come a column at a time: from the diagonal down if symmetric, and from below it if skew.
    fn read_array(&mut self) -> Result<Tensor> {
        let count = shape::stored_count(self.dtype, &self.shape)?;
        let mut buffer = Buffer::zeroed(self.dtype, count)?;
        let cells = &mut buffer.slice_mut::<u64>()[..count];
        if self.symmetry == Symmetry::General {
            for (entry, cell) in cells.iter_mut().enumerate() {
                *cell = self.array_value(entry)?;
            }
            let reversed: Vec<usize> = self.shape.iter().rev().copied().collect();
            return Tensor::from_buffer(buffer, self.dtype, &reversed)?.with_axes_reversed().copy();
        }
        let (side, mut entry) = (self.shape[0], 0);
        for column in 0..side {
            for row in column + usize::from(self.symmetry == Symmetry::Skew)..side {
                let raw = self.array_value(entry)?;
                cells[column * side + row] = self.mirrored(raw)?;
                cells[row * side + column] = raw;
                entry += 1;
            }
        }
        Tensor::from_buffer(buffer, self.dtype, &self.shape)
    }
}

pub fn write_dense_matrix_market(tensor: &Tensor) -> Result<Bytes> {
    write("array", tensor.shape(), &[], &tensor.with_axes_reversed())
}

pub fn write_sparse_matrix_market(tensor: &SparseTensor) -> Result<Bytes> {
    let Entries { shape, coords, values, .. } = &entries_of(tensor)?;
    write("coordinate", shape, coords, values)
}

fn write(format: &str, shape: &[usize], coords: &[Tensor], values: &Tensor) -> Result<Bytes> {
    let &[rows, columns] = shape else {
        bail!(Shape, "Matrix Market holds only matrices, not shape {}; reshape it or use npz or tns", Shown(shape));
    };
    let field = FIELDS.iter().find(|field| field.1 == widened(values.dtype)).unwrap_or(&FIELDS[0]).0;
    let sizes = &[rows, columns, values.size()][..if coords.is_empty() { 2 } else { 3 }];
    let mut file = Bytes::default();
    print_counts(&mut file, &format!("%%MatrixMarket matrix {format} {field} general\n"), sizes)?;
    print_lines(&mut file, coords, values)?;
    Ok(file)
}
