//! The warnings that a job collects.

use serde::{Deserialize, Serialize};

use super::{Message, OptionSyntax};

/// One-line warnings, in the order they were raised. A public result returns them as its `notes`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Warnings(Vec<Message>);

impl Warnings {
    /// Adds a warning.
    pub fn push(&mut self, warning: impl Into<Message>) {
        self.0.push(warning.into());
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The `notes` of a public result, with each option in `syntax`.
    pub fn to_notes(&self, syntax: OptionSyntax) -> Vec<String> {
        self.0.iter().map(|warning| warning.format(syntax)).collect()
    }
}

impl<T: Into<Message>> Extend<T> for Warnings {
    fn extend<I: IntoIterator<Item = T>>(&mut self, warnings: I) {
        self.0.extend(warnings.into_iter().map(Into::into));
    }
}

impl IntoIterator for Warnings {
    type Item = Message;
    type IntoIter = std::vec::IntoIter<Message>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
