//! One array: a header, and then the elements as they lie in memory.

use super::header::{Elements, Header, descr_of, write_header};
use crate::cpu::BLOCK;
use crate::dense::Tensor;
use crate::dtype::DType;
use crate::error::Result;
use crate::formats::bytes::{Bytes, span};
use crate::layout::shape::{self, Shown};
use crate::simd::Vector;

pub const MAGIC: &[u8] = b"\x93NUMPY";

pub fn read_npy(file: Bytes) -> Result<Tensor> {
    read_elements(&Header::read(&file)?, file)
}

/// The file's own memory becomes the tensor's, unless the elements must be widened, packed or reordered.
pub(super) fn read_elements(header: &Header, file: Bytes) -> Result<Tensor> {
    let (dtype, width) = match header.elements {
        Elements::Numbers(dtype) => (dtype, dtype.width()),
        Elements::Float16 => (DType::Float32, 2),
        Elements::Foreign(name) => {
            return Err(malformed!(header.descr_at, "the array holds {name}; only real numbers can be read"));
        }
    };
    let bytes = header.lengths.iter().fold(width as u64, |bytes, &length| bytes.saturating_mul(length as u64));
    let what = format!("the data of shape {}", Shown(&header.lengths));
    let bytes = span(&file, header.data_start as u64, bytes, &what)?.len();
    let mut shape = shape::shape_from(&header.lengths)?;
    if header.fortran_order {
        shape.reverse();
    }
    let mut buffer = file.into_buffer(header.data_start, bytes)?;
    if header.big_endian {
        buffer.bytes_mut().chunks_mut(16 * BLOCK).for_each(|block| swap_byte_order(block, width));
    }
    let tensor = match header.elements {
        Elements::Float16 => Tensor::from_float16(buffer.slice(), &shape)?,
        _ => Tensor::from_unpacked(buffer, dtype, &shape)?,
    };
    if header.fortran_order { tensor.with_axes_reversed().copy() } else { Ok(tensor) }
}

/// The block is whole vectors.
#[inline(never)]
fn swap_byte_order(block: &mut [u8], width: usize) {
    let picks = Vector::from_bytes(std::array::from_fn(|place| (place ^ (width - 1)) as u8));
    for vector in block.as_chunks_mut().0 {
        *vector = Vector::from_bytes(*vector).swizzle(picks).to_bytes();
    }
}

pub fn write_npy(tensor: &Tensor) -> Result<Bytes> {
    let mut file = write_header(&descr_of(tensor.dtype), tensor.shape())?;
    let bytes = tensor.size() as u64 * tensor.dtype.width() as u64;
    file.reserve(bytes)?;
    tensor.reader(tensor.dtype.unpacked())?.read_all(file.room(0)?);
    file.advance(bytes as usize);
    Ok(file)
}
