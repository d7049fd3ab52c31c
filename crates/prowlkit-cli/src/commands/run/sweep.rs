//! Many runs at once: every file with every seed, or one CI job's share of them.

use std::ops::RangeInclusive;
use std::path::Path;

use rayon::prelude::*;
use serde::Serialize;

use super::Args;
use super::play::{Audience, Played, play};
use crate::outcome::{Answer, Outcome};
use crate::terminal::{count, print_json, shell_word};
use crate::{junit, progress};

const MOST_SEEDS: u64 = 100_000;
/// Failures after these are named, but their timelines are left to the command that repeats them.
const FAILURES_TOLD_IN_FULL: usize = 3;

#[derive(clap::Args)]
#[command(next_help_heading = "Sweeps")]
pub struct SweepArgs {
    /// Run with each seed from A to B, both included, and print the command that repeats each failure
    #[arg(long, value_name = "A..B", value_parser = seeds, allow_hyphen_values = true)]
    seeds: Option<RangeInclusive<u64>>,
    /// Do only the I-th of N equal shares of the runs, counting from 1
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
}

impl SweepArgs {
    /// Whether any of these flags was given.
    pub fn is_asked_for(&self) -> bool {
        self.seeds.is_some() || self.shard.is_some()
    }
}

fn seeds(text: &str) -> Result<RangeInclusive<u64>, String> {
    let ends = text.split_once("..=").or(text.split_once(".."));
    match ends.map(|(first, last)| (first.trim().parse::<u64>(), last.trim().parse::<u64>())) {
        Some((Ok(first), Ok(last))) if first > last => Err("the first seed is above the last".into()),
        Some((Ok(first), Ok(last))) if last - first >= MOST_SEEDS => {
            Err(format!("the limit is {MOST_SEEDS} seeds"))
        }
        Some((Ok(first), Ok(last))) => Ok(first..=last),
        _ => Err("seeds are two whole numbers, such as 1..20".into()),
    }
}

fn shard(text: &str) -> Result<(usize, usize), String> {
    match text.split_once('/').map(|(index, total)| (index.trim().parse(), total.trim().parse())) {
        Some((Ok(index), Ok(total))) if (1..=total).contains(&index) => Ok((index, total)),
        _ => Err("a shard is I/N with I from 1 to N, such as 2/4".into()),
    }
}

#[derive(Serialize)]
struct Entry {
    file: String,
    passed: bool,
    repeat: String,
    #[serde(flatten)]
    played: Played,
}

#[derive(Serialize)]
struct JsonAnswer<'a> {
    passed: usize,
    failed: usize,
    runs: &'a [Entry],
}

pub fn run(args: &Args) -> Outcome {
    let (index, total) = args.sweep.shard.unwrap_or((1, 1));
    let mut turns = (1..=total).cycle();
    let mut entries = Vec::new();
    for file in &args.files {
        let scenario = args.open(file)?;
        let seed = args.seed.unwrap_or(scenario.seed());
        let seeds = args.sweep.seeds.clone().unwrap_or(seed..=seed);
        let seeds: Vec<_> = seeds.filter(|_| turns.next() == Some(index)).collect();
        let bar = progress::bar("Simulating", scenario.ticks().saturating_mul(seeds.len() as u64));
        let play_seed = |&seed: &u64| {
            let hears_warnings = seeds.first() == Some(&seed);
            let audience =
                Audience { is_live: false, hears_story: false, hears_warnings, progress: bar.clone() };
            let played = play(&scenario, seed, args, audience)?;
            let repeat = repeating_command(file, seed, args);
            Ok(Entry { file: file.display().to_string(), passed: played.passed(), repeat, played })
        };
        if let Some(first) = seeds.first() {
            // Baking here, on all threads, leaves none of it to the runs.
            scenario.start(*first)?;
        }
        entries.extend(seeds.par_iter().map(play_seed).collect::<miette::Result<Vec<_>>>()?);
    }

    if let Some(path) = &args.output.junit {
        junit::write(path, entries.chunk_by(|a, b| a.file == b.file).map(suite))?;
    }
    let failed = entries.iter().filter(|entry| !entry.passed).count();
    if args.output.json {
        print_json(&JsonAnswer { passed: entries.len() - failed, failed, runs: &entries })?;
    } else {
        tell_failures(&entries);
        say!("{}: {} passed, {failed} failed.", count(entries.len(), "run"), entries.len() - failed);
    }
    Ok(Answer::from(failed == 0))
}

fn suite(entries: &[Entry]) -> (String, Vec<junit::Case>) {
    let cases = entries.iter().flat_map(|entry| {
        let mut cases = entry.played.cases(&format!(" (seed {})", entry.played.report.seed));
        cases
            .iter_mut()
            .flat_map(|case| &mut case.failure)
            .for_each(|failure| *failure += &format!("\n{}", entry.repeat));
        cases
    });
    (entries.first().map(|entry| entry.file.clone()).unwrap_or_default(), cases.collect())
}

fn tell_failures(entries: &[Entry]) {
    for (number, Entry { file, repeat, played, .. }) in
        entries.iter().filter(|entry| !entry.passed).enumerate()
    {
        say!("{file} fails with seed {}:", played.report.seed);
        for verdict in played.report.expectations.iter().filter(|verdict| verdict.failure.is_some()) {
            if number < FAILURES_TOLD_IN_FULL {
                say!("{verdict}")
            } else {
                say!("✗ {}", verdict.description)
            }
        }
        played.script_errors.iter().for_each(|error| say!("✗ {error}"));
        say!("To repeat it: {repeat}\n");
    }
}

/// The user's own command line, cut down to one file and one seed.
fn repeating_command(file: &Path, seed: u64, args: &Args) -> String {
    let mut words = vec![
        "prowl".into(),
        "run".into(),
        file.to_string_lossy().into_owned(),
        "--seed".into(),
        seed.to_string(),
    ];
    let mut typed = std::env::args_os().skip_while(|word| word != "run").skip(1);
    while let Some(word) = typed.next() {
        let text = word.to_string_lossy();
        let flag = text.split('=').next().unwrap_or_default();
        if ["--seeds", "--seed", "--shard", "--junit"].contains(&flag) {
            if flag == text {
                typed.next();
            }
        } else if !["--json", "--"].contains(&flag) && !args.files.iter().any(|file| *file == word) {
            words.push(text.into_owned());
        }
    }
    words.iter().map(|word| shell_word(word)).collect::<Vec<_>>().join(" ")
}
