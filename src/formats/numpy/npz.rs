//! A zip archive of npy files.

use super::header::{Elements, Header};
use super::npy::{self, write_npy};
use crate::buffer;
use crate::dense::Tensor;
use crate::error::Result;
use crate::formats::Bytes;
use crate::formats::archive::zip::{Member, ZipWriter};

/// Each member by name: its tensor, or `None` if it is not real numbers.
pub type Arrays = Vec<(String, Option<Tensor>)>;

pub fn read_npz(members: &[Member]) -> Result<Arrays> {
    let mut arrays = buffer::with_capacity(members.len())?;
    for member in members.iter().filter(|member| !member.name.ends_with(b"/")) {
        let tensor = read_member(member).map_err(|error| member.blame(error))?;
        arrays.push((String::from_utf8_lossy(array_name(member)).into_owned(), tensor));
    }
    Ok(arrays)
}

pub(super) fn array_name<'a>(member: &Member<'a>) -> &'a [u8] {
    member.name.strip_suffix(b".npy").unwrap_or(member.name)
}

fn read_member(member: &Member) -> Result<Option<Tensor>> {
    let file = member.unpack()?;
    if !file.starts_with(npy::MAGIC) {
        return Ok(None);
    }
    match Header::read(&file)? {
        Header { elements: Elements::Foreign(_), .. } => Ok(None),
        header => npy::read_elements(&header, file).map(Some),
    }
}

pub fn write_npz(arrays: &[(&str, Tensor)], compress: bool) -> Result<Bytes> {
    archive_of(arrays, compress)?.finish()
}

pub(super) fn archive_of(arrays: &[(&str, Tensor)], compress: bool) -> Result<ZipWriter> {
    let mut archive = ZipWriter::default();
    for (name, tensor) in arrays {
        // Python ends a member's name at a NUL.
        ensure!(!name.as_bytes().contains(&0), Argument, "an array's name cannot have a NUL character");
        archive.add(&format!("{name}.npy"), &write_npy(tensor)?, compress)?;
    }
    Ok(archive)
}
