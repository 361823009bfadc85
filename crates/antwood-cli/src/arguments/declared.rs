//! Command-line arguments generated from the library's declared options.

use antwood::options::{Arity, OptionSpec, OptionValue, Options, ValueType};
use antwood::{FitOptions, Learner};
use clap::builder::PossibleValuesParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, ValueHint};

use crate::flags::{FLAG_SYNTAX, to_flag_name};

/// An options struct, as a group of arguments.
#[derive(Clone, Debug)]
pub struct Declared<T>(pub T);

fn build_argument(spec: &OptionSpec) -> Arg {
    let argument = Arg::new(spec.name).long(to_flag_name(spec.name)).help(spec.help);
    let action = match spec.arity {
        Arity::Flag => return argument.action(ArgAction::SetTrue),
        Arity::Single => ArgAction::Set,
        Arity::Repeated => ArgAction::Append,
    };
    let argument = argument.action(action).value_name(spec.placeholder).allow_negative_numbers(true);
    if spec.choices.is_empty() {
        let is_path = spec.value_type == ValueType::Path;
        argument.value_hint(if is_path { ValueHint::FilePath } else { ValueHint::Other })
    } else {
        argument.value_parser(PossibleValuesParser::new(spec.choices))
    }
}

/// Puts each learner-specific option under a help heading that names its learners. Options that the default
/// learner does not accept move to the end of the help.
pub fn group_options_by_learner(command: Command) -> Command {
    if !command.get_arguments().any(|argument| argument.get_id() == "learner") {
        return command;
    }
    let default_learner = Learner::default();
    let mut command =
        command.mut_args(|argument| match find_accepting_learners(argument.get_id().as_str())[..] {
            [learner] if learner == default_learner.word() => set_learner_heading(argument, &[learner]),
            _ => argument,
        });
    let other_options = FitOptions::SPECS.iter().filter(|spec| !default_learner.takes(spec.name));
    let mut other_options: Vec<_> =
        other_options.map(|spec| (find_accepting_learners(spec.name), spec.name)).collect();
    other_options.sort();
    for (learners, name) in other_options {
        // `mut_arg` also moves the argument to the end, and headings are in the order of their arguments.
        command = command.mut_arg(name, |argument| set_learner_heading(argument, &learners));
    }
    command
}

/// The names of the learners that accept the option with this field name.
fn find_accepting_learners(option_name: &str) -> Vec<&'static str> {
    let accepts_option = |name: &&str| Learner::parse(name).is_ok_and(|learner| learner.takes(option_name));
    Learner::CHOICES.iter().copied().filter(accepts_option).collect()
}

/// Also removes the names of `learners` from the help text, which would repeat the heading.
fn set_learner_heading(argument: Arg, learners: &[&str]) -> Arg {
    let names = learners.join(", ");
    let help = argument.get_help().map(ToString::to_string).unwrap_or_default();
    let help = help.replace(&format!(" ({names})"), "").replace(&format!(" ({names} only)"), "");
    argument.help(help).help_heading(format!("Only for --learner {names}"))
}

impl<T: Options> Args for Declared<T> {
    fn augment_args(command: Command) -> Command {
        // An option that two structs declare, such as `group`, is one flag that sets both.
        let is_new =
            |spec: &&OptionSpec| command.get_arguments().all(|argument| argument.get_id() != spec.name);
        let arguments: Vec<Arg> = T::SPECS.iter().filter(is_new).map(build_argument).collect();
        command.args(arguments)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<T: Options> FromArgMatches for Declared<T> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut declared = Self(T::with_option_syntax(FLAG_SYNTAX));
        declared.update_from_arg_matches(matches)?;
        Ok(declared)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let to_clap_error = |error: antwood::Error| {
            clap::Error::raw(clap::error::ErrorKind::InvalidValue, error.format(FLAG_SYNTAX))
        };
        for spec in
            T::SPECS.iter().filter(|spec| matches.value_source(spec.name) == Some(ValueSource::CommandLine))
        {
            for text in matches.get_raw(spec.name).into_iter().flatten() {
                self.0.set(spec.name, &text.to_string_lossy()).map_err(to_clap_error)?;
            }
        }
        Ok(())
    }
}
