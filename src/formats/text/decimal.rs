//! Decimal digits to numbers, correctly rounded.
//!
//! Nearly every value is settled by one multiplication. The rest go to the host's parser, which spares the wasm the
//! tables and the long arithmetic of a complete one.

use std::sync::LazyLock;

/// The most decimal digits that always fit a `u64`.
pub const MAX_DIGITS: usize = 19;

const SMALL_POWERS: [u32; 9] = [1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The powers of ten that a float64 holds exactly.
const EXACT_POWERS: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20,
    1e21, 1e22,
];

/// No normal float64 needs a power of ten past this one, or its inverse.
const WIDEST_POWER: usize = 330;

/// Each power of ten from the least, as `(m, e)`: `m * 2^e` is just under it, and the top bit of `m` is set.
static POWERS: LazyLock<Vec<(u64, i32)>> = LazyLock::new(|| {
    let mut powers = vec![(0, 0); 2 * WIDEST_POWER + 1];
    for upward in [true, false] {
        let (mut mantissa, mut exponent) = (1u128 << 127, -127);
        for step in 0..=WIDEST_POWER {
            powers[if upward { WIDEST_POWER + step } else { WIDEST_POWER - step }] =
                ((mantissa >> 64) as u64, exponent + 64);
            (mantissa, exponent) =
                if upward { ((mantissa >> 4) * 10, exponent + 4) } else { (mantissa / 10, exponent) };
            exponent -= mantissa.leading_zeros() as i32;
            mantissa <<= mantissa.leading_zeros();
        }
    }
    powers
});

/// The eight bytes from `at`, with line ends past the end of the text.
#[inline(always)]
pub fn word_at(text: &[u8], at: usize) -> u64 {
    #[cold]
    #[inline(never)]
    fn padded(text: &[u8], at: usize) -> u64 {
        (at..at + 8).rev().fold(0, |word, at| word << 8 | u64::from(*text.get(at).unwrap_or(&b'\n')))
    }
    match text.get(at..at + 8) {
        Some(bytes) => bytemuck::pod_read_unaligned::<u64>(bytes).to_le(),
        None => padded(text, at),
    }
}

/// The value and the count of the digits that start a word, with no branch on how many there are.
#[inline(always)]
pub fn leading_digits(word: u64) -> (u32, usize) {
    const EACH_BYTE: u64 = u64::MAX / 0xFF;
    let digits = word ^ (EACH_BYTE * b'0' as u64);
    let past_nine = (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80);
    let count = past_nine.trailing_zeros() / 8;
    // In two halves, since one shift cannot clear the whole word.
    let eight = digits << (32 - 4 * count) << (32 - 4 * count);
    let pairs = (eight.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, count as usize)
}

/// Appends the digits from `at` to a value, which wraps past [`MAX_DIGITS`], and gives it with where they end.
#[inline(always)]
pub fn append_digits(text: &[u8], mut at: usize, mut value: u64) -> (u64, usize) {
    loop {
        let (digits, count) = leading_digits(word_at(text, at));
        value = value.wrapping_mul(SMALL_POWERS[count].into()).wrapping_add(digits.into());
        at += count;
        if count < 8 {
            return (value, at);
        }
    }
}

/// Whether the sign at `at`, if there is one, is a minus, and where the rest starts.
#[inline(always)]
pub fn sign(text: &[u8], at: usize) -> (bool, usize) {
    let first = text.get(at).copied().unwrap_or(0);
    (first == b'-', at + usize::from((first == b'-') | (first == b'+')))
}

/// The float at `at` and where it ends: `-1.5e3`, `+5`, `.8`, Fortran's `1D-3`, `inf` or `nan`, in any case.
#[inline(always)]
pub fn float(text: &[u8], at: usize) -> Option<(f64, usize)> {
    let (negative, start) = sign(text, at);
    let (magnitude, end) = unsigned_float(text, start)?;
    Some((f64::from_bits(magnitude.to_bits() | u64::from(negative) << 63), end))
}

#[inline(always)]
fn unsigned_float(text: &[u8], start: usize) -> Option<(f64, usize)> {
    let (mut mantissa, mut end) = append_digits(text, start, 0);
    let (mut digits, mut exponent) = (end - start, 0);
    if text.get(end) == Some(&b'.') {
        let fraction = end + 1;
        (mantissa, end) = append_digits(text, fraction, mantissa);
        digits += end - fraction;
        exponent = -((end - fraction) as i64);
    }
    if digits == 0 {
        return named_float(text, start);
    }
    let digits_end = end;
    if matches!(text.get(end).map(|letter| letter | 0x20), Some(b'e' | b'd')) {
        let power;
        (power, end) = written_exponent(text, end + 1)?;
        exponent += power;
    }
    if digits <= MAX_DIGITS && mantissa < 1 << 53 && exponent.unsigned_abs() < EXACT_POWERS.len() as u64 {
        let (value, power) = (mantissa as i64 as f64, EXACT_POWERS[exponent.unsigned_abs() as usize]);
        return Some((if exponent < 0 { value / power } else { value * power }, end));
    }
    let exact = (digits <= MAX_DIGITS).then_some(mantissa);
    Some((rounded(&text[start..digits_end], exact, exponent), end))
}

