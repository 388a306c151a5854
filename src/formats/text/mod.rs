//! The text formats: lines of numbers.

mod decimal;
mod lines;
pub mod matrix_market;
mod printer;
mod scanner;
mod tidy;
pub mod tns;

use super::Bytes;

/// Turns UTF-16 with a byte-order mark, as Windows tools save it, into bytes. Only comments have more than ASCII.
pub fn narrow_utf16(file: &mut Bytes) {
    let low = match **file {
        [0xFF, 0xFE, ..] => 0,
        [0xFE, 0xFF, ..] => 1,
        _ => return,
    };
    let count = file.len() / 2 - 1;
    let text: &mut [u8] = file;
    for letter in 0..count {
        let unit = &text[2 * letter + 2..];
        text[letter] = if unit[1 - low] == 0 && unit[low].is_ascii() { unit[low] } else { b'?' };
    }
    file.truncate(count);
}
