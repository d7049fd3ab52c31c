//! `prowl completions`: the script that teaches a shell our commands and flags.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::outcome::{Answer, Outcome};

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  prowl completions bash > ~/.local/share/bash-completion/completions/prowl"
)]
pub struct Args {
    /// The shell that will read it
    shell: Shell,
}

pub fn run(args: Args) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "prowl", &mut script);
    say!("{}", String::from_utf8_lossy(&script).trim_end());
    Ok(Answer::Yes)
}
