//! An agent's speed: a base that can ramp, times any number of named scales.

#[derive(Debug)]
pub(crate) struct Pace {
    base: f32,
    /// Where the base is heading, and by how much a second.
    goal: f32,
    rate: f32,
    scale: f32,
    scales: Vec<(&'static str, f32)>,
}

/// Keeps speeds and scales finite and not negative, so that their product is too.
fn sane(value: f32) -> f32 {
    if value > 0.0 { value.min(1e6) } else { 0.0 }
}

impl Pace {
    pub fn new(speed: f32) -> Self {
        Self { base: sane(speed), goal: sane(speed), rate: 0.0, scale: 1.0, scales: Vec::new() }
    }

    pub fn current(&self) -> f32 {
        self.base * self.scale
    }

    pub fn ramp(&mut self, speed: f32, seconds: f32) {
        if seconds > 0.0 && self.goal == sane(speed) {
            return;
        }
        self.goal = sane(speed);
        if seconds > 0.0 {
            self.rate = sane((self.goal - self.base).abs() / seconds);
        } else {
            self.base = self.goal;
        }
    }

    pub fn scale(&mut self, source: &'static str, scale: f32) {
        match self.scales.iter_mut().find(|(own, _)| *own == source) {
            Some(entry) => entry.1 = sane(scale),
            None => self.scales.push((source, sane(scale))),
        }
        self.scale = sane(self.scales.iter().map(|(_, scale)| scale).product());
    }

    pub fn advance(&mut self, dt: f32) {
        if self.base != self.goal {
            let step = self.rate * dt;
            self.base = self.goal.clamp(self.base - step, self.base + step);
        }
    }
}
