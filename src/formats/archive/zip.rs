//! As much of zip as npz files use: stored and deflated members, and zip64.

use super::{crc, deflate};
use crate::buffer;
use crate::error::{Error, Result};
use crate::formats::bytes::{Bytes, check_file_size, excerpt, field, span};

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const DIRECTORY_ENTRY: &[u8] = b"PK\x01\x02";
const END_RECORD: &[u8] = b"PK\x05\x06";
const ZIP64_END_RECORD: &[u8] = b"PK\x06\x06";
const ZIP64_LOCATOR: &[u8] = b"PK\x06\x07";
const DIRECTORY_ENTRY_BYTES: u64 = 46;

const STORED: u64 = 0;
const DEFLATED: u64 = 8;
const ENCRYPTED: u64 = 1;
const UTF8_NAME: u64 = 1 << 11;
/// The most that a 16-bit field can count. In a count of members, it says that zip64 has the real one.
const MAX_SHORT: u64 = 0xFFFF;
/// The most bytes that deflate can make of one.
const MAX_RATIO: u64 = 1032;

pub fn is_zip(file: &[u8]) -> bool {
    file.starts_with(LOCAL_HEADER) || file.starts_with(END_RECORD)
}

pub struct Member<'a> {
    pub name: &'a [u8],
    packed: &'a [u8],
    /// Where `packed` lies in the archive.
    offset: u64,
    method: u64,
    size: u64,
    checksum: u64,
}

impl Member<'_> {
    pub fn unpack(&self) -> Result<Bytes> {
        let mut data = Bytes::default();
        if self.method == STORED {
            data.push(self.packed)?;
        } else {
            deflate::expect(&mut data, self.size, self.packed.len())?;
            deflate::inflate(self.packed, self.offset, self.size, &mut data)?;
        }
        require!(data.len() as u64 == self.size, self.offset, "the data does not unpack to its {} bytes", self.size);
        crc::check(&data, self.checksum, self.offset)?;
        Ok(data)
    }

    /// Says in which member an error lies.
    #[cold]
    pub fn blame(&self, error: Error) -> Error {
        Error::new(error.code(), format_args!("'{}' at byte {}: {}", excerpt(self.name), self.offset, error.message()))
    }
}

fn record<'a>(file: &'a [u8], at: u64, length: u64, signature: &[u8], what: &str) -> Result<&'a [u8]> {
    let record = span(file, at, length, what)?;
    require!(record.starts_with(signature), at, "{what} is missing");
    Ok(record)
}

/// Lists the members from the central directory, since a local header may leave their sizes out.
pub fn members(file: &[u8]) -> Result<Vec<Member<'_>>> {
    require!(is_zip(file), 0, "an npz file is a zip archive, but this starts with '{}'", excerpt(file));
    let (start, length, count) = find_directory(file)?;
    span(file, start, length, "the zip directory")?;
    let mut members = buffer::with_capacity((length / DIRECTORY_ENTRY_BYTES) as usize + 1)?;
    let (mut at, mut packed, mut unpacked) = (start, 0, 0);
    while at < start + length {
        let member = read_entry(file, &mut at)?;
        packed += member.packed.len() as u64;
        unpacked += member.size;
        require!(packed <= file.len() as u64, member.offset, "the members of the archive overlap");
        members.push(member);
    }
    let found = members.len() as u64;
    let agrees = count == found || count == MAX_SHORT && found > count;
    require!(agrees, start, "the zip directory lists {found} members, not {count}");
    check_file_size(unpacked)?;
    Ok(members)
}

/// The offset and length of the central directory, and its count of members.
fn find_directory(file: &[u8]) -> Result<(u64, u64, u64)> {
    let mut starts = (0..file.len().saturating_sub(21)).rev().take(MAX_SHORT as usize + 1);
    let Some(at) = starts.find(|&at| file[at..].starts_with(END_RECORD)) else {
        return Err(malformed!(file.len(), "the zip archive has no directory at its end; it is truncated"));
    };
    let locator = &file[at.saturating_sub(20)..];
    if at >= 20 && locator.starts_with(ZIP64_LOCATOR) {
        let end = record(file, field(locator, 8, 8), 56, ZIP64_END_RECORD, "the zip64 end record")?;
        return Ok((field(end, 48, 8), field(end, 40, 8), field(end, 32, 8)));
    }
    Ok((field(file, at + 16, 4), field(file, at + 12, 4), field(file, at + 10, 2)))
}

