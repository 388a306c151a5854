//! A libFuzzer target for the reader that `NDSIFT_FUZZ_TARGET` names. `run.mjs` builds and runs it.
#![no_main]

use ndsift::buffer::Buffer;
use ndsift::error::{Code, Result};
use ndsift::formats::{self, Bytes, Contents, Format, TnsOptions, ZipWriter};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::LazyLock;

/// Deflate makes at most 4 MB of an input of 4 kB, so no honest reading needs an allocation of this size.
const ALLOCATION_CAP: usize = 64 << 20;

struct Capped;

// SAFETY: every request that does not end the process goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > ALLOCATION_CAP {
            std::process::abort();
        }
        // SAFETY: the caller's promises are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System.alloc`.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("NDSIFT_FUZZ_TARGET").expect("a target's name"));

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let outcome = match TARGET.as_str() {
        "npy" => read(input, Some(Format::Npy), TnsOptions::default()),
        "zip" => read(input, Some(Format::Npz), TnsOptions::default()),
        "sparse-members" => zipped(input).and_then(|file| read(&file, Some(Format::SparseNpz), TnsOptions::default())),
        "mtx" => read(input, Some(Format::MatrixMarket), TnsOptions::default()),
        "tns" => read(input, Some(Format::Tns), tns_options(input.len())),
        "gzip" => read(input, None, TnsOptions::default()),
        other => panic!("there is no target '{other}'"),
    };
    if let Err(error) = outcome {
        let is_placed = error.message().contains("byte ") || error.message().starts_with("line ");
        assert!(error.code() == Code::Limit || error.code() == Code::Format && is_placed, "{error:?}");
    }
});

fn read(input: &[u8], format: Option<Format>, options: TnsOptions) -> Result<()> {
    let file = Bytes::adopt(Buffer::from_slice(input)?, input.len());
    if let Contents::Sparse(tensor) = formats::read(file, format, &options)? {
        let entries = tensor.entries()?;
        assert_eq!(entries.coords.len(), entries.shape.len());
        for (axis, &length) in entries.coords.iter().zip(&entries.shape) {
            assert_eq!(axis.size(), entries.values.size());
            assert!(axis.elements::<u32>().iter().all(|&coordinate| (coordinate as usize) < length));
        }
    }
    Ok(())
}

fn tns_options(choice: usize) -> TnsOptions {
    let rank = choice / 2 % 8;
    TnsOptions { from_zero: choice.is_multiple_of(2), shape: (rank < 4).then(|| vec![9; rank]) }
}

/// Zips names and data that come by turns, parted by the byte 0xFD, so that a changed member has the right checksum.
fn zipped(input: &[u8]) -> Result<Bytes> {
    let mut parts = input.split(|&byte| byte == 0xFD);
    let mut archive = ZipWriter::default();
    while let (Some(name), Some(data)) = (parts.next(), parts.next()) {
        archive.add(&String::from_utf8_lossy(name), data, false)?;
    }
    archive.finish()
}
