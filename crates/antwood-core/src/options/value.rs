//! Parsing one value of an option.

use std::path::PathBuf;

use super::spec::ValueType;

/// A value that an option can take.
pub trait OptionValue: Sized {
    /// The accepted values, if it is a choice.
    const CHOICES: &'static [&'static str] = &[];
    /// Its type.
    const TYPE: ValueType = ValueType::Text;

    /// Parses `text`. The error describes the expected value, such as "an integer".
    fn parse(text: &str) -> Result<Self, String>;

    /// The value, if a range can bound it.
    fn as_number(&self) -> Option<f64> {
        None
    }
}

macro_rules! impl_numeric_option_value {
    ($($number:ty: $type:ident => $expected:literal),*) => {$(
        impl OptionValue for $number {
            const TYPE: ValueType = ValueType::$type;

            fn parse(text: &str) -> Result<Self, String> {
                text.parse().map_err(|_| $expected.to_owned())
            }

            fn as_number(&self) -> Option<f64> {
                Some(*self as f64)
            }
        }
    )*};
}
impl_numeric_option_value!(usize: Integer => "an integer, 0 or more", u64: Integer => "an integer, 0 or more", f64: Number => "a number");

impl OptionValue for String {
    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.to_owned())
    }
}

impl OptionValue for PathBuf {
    const TYPE: ValueType = ValueType::Path;

    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.into())
    }
}
