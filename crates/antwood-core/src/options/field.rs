//! Storing an option's occurrences in a struct field.

use super::spec::{Arity, ValueType};
use super::value::OptionValue;
use crate::diagnostics::option;
use crate::text::format::quote_text;
use crate::{Error, Result, message};

/// The type of a field of options: `bool`, or an `Option` or `Vec` of an [`OptionValue`].
pub trait Field {
    /// How often it is given.
    const ARITY: Arity;
    /// The type of its values.
    const TYPE: ValueType = ValueType::Text;
    /// The accepted values, if it is a choice.
    const CHOICES: &'static [&'static str];

    /// Parses and stores one occurrence. The error describes the expected value.
    fn parse_occurrence(&mut self, text: &str) -> Result<(), String>;

    /// `None` if it is unset. Otherwise its value, if that is a number.
    fn get_value(&self) -> Option<Option<f64>>;
}

impl Field for bool {
    const ARITY: Arity = Arity::Flag;
    const CHOICES: &'static [&'static str] = &[];

    fn parse_occurrence(&mut self, text: &str) -> Result<(), String> {
        text.parse().map(|value| *self = value).map_err(|_| "true or false".to_owned())
    }

    fn get_value(&self) -> Option<Option<f64>> {
        self.then_some(None)
    }
}

impl<T: OptionValue> Field for Option<T> {
    const ARITY: Arity = Arity::Single;
    const CHOICES: &'static [&'static str] = T::CHOICES;
    const TYPE: ValueType = T::TYPE;

    fn parse_occurrence(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| *self = Some(value))
    }

    fn get_value(&self) -> Option<Option<f64>> {
        self.as_ref().map(T::as_number)
    }
}

impl<T: OptionValue> Field for Vec<T> {
    const ARITY: Arity = Arity::Repeated;
    const CHOICES: &'static [&'static str] = T::CHOICES;
    const TYPE: ValueType = T::TYPE;

    fn parse_occurrence(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| self.push(value))
    }

    fn get_value(&self) -> Option<Option<f64>> {
        (!self.is_empty()).then_some(None)
    }
}

/// Stores `text` in `field`, which holds the option `name`. Only `declare_options!` calls it.
#[doc(hidden)]
pub fn set_field(field: &mut impl Field, name: &str, text: &str) -> Result<()> {
    field
        .parse_occurrence(text)
        .map_err(|expected| Error::usage(message!(option(name), " takes {expected}, not ", quote_text(text))))
}
