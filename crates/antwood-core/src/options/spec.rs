//! The description of one option.

/// How often an option is given, and whether it takes a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    /// Present or absent.
    Flag,
    /// At most one value.
    Single,
    /// Any number of values.
    Repeated,
}

/// The type of an option's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// An integer.
    Integer,
    /// Any number.
    Number,
    /// The path of a file.
    Path,
    /// Other text.
    Text,
}

/// The metadata from which a front end builds an option.
#[derive(Clone, Copy, Debug)]
pub struct OptionSpec {
    /// The field's name, in snake case.
    pub name: &'static str,
    /// The name of its value in help text, such as `N`.
    pub placeholder: &'static str,
    /// What it does, and its default.
    pub help: &'static str,
    /// How often it is given.
    pub arity: Arity,
    /// The type of its values, unless it is a flag.
    pub value_type: ValueType,
    /// The accepted values, if it is a choice.
    pub choices: &'static [&'static str],
    /// Its minimum and maximum, if it is a number.
    pub range: Option<(f64, f64)>,
}