#[inline(never)]
fn written_exponent(text: &[u8], at: usize) -> Option<(i64, usize)> {
    // More than any count of digits can make up for.
    const HUGE: i64 = 1 << 40;
    let (negative, start) = sign(text, at);
    let (mut power, mut end) = (0, start);
    while let Some(digit @ b'0'..=b'9') = text.get(end) {
        (power, end) = (HUGE.min(10 * power + i64::from(digit - b'0')), end + 1);
    }
    (end > start).then_some((if negative { -power } else { power }, end))
}

#[cold]
fn named_float(text: &[u8], at: usize) -> Option<(f64, usize)> {
    [("infinity", f64::INFINITY), ("inf", f64::INFINITY), ("nan", f64::NAN)].iter().find_map(|&(name, value)| {
        text.get(at..at + name.len())?.eq_ignore_ascii_case(name.as_bytes()).then_some((value, at + name.len()))
    })
}

/// The float nearest `digits * 10^exponent`, ignoring any point among the digits. `exact` is their value, if it fits.
#[inline(never)]
fn rounded(digits: &[u8], exact: Option<u64>, exponent: i64) -> f64 {
    let (mantissa, dropped) = exact.map_or_else(|| first_digits(digits), |mantissa| (mantissa, 0));
    if mantissa == 0 {
        return 0.0;
    }
    estimate(mantissa, exponent + dropped, dropped > 0).unwrap_or_else(|| ask_host(digits, exponent))
}

/// The value of the first [`MAX_DIGITS`] significant digits, and how many come after them.
fn first_digits(digits: &[u8]) -> (u64, i64) {
    let (mut value, mut dropped) = (0, 0);
    for digit in digits.iter().filter(|&&digit| digit != b'.') {
        if value < 10u64.pow(MAX_DIGITS as u32 - 1) {
            value = 10 * value + u64::from(digit - b'0');
        } else {
            dropped += 1;
        }
    }
    (value, dropped)
}

/// Multiplies in 64 bits. `None` if that is too coarse to say how the value rounds, or it is no normal float.
fn estimate(mantissa: u64, exponent: i64, is_truncated: bool) -> Option<f64> {
    let &(power, power_exponent) = POWERS.get(usize::try_from(exponent + WIDEST_POWER as i64).ok()?)?;
    let zeros = mantissa.leading_zeros();
    let product = ((u128::from(mantissa << zeros) * u128::from(power)) >> 64) as u64;
    // The true product is greater by under 1 for the low half, about 1 for the power, and 1 << zeros for lost digits.
    let error = if is_truncated { 3 + (1 << zeros) } else { 3 };
    let spare_bits = 11 - product.leading_zeros();
    let (rest, half) = (product & ((1 << spare_bits) - 1), 1 << (spare_bits - 1));
    let biased_exponent = power_exponent + 64 - zeros as i32 + spare_bits as i32 + 52 + 1023;
    if (half - error..=half).contains(&rest) || !(1..2047).contains(&biased_exponent) {
        return None;
    }
    // The mantissa's leading bit, and any carry from rounding, add themselves to the exponent.
    Some(f64::from_bits(((biased_exponent as u64 - 1) << 52) + (product >> spare_bits) + u64::from(rest > half)))
}

#[cold]
fn ask_host(digits: &[u8], mut exponent: i64) -> f64 {
    // A point halfway between two floats has at most 768 digits, so later ones matter only by not being 0.
    const ENOUGH: usize = 800;
    let (mut text, mut has_more) = (String::new(), false);
    for &digit in digits.iter().filter(|&&digit| digit != b'.').skip_while(|&&digit| digit == b'0') {
        if text.len() < ENOUGH {
            text.push(digit.into());
        } else {
            (exponent, has_more) = (exponent + 1, has_more || digit != b'0');
        }
    }
    let text = format!("{text}.{}e{exponent}", u8::from(has_more));
    #[cfg(target_arch = "wasm32")]
    return js_sys::parse_float(&text);
    #[cfg(not(target_arch = "wasm32"))]
    text.parse().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::float;

    fn check(text: &str) {
        let expected: f64 = text.parse().unwrap();
        let found = float(text.as_bytes(), 0).map(|(value, end)| (value.to_bits(), end));
        assert_eq!(found, Some((expected.to_bits(), text.len())), "{text}");
    }

    #[test]
    fn rounds_edge_cases_as_the_standard_library_does() {
        let edges = "0 -0.0 0e999999999999999999999 1e400 1e-400 5e-324 2.4703282292062327e-324 2.4703282292062328e-324
            2.2250738585072011e-308 2.2250738585072014e-308 1.7976931348623157e308 1.7976931348623159e308 1e23 5. .5
            9007199254740993 9007199254740995 18446744073709551616 0.00000000000000000000000000000000000001";
        edges.split_whitespace().for_each(check);
        check(&format!("9007199254740993.{}1", "0".repeat(2000)));
        check(&format!("0.{}1e2001", "0".repeat(2000)));
    }

    #[test]
    fn rounds_random_decimals_as_the_standard_library_does() {
        let mut state = 1u64;
        let mut random = move || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            state ^ state >> 32
        };
        for _ in 0..50_000 {
            let exponent = (random() % 680) as i64 - 360;
            check(&format!("{}e{exponent}", random() >> (random() % 64)));
            check(&format!("{}.{}e{exponent}", random() >> (random() % 64), random()));
            check(&format!("{:e}", f64::from_bits(random() % f64::INFINITY.to_bits())));
            // A tie between two floats, and its neighbours.
            let tie = u128::from(random() >> 10 | 1 << 53 | 1) << (random() % 70);
            (tie - 1..=tie + 1).for_each(|value| check(&value.to_string()));
        }
    }
}
