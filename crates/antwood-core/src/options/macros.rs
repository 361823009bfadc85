//! The macros that declare options and their choices.

/// Declares a struct of options. A field is written `name: Type as "PLACEHOLDER" in 1 => 9,`, where the
/// placeholder and the range are optional, and its doc comment is its help. The options of a job that
/// returns notes are declared `with option_syntax`, which adds a hidden field for formatting them.
#[macro_export]
macro_rules! declare_options {
    (
        $(#[$meta:meta])*
        pub struct $options:ident $(with $syntax:ident)? {$(
            $(#[doc = $help:literal])+
            $name:ident: $field:ty $(as $placeholder:literal $(in $min:expr => $max:expr)?)?,
        )*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Debug, Default)]
        pub struct $options {$(
            $(#[doc = $help])+
            pub $name: $field,
        )*
            $(#[doc(hidden)] pub $syntax: $crate::diagnostics::OptionSyntax,)?
        }

        impl $crate::options::Options for $options {
            const SPECS: &'static [$crate::options::OptionSpec] = &[$(
                $crate::options::OptionSpec {
                    name: stringify!($name),
                    placeholder: concat!($($placeholder)?),
                    help: concat!($($help),+).trim_ascii(),
                    arity: <$field as $crate::options::Field>::ARITY,
                    value_type: <$field as $crate::options::Field>::TYPE,
                    choices: <$field as $crate::options::Field>::CHOICES,
                    range: [$($(Some(($min as f64, $max as f64)),)?)? None][0],
                },
            )*];

            $(fn with_option_syntax($syntax: $crate::diagnostics::OptionSyntax) -> Self {
                Self { $syntax, ..Self::default() }
            })?

            fn set(&mut self, name: &str, text: &str) -> $crate::Result<()> {
                match name {
                    $(stringify!($name) => $crate::options::set_field(&mut self.$name, name, text),)*
                    _ => Err($crate::Error::usage(format!("there is no option {name:?}"))),
                }
            }

            fn given(&self) -> Vec<(&'static $crate::options::OptionSpec, Option<f64>)> {
                let values = [$($crate::options::Field::get_value(&self.$name)),*];
                Self::SPECS.iter().zip(values).filter_map(|(spec, value)| Some((spec, value?))).collect()
            }
        }
    };
}

/// Declares an enum whose variants are the choices of an option. A variant is written `Name = "word",`.
#[macro_export]
macro_rules! declare_choice {
    (
        $(#[$meta:meta])*
        pub enum $choice:ident {$($(#[$variant_meta:meta])* $variant:ident = $word:literal,)*}
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $choice {$($(#[$variant_meta])* $variant,)*}

        impl $choice {
            /// The option value that selects this variant.
            pub fn word(self) -> &'static str {
                match self {$(Self::$variant => $word,)*}
            }
        }

        impl $crate::options::OptionValue for $choice {
            const CHOICES: &'static [&'static str] = &[$($word),*];

            fn parse(text: &str) -> Result<Self, String> {
                match text {
                    $($word => Ok(Self::$variant),)*
                    _ => Err(format!("one of {}", Self::CHOICES.join(", "))),
                }
            }
        }
    };
}
