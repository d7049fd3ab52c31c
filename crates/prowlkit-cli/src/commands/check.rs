//! `prowl check`: where agents cannot go from the spawn points, and why.

use miette::{IntoDiagnostic, WrapErr};
use prowlkit::nav::{CheckOptions, CheckReport, check};

use crate::args::{self, AgentArgs, LevelArgs, RouteArgs};
use crate::outcome::{Answer, Outcome};
use crate::progress;
use crate::terminal::{count, point, print_json};
use crate::view::{Scene, ViewArgs};

/// List unreachable floors, traps, tight passages and loose links
#[derive(clap::Args)]
#[command(after_help = "Example:\n  prowl check manor/manor.toml --target Bedroom --no-jump")]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// Where agents start, as a point or a name; repeatable [default: the spawn points, or the main floor]
    #[arg(long, value_name = "X,Y,Z", value_parser = args::place, allow_hyphen_values = true)]
    from: Vec<args::Place>,
    /// A part, model or region that must be reachable, or else exit 1; repeatable
    #[arg(long = "target", value_name = "NAME")]
    targets: Vec<String>,
    /// How many findings of each kind to list
    #[arg(long, value_name = "N", default_value_t = CheckOptions::default().max_findings)]
    most: usize,
    /// Answer in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    agent: AgentArgs,
    #[command(flatten)]
    route: RouteArgs,
    #[command(flatten)]
    view: ViewArgs,
}

pub fn run(args: Args) -> Outcome {
    let level = args.level.load()?;
    let starts = args
        .from
        .iter()
        .map(|start| start.find_in(&level))
        .collect::<Result<_, _>>()
        .wrap_err("bad --from")?;
    let mesh = progress::bake(&level.world, &args.agent.profile(&level)?)?;
    let options = CheckOptions {
        starts,
        targets: args.targets.iter().map(Into::into).collect(),
        path: args.route.options(&mesh)?,
        max_findings: args.most,
        places: level.markers.iter().map(|marker| (marker.name.clone(), marker.position)).collect(),
    };
    let spinner = progress::spinner("Checking");
    let report = check(&level.world, &mesh, &options).into_diagnostic()?;
    drop(spinner);

    args.view.write(|| {
        Scene::of_navmesh(&args.level.level, &level, &mesh, &options.path.costs, &report.starts)
            .with_findings(&report)
    })?;
    if args.json {
        print_json(&report)?;
    } else {
        tell(&report);
    }
    Ok(Answer::from(report.passed()))
}

fn tell(report: &CheckReport) {
    let start = match report.starts[..] {
        [only] => point(only),
        _ => count(report.starts.len(), "starting point"),
    };
    let share = 100.0 * report.reachable_area / report.total_area;
    say!("From {start}, this agent reaches {share:.0}% of the floor that it fits on.");

    if !report.targets.is_empty() {
        say!("\nTargets");
    }
    for target in &report.targets {
        match &target.reason {
            Some(reason) => say!("  ✗ {}: {reason}", target.name),
            None => say!(
                "  ✓ {}: {:.1} away by the shortest path",
                target.name,
                target.length.unwrap_or_default()
            ),
        }
    }

    let mut kinds: Vec<_> = report.findings.iter().map(|finding| finding.kind).collect();
    kinds.extend(report.omitted.iter().map(|omitted| omitted.kind));
    kinds.sort_unstable();
    kinds.dedup();
    if kinds.is_empty() {
        say!("\nThere is no unreachable floor, trap, tight passage or loose link to report.");
    }
    for kind in kinds {
        say!("\n{}", kind.heading());
        for finding in report.findings.iter().filter(|finding| finding.kind == kind) {
            say!("  - {}", finding.message);
        }
        for omitted in report.omitted.iter().filter(|omitted| omitted.kind == kind) {
            say!("  {omitted}");
        }
    }
}
