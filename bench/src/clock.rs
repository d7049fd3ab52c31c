//! Timing. Work on one thread is timed by the processor's clock, which other programs disturb less.

use std::hint::black_box;
use std::time::Instant;

use cpu_time::ProcessTime;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// Exactly this many worker threads.
pub fn pool(threads: usize) -> ThreadPool {
    ThreadPoolBuilder::new().num_threads(threads).build().expect("the system should start a few threads")
}

/// What `work` returns, and its milliseconds: CPU time on one thread, wall time on more.
pub fn time<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let is_alone = rayon::current_num_threads() == 1;
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    let result = black_box(work());
    let elapsed = if is_alone { cpu.elapsed() } else { wall.elapsed() };
    (result, elapsed.as_secs_f64() * 1e3)
}

/// The shortest of several timings of one piece of work.
#[derive(Default)]
pub struct Best(Option<f64>);

impl Best {
    /// Gives `work` one more turn.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let (result, ms) = time(work);
        self.add(ms);
        result
    }

    /// Counts a turn that was timed elsewhere.
    pub fn add(&mut self, ms: f64) {
        self.0 = Some(self.0.map_or(ms, |best| best.min(ms)));
    }

    /// The best time in milliseconds, if the work ever ran.
    pub fn ms(&self) -> Option<f64> {
        self.0
    }

    /// The best time in microseconds, shared out among `count` items.
    pub fn micros_each(&self, count: usize) -> Option<f64> {
        self.0.map(|ms| ms * 1e3 / count as f64)
    }
}

/// The mean of some figures.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The figure that 99% of them do not exceed.
pub fn p99(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(sorted.len() * 99).div_ceil(100) - 1]
}
