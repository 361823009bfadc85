//! Parses the command line, and dispatches to a subcommand.

use std::ffi::OsString;

use antwood::Result;
use clap::{CommandFactory, FromArgMatches, Parser};

use crate::arguments::group_options_by_learner;
use crate::commands::{
    Ask, Compare, Completions, Decide, Describe, Evaluate, Explain, Export, Fit, Predict, Reduce, Show,
};

/// Small, readable decision trees
#[derive(Parser)]
#[command(name = "antwood", bin_name = "antwood", version, max_term_width = 110)]
#[command(after_help = "Example:\n  antwood fit examples/penguins.csv --target species")]
#[command(mut_subcommands(group_options_by_learner))]
pub enum Command {
    Fit(Fit),
    Predict(Predict),
    Show(Show),
    Explain(Explain),
    Ask(Ask),
    Export(Export),
    Evaluate(Evaluate),
    Compare(Compare),
    Decide(Decide),
    Reduce(Reduce),
    Describe(Describe),
    Completions(Completions),
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Fit(command) => command.run(),
            Self::Predict(command) => command.run(),
            Self::Show(command) => command.run(),
            Self::Explain(command) => command.run(),
            Self::Ask(command) => command.run(),
            Self::Export(command) => command.run(),
            Self::Evaluate(command) => command.run(),
            Self::Compare(command) => command.run(),
            Self::Decide(command) => command.run(),
            Self::Reduce(command) => command.run(),
            Self::Describe(command) => command.run(),
            Self::Completions(command) => command.run(Self::command()),
        }
    }
}

/// Like clap's own parsing, except that an error in a declared option shows its subcommand's usage.
pub fn parse_arguments(arguments: impl IntoIterator<Item = OsString>) -> Result<Command, clap::Error> {
    let mut program = Command::command();
    let matches = program.try_get_matches_from_mut(arguments)?;
    Command::from_arg_matches(&matches).map_err(|error| {
        match matches.subcommand_name().and_then(|name| program.find_subcommand_mut(name)) {
            Some(subcommand) => error.format(subcommand),
            None => error,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_help_has_examples_that_parse() {
        let program = Command::command();
        for command in program.get_subcommands().chain([&program]) {
            let (name, help) = (command.get_name(), command.get_after_help().map(ToString::to_string));
            let lines = help.iter().flat_map(|help| help.lines());
            let examples: Vec<_> = lines.filter(|line| line.starts_with("  antwood ")).collect();
            assert!(examples.iter().any(|line| line.contains(&format!(" {name} "))), "{name} has no example");
            for example in examples {
                let arguments = shlex::split(example).unwrap().into_iter();
                let arguments = arguments.take_while(|argument| !argument.starts_with(['<', '>', '|']));
                if let Err(error) = parse_arguments(arguments.map(OsString::from)) {
                    panic!("{example}\n{error}");
                }
            }
        }
    }
}