/// Reads the directory entry at `next`, and moves that past it.
fn read_entry<'a>(file: &'a [u8], next: &mut u64) -> Result<Member<'a>> {
    let (at, what) = (*next, "a zip directory entry");
    let entry = record(file, at, DIRECTORY_ENTRY_BYTES, DIRECTORY_ENTRY, what)?;
    let (name_length, extra_length) = (field(entry, 28, 2), field(entry, 30, 2));
    let (name, extra) =
        span(file, at + DIRECTORY_ENTRY_BYTES, name_length + extra_length, what)?.split_at(name_length as usize);
    *next += DIRECTORY_ENTRY_BYTES + name_length + extra_length + field(entry, 32, 2);

    let mut wide = zip64_fields(extra);
    let mut widened = |place: usize| match (field(entry, place, 4), wide.split_first_chunk()) {
        (0xFFFF_FFFF, Some((value, rest))) => {
            wide = rest;
            u64::from_le_bytes(*value)
        }
        (value, _) => value,
    };
    let (size, packed_size, header_at) = (widened(24), widened(20), widened(42));
    let method = field(entry, 10, 2);
    require!(field(entry, 8, 2) & ENCRYPTED == 0, at, "'{}' is encrypted", excerpt(name));
    require!(method == STORED || method == DEFLATED, at, "zip method {method} is neither stored nor deflated");

    let header = record(file, header_at, 30, LOCAL_HEADER, "a member's header")?;
    let offset = header_at + header.len() as u64 + field(header, 26, 2) + field(header, 28, 2);
    let packed = span(file, offset, packed_size, "a member")?;
    let most = if method == STORED { packed_size } else { MAX_RATIO * packed_size };
    require!(size <= most, at, "'{}' claims {size} bytes, more than its {packed_size} can hold", excerpt(name));
    Ok(Member { name, packed, offset, method, size, checksum: field(entry, 16, 4) })
}

/// The part of an entry's extra data that has the values too large for their own fields.
fn zip64_fields(mut extra: &[u8]) -> &[u8] {
    const ZIP64_TAG: u64 = 1;
    while extra.len() >= 4 {
        let (fields, rest) = extra[4..].split_at((field(extra, 2, 2) as usize).min(extra.len() - 4));
        if field(extra, 0, 2) == ZIP64_TAG {
            return fields;
        }
        extra = rest;
    }
    &[]
}

/// Writes an archive. It is under 2 GiB, so it needs no zip64, and has no dates, so the same data gives the same bytes.
#[derive(Default)]
pub struct ZipWriter {
    file: Bytes,
    directory: Bytes,
    count: u64,
    unpacked: u64,
}

impl ZipWriter {
    pub fn add(&mut self, name: &str, data: &[u8], compress: bool) -> Result<()> {
        const VERSION: u64 = 20;
        const FIRST_DAY_OF_1980: u64 = 0x21;
        (self.count, self.unpacked) = (self.count + 1, self.unpacked + data.len() as u64);
        check_file_size(self.unpacked)?;
        ensure!(self.count < MAX_SHORT, Limit, "an archive must have fewer than {MAX_SHORT} members");
        ensure!(name.len() as u64 <= MAX_SHORT, Limit, "a member's name has at most {MAX_SHORT} bytes");
        let mut deflated = Bytes::default();
        if compress {
            deflate::deflate(data, &mut deflated)?;
        }
        let (method, packed) = if compress { (DEFLATED, &*deflated) } else { (STORED, data) };
        let description = [
            (VERSION, 2),
            (UTF8_NAME, 2),
            (method, 2),
            (FIRST_DAY_OF_1980 << 16, 4),
            (crc::crc32(data).into(), 4),
            (packed.len() as u64, 4),
            (data.len() as u64, 4),
            (name.len() as u64, 2),
            (0, 2),
        ];
        push_record(&mut self.directory, DIRECTORY_ENTRY, &[(VERSION, 2)])?;
        push_record(&mut self.directory, &[], &description)?;
        // No comment, disk number or attributes; then where the member starts.
        push_record(&mut self.directory, &[0; 10], &[(self.file.len() as u64, 4)])?;
        self.directory.push(name.as_bytes())?;
        push_record(&mut self.file, LOCAL_HEADER, &description)?;
        self.file.push(name.as_bytes())?;
        self.file.push(packed)
    }

    pub fn finish(mut self) -> Result<Bytes> {
        let (start, length) = (self.file.len() as u64, self.directory.len() as u64);
        push_record(
            &mut self.directory,
            END_RECORD,
            &[(0, 4), (self.count, 2), (self.count, 2), (length, 4), (start, 4), (0, 2)],
        )?;
        self.file.reserve(self.directory.len() as u64)?;
        self.file.push(&self.directory)?;
        Ok(self.file)
    }
}

/// Appends `start`, and then each `(value, width)`.
fn push_record(file: &mut Bytes, start: &[u8], fields: &[(u64, usize)]) -> Result<()> {
    file.push(start)?;
    fields.iter().try_for_each(|&(value, width)| file.push(&value.to_le_bytes()[..width]))
}
