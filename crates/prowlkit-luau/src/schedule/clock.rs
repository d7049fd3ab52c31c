//! Simulated time, which every clock that a script can read follows.

const FRAMES_PER_SECOND: f64 = 60.0;
pub const FRAME_SECONDS: f64 = 1.0 / FRAMES_PER_SECOND;

/// Every run starts at noon UTC on 1 January 2026.
const UNIX_START: f64 = 1_767_268_800.0;

/// How far `os.clock` and `tick` move with each reading.
const READING_SECONDS: f64 = 1e-6;

#[derive(Default)]
pub struct Clock {
    /// Frames begun so far.
    pub frame: u64,
    last_reading: f64,
}

impl Clock {
    /// Seconds since the start.
    pub fn now(&self) -> f64 {
        self.frame as f64 / FRAMES_PER_SECOND
    }

    pub fn unix(&self) -> f64 {
        UNIX_START + self.now()
    }

    /// Like `unix`, but a little later with each reading, so that a loop which works for a few
    /// milliseconds by the clock comes to an end.
    pub fn creeping_unix(&mut self) -> f64 {
        self.last_reading = self.now().max(self.last_reading + READING_SECONDS);
        UNIX_START + self.last_reading
    }

    /// The same reading for `os.clock`. It starts well above zero, as on a server, since scripts
    /// use 0 for "long ago".
    pub fn creeping_uptime(&mut self) -> f64 {
        self.creeping_unix();
        1000.0 + self.last_reading
    }
}

/// The whole frames that a wait takes: at least one, and only one for infinity or NaN, as on Roblox.
pub fn frames_in(seconds: f64) -> u64 {
    if seconds.is_finite() { ((seconds * FRAMES_PER_SECOND - 1e-4).ceil() as u64).max(1) } else { 1 }
}
