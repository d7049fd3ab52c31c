//! The commands, a module each. A module's `Args` gives the command's help text.

mod bake;
mod check;
mod completions;
mod export;
mod init;
mod path;
mod run;
mod test;

use crate::outcome::Outcome;

#[derive(clap::Subcommand)]
pub enum Command {
    Bake(bake::Args),
    Path(path::Args),
    Check(check::Args),
    Run(run::Args),
    Test(test::Args),
    Export(export::Args),
    Init(init::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> Outcome {
        match self {
            Self::Bake(args) => bake::run(args),
            Self::Path(args) => path::run(args),
            Self::Check(args) => check::run(args),
            Self::Run(args) => run::run(args),
            Self::Test(args) => test::run(args),
            Self::Export(args) => export::run(args),
            Self::Init(args) => init::run(args),
            Self::Completions(args) => completions::run(args),
        }
    }
}
