//! Messages that keep references to options apart from their text.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

/// An option that a message refers to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OptionReference {
    /// The option's field name, such as `max_depth`.
    pub name: String,
    /// The value, unquoted and unescaped, if the message gives one.
    pub value: Option<String>,
}

/// A reference to the option with this field `name`.
pub fn option(name: &str) -> OptionReference {
    OptionReference { name: name.to_owned(), value: None }
}

impl OptionReference {
    /// The same option, set to `value`.
    #[must_use]
    pub fn with_value(self, value: impl Display) -> Self {
        Self { value: Some(value.to_string()), ..self }
    }
}

/// How a front end writes options. The default uses the Rust field names.
#[derive(Clone, Copy, Debug)]
pub struct OptionSyntax {
    /// Formats one reference. It must escape the value, which can be a user's text.
    pub format_option: fn(&OptionReference) -> String,
    /// What separates the options of one call.
    pub separator: &'static str,
}

impl Default for OptionSyntax {
    fn default() -> Self {
        let format_option = |OptionReference { name, value }: &OptionReference| match value {
            Some(value) => format!("`{name}` = {value:?}"),
            None => format!("`{name}`"),
        };
        Self { format_option, separator: ", " }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum MessagePart {
    Text(String),
    Option(OptionReference),
}

/// The text of an error or a warning, built with [`message!`](crate::message). It does not implement
/// `Display`, so that it cannot become a string without a choice of [`OptionSyntax`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message(Vec<MessagePart>);

impl Message {
    /// This message followed by `suffix`.
    #[must_use]
    pub fn append(mut self, suffix: impl Into<Self>) -> Self {
        self.0.extend(suffix.into().0);
        self
    }

    /// Concatenates `messages`, with `separator` between them.
    pub fn join(messages: impl IntoIterator<Item = impl Into<Self>>, separator: &str) -> Self {
        let messages = messages.into_iter().map(Into::<Self>::into);
        messages.reduce(|joined, next| joined.append(separator).append(next)).unwrap_or_default()
    }

    /// The text, with each option in `syntax`.
    pub fn format(&self, syntax: OptionSyntax) -> String {
        let format_part = |part: &MessagePart| match part {
            MessagePart::Text(text) => text.clone(),
            MessagePart::Option(reference) => (syntax.format_option)(reference),
        };
        self.0.iter().map(format_part).collect()
    }
}

impl<T: Display> From<T> for Message {
    fn from(text: T) -> Self {
        Self(vec![MessagePart::Text(text.to_string())])
    }
}

impl From<OptionReference> for Message {
    fn from(reference: OptionReference) -> Self {
        Self(vec![MessagePart::Option(reference)])
    }
}

/// Concatenates parts into a [`Message`]. A literal is a format string with inline arguments; any other
/// part is an option reference, a message or a `Display` value.
///
/// ```
/// use antwood_core::diagnostics::{OptionSyntax, option};
///
/// let fold_count = 9;
/// let message = antwood_core::message!("4 rows cannot fill {fold_count} folds; lower ", option("folds"));
/// assert_eq!(message.format(OptionSyntax::default()), "4 rows cannot fill 9 folds; lower `folds`");
/// ```
#[macro_export]
macro_rules! message {
    (@append $message:expr;) => { $message };
    (@append $message:expr; $text:literal $(, $($rest:tt)*)?) => {
        $crate::message!(@append $message.append(format_args!($text)); $($($rest)*)?)
    };
    (@append $message:expr; $part:expr $(, $($rest:tt)*)?) => {
        $crate::message!(@append $message.append($part); $($($rest)*)?)
    };
    ($($parts:tt)+) => { $crate::message!(@append $crate::diagnostics::Message::default(); $($parts)+) };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::Error;

    #[test]
    fn only_option_references_depend_on_the_syntax() {
        let uppercase = OptionSyntax {
            format_option: |reference| reference.name.to_uppercase(),
            ..OptionSyntax::default()
        };
        let error = Error::usage(message!("`seed` is text, and ", option("seed"), " is an option"))
            .at(option("schema"))
            .and(Message::join([option("ants"), option("terms").with_value("a\n")], " or "));
        assert_eq!(error.format(uppercase), "SCHEMA: `seed` is text, and SEED is an option; ANTS or TERMS");
        assert_eq!(
            error.to_string(),
            r#"`schema`: `seed` is text, and `seed` is an option; `ants` or `terms` = "a\n""#
        );
    }
}
