//! `antwood completions`.

use antwood::Result;
use clap::Args;
use clap_complete::Shell;

use crate::output::write_stdout;

/// Print a shell completion script
#[derive(Args)]
#[command(after_help = "Save it in your shell's completion directory, and start a new shell.

Examples:
  antwood completions bash > ~/.local/share/bash-completion/completions/antwood
  antwood completions fish > ~/.config/fish/completions/antwood.fish
  antwood completions zsh > ~/.zfunc/_antwood  # a directory on your fpath")]
pub struct Completions {
    /// The shell to generate it for
    shell: Shell,
}

impl Completions {
    pub fn run(self, mut program: clap::Command) -> Result<()> {
        // `generate` panics if a write fails, as it does on a closed pipe, so it writes to a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "antwood", &mut script);
        write_stdout(|stdout| stdout.write_all(&script))
    }
}
