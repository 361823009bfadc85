//! The command line's syntax for the library's options.

use antwood::diagnostics::{OptionReference, OptionSyntax};
use antwood::options::{Arity, Options};
use antwood::text::format::quote_text;
use antwood::{FitOptions, ReadOptions, ReduceOptions};

/// Formats an option as `--flag` or `--flag value`.
pub const FLAG_SYNTAX: OptionSyntax = OptionSyntax { format_option: format_flag, separator: " " };

/// The flag for the option with this `field_name`, without the leading dashes.
pub fn to_flag_name(field_name: &str) -> String {
    field_name.replace('_', "-")
}

fn format_flag(OptionReference { name, value }: &OptionReference) -> String {
    let flag = to_flag_name(name);
    let is_plain = |character: char| character.is_alphanumeric() || "_.=-".contains(character);
    match value {
        None => format!("--{flag}"),
        Some(value) if value == "true" && is_boolean_option(name) => format!("--{flag}"),
        Some(value) if (1..80).contains(&value.len()) && value.chars().all(is_plain) => {
            format!("--{flag} {value}")
        }
        Some(value) => format!("--{flag} {}", quote_text(value)),
    }
}

fn is_boolean_option(name: &str) -> bool {
    let mut specs = [FitOptions::SPECS, ReadOptions::SPECS, ReduceOptions::SPECS].into_iter().flatten();
    specs.any(|spec| spec.name == name && spec.arity == Arity::Flag)
}
