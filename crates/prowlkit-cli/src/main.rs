//! The `prowl` program: reads the command line, runs one command, and turns its outcome into an exit code.

#[macro_use]
mod terminal;

mod args;
mod commands;
mod files;
mod junit;
mod outcome;
mod progress;
mod view;

use std::process::ExitCode;

use clap::Parser;
use miette::{IntoDiagnostic, WrapErr};

use crate::commands::Command;
use crate::outcome::Outcome;

/// Bakes navmeshes, plans paths and simulates NPCs on a 3D level.
///
/// A level is a Roblox place or model (.rbxl, .rbxlx, .rbxm, .rbxmx), a mesh (.gltf, .glb, .obj) or a
/// block-out (.toml). Exit 0 means yes, 1 means no, and 2 means bad input.
#[derive(Parser)]
#[command(
    name = "prowl",
    version,
    after_help = "Example:\n  prowl init manor && prowl run manor/scenario.toml"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Worker threads; results do not depend on it [default: one per core]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn main() -> ExitCode {
    outcome::exit_code(run(Cli::parse()))
}

fn run(cli: Cli) -> Outcome {
    if let Some(threads) = cli.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
        pool.build_global().into_diagnostic().wrap_err_with(|| format!("cannot start {threads} threads"))?;
    }
    let answer = cli.command.run()?;
    terminal::check_delivery()?;
    Ok(answer)
}
