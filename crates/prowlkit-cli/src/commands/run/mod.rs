//! `prowl run`: plays a scenario, or stock guards on a level, once or over many seeds.

mod play;
mod scripts;
mod summary;
mod sweep;
mod trace;

use std::path::{Path, PathBuf};

use miette::ensure;
use prowlkit::scenario::{Scenario, ScenarioOptions};

use self::play::Audience;
use self::scripts::ScriptArgs;
use self::sweep::SweepArgs;
use crate::args::{self, AgentArgs, RouteArgs, UnitsArg};
use crate::outcome::{Answer, Outcome};
use crate::terminal::print_json;
use crate::view::ReplayArgs;
use crate::{junit, progress};

/// Casts up to this size have their story told unasked.
const SMALL_CAST: usize = 12;

/// Simulate a scenario, or stock guards on a level
#[derive(clap::Args)]
#[command(after_help = "Examples:
  prowl run manor/scenario.toml --replay manor.html
  prowl run manor/manor.toml --npcs 50 --players 2 --seconds 120
  prowl run manor/scenario.toml --seeds 1..20 --shard 1/2 --junit results.xml")]
pub struct Args {
    /// A scenario (.toml) or a level. Several are run as a sweep
    #[arg(required = true, value_name = "SCENARIO|LEVEL")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    units: UnitsArg,
    /// Simulated time [default: the scenario's, or 60]
    #[arg(long, value_name = "N", value_parser = args::positive, allow_negative_numbers = true)]
    seconds: Option<f32>,
    /// Decides every random choice [default: the scenario's, or 0]
    #[arg(long, value_name = "N", conflicts_with = "seeds", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Add stock guards, who patrol random points that can be reached from the spawn points
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    npcs: usize,
    /// Add wandering players for them to chase
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    players: usize,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    sweep: SweepArgs,
    #[command(flatten)]
    scripts: ScriptArgs,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    route: RouteArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    /// Tell the story even of a cast of more than 12
    #[arg(long, conflicts_with_all = ["json", "quiet"])]
    story: bool,
    /// Leave the story out
    #[arg(long, short)]
    quiet: bool,
    /// Show where the time went, by phase of the tick
    #[arg(long)]
    profile: bool,
    /// Write every NPC's position and state, as a line of JSON per tick
    #[arg(long, value_name = "FILE.jsonl")]
    trace: Option<PathBuf>,
    #[command(flatten)]
    replay: ReplayArgs,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE.xml")]
    junit: Option<PathBuf>,
}

pub fn run(args: Args) -> Outcome {
    match &args.files[..] {
        [file] if !args.sweep.is_asked_for() => run_once(file, &args),
        _ => {
            let OutputArgs { story, profile, trace, replay, .. } = &args.output;
            ensure!(
                !story && !profile && trace.is_none() && !replay.is_asked_for(),
                "--story, --profile, --trace and --replay are for a single run"
            );
            sweep::run(&args)
        }
    }
}

fn run_once(file: &Path, args: &Args) -> Outcome {
    let (scenario, output) = (args.open(file)?, &args.output);
    let audience = Audience {
        is_live: !output.json,
        hears_story: output.story || !output.json && !output.quiet && scenario.actors().len() <= SMALL_CAST,
        hears_warnings: true,
        progress: progress::bar("Simulating", scenario.ticks()),
    };
    let played = play::play(&scenario, args.seed.unwrap_or(scenario.seed()), args, audience)?;
    if let Some(path) = &output.junit {
        junit::write(path, [(file.display().to_string(), played.cases(""))])?;
    }
    if output.json {
        print_json(&played)?;
    } else {
        summary::tell(&played);
    }
    Ok(Answer::from(played.passed()))
}

impl Args {
    /// The scenario or level in `file`, changed by the flags.
    fn open(&self, file: &Path) -> miette::Result<Scenario> {
        let options = ScenarioOptions {
            units: self.units.get(),
            seconds: self.seconds,
            guards: self.npcs,
            players: self.players,
            agent: &|usual| self.agent.applied_to(usual),
            costs: self.route.costs()?,
            profile: self.output.profile,
        };
        crate::files::protect(file);
        self.scripts.protect();
        let scenario = Scenario::open_with(file, &options)?;
        args::show_warnings(scenario.level());
        Ok(scenario)
    }
}
