//! The CRC-32 of gzip and zip, 16 bytes a step. Libraries ship their tables, which do not compress; these are computed.

use crate::error::Result;
use std::sync::LazyLock;

const POLYNOMIAL: u32 = 0xEDB8_8320;
const STEP: usize = 16;

/// `TABLES[n][byte]` is the remainder of that byte followed by `n` zero bytes.
static TABLES: LazyLock<Vec<[u32; 256]>> = LazyLock::new(|| {
    let mut tables = vec![[0; 256]; STEP];
    for byte in 0..256 {
        let mut remainder = byte as u32;
        for table in &mut tables {
            (0..8).for_each(|_| remainder = (remainder >> 1) ^ ((remainder & 1) * POLYNOMIAL));
            table[byte] = remainder;
        }
    }
    tables
});

pub fn crc32(bytes: &[u8]) -> u32 {
    !bytes.chunks(1 << 16).fold(!0, update)
}

/// Refuses data whose checksum is not the one that its file states at byte `at`.
pub fn check(data: &[u8], stated: u64, at: u64) -> Result<()> {
    require!(u64::from(crc32(data)) == stated, at, "the data does not match its checksum; the file is damaged");
    Ok(())
}

#[inline(never)]
fn update(mut remainder: u32, bytes: &[u8]) -> u32 {
    let tables = &TABLES[..STEP];
    let (steps, rest) = bytes.as_chunks::<STEP>();
    for step in steps {
        let carried = remainder.to_le_bytes();
        remainder = 0;
        unroll!(i in 0..STEP => {
            let byte = step[STEP - 1 - i] ^ carried.get(STEP - 1 - i).unwrap_or(&0);
            remainder ^= tables[i][usize::from(byte)];
        });
    }
    rest.iter().fold(remainder, |remainder, &byte| (remainder >> 8) ^ tables[0][usize::from(remainder as u8 ^ byte)])
}

#[cfg(test)]
mod tests {
    #[test]
    fn gives_the_published_check_values() {
        assert_eq!(super::crc32(b"123456789"), 0xCBF4_3926);
        assert_eq!(super::crc32(b"The quick brown fox jumps over the lazy dog"), 0x414F_A339);
    }
}
