//! Parsing numbers with locale formatting, signs and units. Each is rounded once, from its decimal digits.

use antwood_core::text::matching::{fold_full_width, normalize_text};

use crate::DecimalMark;

const CURRENCY_SIGNS: &str = "$€£¥￥₹₩₽₺₪₫₱₴₦฿¢";
const CURRENCY_CODES: &[&str] =
    &["USD", "EUR", "GBP", "CHF", "JPY", "CNY", "INR", "CAD", "AUD", "SEK", "NOK", "DKK", "PLN", "kr", "zł"];
/// Units that need no space before them. Any other suffix makes the cell a code, such as 3a or 1st.
const ATTACHED_UNITS: &[&str] = &["%", "kg", "mg", "g", "lb", "lbs", "km", "cm", "mm", "ml", "°", "°C", "°F"];

/// A number, and its currency, percent sign or unit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quantity {
    pub value: f64,
    pub unit: String,
}

/// Parses a floating-point literal, including `inf` and `NaN`.
pub(crate) fn parse_plain(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok()
}

/// The fast path of [`parse_plain`], for the first `length` of `bytes`. It parses up to eight digits and a
/// point in one 64-bit word (SWAR), and rejects [zero-padded](is_zero_padded) codes.
#[inline(always)]
pub(crate) fn parse_short_decimal(bytes: &[u8], length: usize) -> Option<f64> {
    const BYTE_ONES: u64 = u64::from_le_bytes([1; 8]);
    const POWERS_OF_TEN: [f64; 8] = [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let sign_length = usize::from(*bytes.first()? == b'-');
    let (chunk, length) = (*bytes[sign_length..].first_chunk()?, length.wrapping_sub(sign_length));
    if !(1..=8).contains(&length) {
        return None;
    }
    let mut digits = align_digits(chunk, length);
    let non_digits = (digits.wrapping_add(BYTE_ONES * 0x76) | digits) & (BYTE_ONES * 0x80);
    let mut decimal_count = 0;
    if non_digits != 0 {
        let point_bit = non_digits >> 7;
        if !non_digits.is_power_of_two()
            || digits & (point_bit * 0xff) != point_bit * u64::from(b'.' ^ b'0')
            || length == 1
        {
            return None;
        }
        digits = digits & !(non_digits | (non_digits - 1)) | (digits & (point_bit - 1)) << 8;
        decimal_count = non_digits.leading_zeros() as usize / 8;
    } else if (length >= 5) & (chunk[0] == b'0') {
        return None;
    }
    // Both are exact, so the quotient is rounded once.
    let magnitude = f64::from(combine_digits(digits)) / POWERS_OF_TEN[decimal_count];
    Some(f64::from_bits(magnitude.to_bits() | (sign_length as u64) << 63))
}

/// Like [`parse_short_decimal`] but faster, if the first `length` of `bytes` are known to be digits.
#[inline(always)]
pub(crate) fn parse_short_integer(bytes: &[u8], length: usize) -> Option<f64> {
    let chunk = *bytes.first_chunk()?;
    let is_short = (1..=8).contains(&length) & ((length < 5) | (chunk[0] != b'0'));
    is_short.then(|| combine_digits(align_digits(chunk, length)).into())
}

/// One byte per digit value, with the last of `length` digits in the top byte and zeros before the first.
#[inline(always)]
fn align_digits(chunk: [u8; 8], length: usize) -> u64 {
    (u64::from_le_bytes(chunk) ^ u64::from_le_bytes([b'0'; 8])) << (64 - 8 * length)
}

#[inline(always)]
fn combine_digits(digits: u64) -> u32 {
    let pairs = (digits.wrapping_mul(1 + (10 << 8)) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(1 + (100 << 16)) >> 16) & 0x0000_ffff_0000_ffff;
    (quads.wrapping_mul(1 + (10_000 << 32)) >> 32) as u32
}

pub(crate) fn has_digit(text: &str) -> bool {
    text.contains(|character: char| character.is_numeric() || character == '∞')
}

pub(crate) fn is_currency(unit: &str) -> bool {
    let mut symbol = unit.trim_start_matches(|character: char| character.is_ascii_uppercase()).chars();
    let is_symbol =
        symbol.next().is_some_and(|symbol| CURRENCY_SIGNS.contains(symbol)) && symbol.next().is_none();
    is_symbol || CURRENCY_CODES.contains(&unit)
}

/// Parses `text`, which may have thousands separators, a unit and an accounting sign. 12% is 0.12.
pub(crate) fn parse_quantity(text: &str, mark: DecimalMark) -> Option<Quantity> {
    let create_unitless = |value: f64| (!value.is_nan()).then(|| Quantity { value, unit: String::new() });
    if let Some(value) = parse_plain(text).filter(|_| mark == DecimalMark::Point || !text.contains('.')) {
        return create_unitless(value);
    }
    if !has_digit(text) {
        return None;
    }
    let text = fold_full_width(&normalize_text(text)).replace(['−', '–'], "-");
    if text.contains('∞') {
        return create_unitless(parse_plain(&text.replace('∞', "inf"))?);
    }
    let parenthesized = text.strip_prefix('(').and_then(|inner| inner.strip_suffix(')'));
    let (prefix, digits, suffix) = split_at_digits(parenthesized.unwrap_or(&text), mark)?;

    let (suffix, has_trailing_minus) = suffix.strip_suffix('-').map_or((suffix, false), |unit| (unit, true));
    let sign_count =
        prefix.matches(['-', '+']).count() + usize::from(has_trailing_minus) + parenthesized.iter().count();
    let is_negative = prefix.contains('-') || has_trailing_minus || parenthesized.is_some();
    let unit = match (prefix.trim_matches(['-', '+', ' ']), suffix.trim_start()) {
        ("", "") => "",
        (unit, "") | ("", unit) if is_currency(unit) => unit,
        ("", unit) if ATTACHED_UNITS.contains(&unit) || suffix.starts_with(' ') && is_unit_name(unit) => unit,
        _ => return None,
    };
    let digits = remove_grouping(digits, mark).filter(|_| sign_count <= 1)?;
    let magnitude = if unit == "%" { parse_plain(&format!("{digits}e-2")) } else { parse_plain(&digits) }?;
    Some(Quantity { value: if is_negative { -magnitude } else { magnitude }, unit: unit.to_owned() })
}

fn is_unit_name(unit: &str) -> bool {
    unit.starts_with(|character: char| character.is_alphabetic() || !character.is_ascii())
        && !unit.contains(' ')
}

/// The decimal mark, and the thousands separator that accompanies it.
pub(crate) fn get_separators(mark: DecimalMark) -> (char, char) {
    match mark {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    }
}

/// Splits `text` into a prefix, the range from its first digit or decimal mark to its last digit, and a
/// suffix.
fn split_at_digits(text: &str, mark: DecimalMark) -> Option<(&str, &str, &str)> {
    let first = text.find(|character: char| character.is_ascii_digit())?;
    let end = text.rfind(|character: char| character.is_ascii_digit())? + 1;
    let start = first - usize::from(text[..first].ends_with(get_separators(mark).0));
    Some((&text[..start], &text[start..end], &text[end..]))
}

/// `digits` with a decimal point and without thousands separators, or `None` if the grouping is invalid.
fn remove_grouping(digits: &str, mark: DecimalMark) -> Option<String> {
    let (decimal, thousands) = get_separators(mark);
    let (integer, fraction) =
        digits.split_once(decimal).map_or((digits, None), |(integer, fraction)| (integer, Some(fraction)));
    let groups: Vec<&str> = integer.split([thousands, ' ', '\'', '’']).collect();
    if let [first, middle @ .., last] = &groups[..] {
        let has_middle_size = |size: usize| middle.iter().all(|group| group.len() == size);
        let is_indian = has_middle_size(2) && first.len() <= 2 && integer.contains(',');
        let is_valid_grouping =
            (1..=3).contains(&first.len()) && last.len() == 3 && (has_middle_size(3) || is_indian);
        if !is_valid_grouping || first.starts_with('0') {
            return None;
        }
    }
    Some(groups.concat() + &fraction.map(|fraction| format!(".{fraction}")).unwrap_or_default())
}

/// Whether `text` is an integer that `value` does not equal.
pub(crate) fn has_precision_loss(text: &str, value: f64) -> bool {
    let digits = text.trim_start_matches(['-', '+', '0']);
    value.abs() >= MAX_EXACT_INTEGER
        && digits.bytes().all(|byte| byte.is_ascii_digit())
        && format!("{:.0}", value.abs()) != digits
}

/// An `f64` represents every integer up to this magnitude.
pub(crate) const MAX_EXACT_INTEGER: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

/// Whether `text` looks like a postcode or an account number, whose leading zeros are significant.
#[inline]
pub(crate) fn is_zero_padded(text: &str) -> bool {
    text.len() >= 5 && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit())
}
