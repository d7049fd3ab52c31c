//! Progress bars on standard error. They show only on a terminal, and only once the work has proved slow.

use std::sync::LazyLock;
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressState, ProgressStyle};
use miette::IntoDiagnostic;
use prowlkit::nav::{AgentProfile, NavMesh};
use prowlkit::world::World;

/// Work that ends sooner than this shows no bar.
const PATIENCE: Duration = Duration::from_millis(300);
const WIDTH: usize = 30;

static BARS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

/// A bar that counts up to `total`, and clears itself when dropped.
pub fn bar(label: &'static str, total: u64) -> ProgressBar {
    show(total, move |state| {
        let done = "━".repeat((state.fraction() * WIDTH as f32) as usize);
        format!("{label} {done:─<WIDTH$} {:.0}%, {} s left", state.fraction() * 100.0, state.eta().as_secs())
    })
}

/// A clock for work of unknown length, which clears itself when dropped.
pub fn spinner(label: &'static str) -> ProgressBar {
    let spinner = show(0, move |state| format!("{label}, {:.1} s", state.elapsed().as_secs_f32()));
    if !spinner.is_hidden() {
        spinner.enable_steady_tick(Duration::from_millis(100));
    }
    spinner
}

fn show(total: u64, line: impl Fn(&ProgressState) -> String + Clone + Send + Sync + 'static) -> ProgressBar {
    let draw = move |state: &ProgressState, screen: &mut dyn std::fmt::Write| {
        if state.elapsed() >= PATIENCE {
            let _ = screen.write_str(&line(state));
        }
    };
    let style = ProgressStyle::with_template("{line}").unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(total).with_style(style.with_key("line", draw));
    BARS.add(bar.with_finish(ProgressFinish::AndClear))
}

/// Bakes the whole navmesh behind a bar.
pub fn bake(world: &World, profile: &AgentProfile) -> miette::Result<NavMesh> {
    let bar = bar("Baking", 1);
    let advance = |done: usize, total: usize| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
    };
    NavMesh::bake_with_progress(world, profile, &advance).into_diagnostic()
}

/// Runs `print` with the bars out of its way.
pub fn suspend<T>(print: impl FnOnce() -> T) -> T {
    BARS.suspend(print)
}
