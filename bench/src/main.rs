//! Measures Prowlkit beside its peers, on the same levels and agents, taking turns in one run.

mod clock;
mod jobs;
mod levels;
mod options;
mod peers;
mod report;

use std::process::ExitCode;

use clap::Parser;

use options::Options;
use report::Report;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> ExitCode {
    let options = Options::parse();
    match clock::pool(1).install(|| run(&options)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let levels = levels::gather(options)?;
    let mut report = Report::new(options.json);
    for job in &options.jobs {
        for level in &levels {
            job.run(level, options, &mut report)?;
        }
        report.print_table();
    }
    Ok(())
}
