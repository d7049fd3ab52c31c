//! The settings of a navigator.

use prowlkit_world::Units;

use crate::kind::{KindError, not_negative, positive};

/// When a navigator plans again, has arrived and gives up. Times are in seconds, and default lengths
/// are given in studs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NavigatorConfig {
    /// Shortest time between two plans for one target. Default 0.5.
    pub repath_interval: f32,
    /// How far a target moves before it is planned for again. Default 2.
    pub repath_distance: f32,
    /// Age at which a route is planned again. Default: never.
    pub max_path_age: Option<f32>,
    /// Wait after the second plan in a row fails. It doubles with each further one, up to 4. Default 1.
    pub failed_retry: f32,
    /// Flat distance that counts as arrival. Default 2.5.
    pub arrive_distance: f32,
    /// Greatest difference in height at arrival. Another floor never counts. Default 8.
    pub arrive_height: f32,
    /// Time between looks for a straight line to the target. Default 0.15.
    pub direct_interval: f32,
    /// Time without progress that ends direct mode. Default 1.
    pub direct_stuck_time: f32,
    /// How long direct mode then stays off. Default 3.
    pub direct_cooldown: f32,
    /// How far ahead of a chased target to aim, in time. Default 0.5.
    pub lead: f32,
    /// The most that the aim is ahead. Default 8.
    pub lead_max: f32,
    /// Distance inside which it aims at the target itself. Default 10.
    pub lead_min_distance: f32,
    /// Time without progress that counts as stuck. In a crowd it waits ten times as long. Default 2.
    pub stuck_time: f32,
    /// How often a stuck agent plans again before the move fails. Default 3.
    pub stuck_retries: u32,
    /// Time in a jam without getting anywhere after which it slips through those who would yield,
    /// overlapping them. With `None` it never does, and may get stuck instead. Default 12.
    pub slip_after: Option<f32>,
}

impl NavigatorConfig {
    /// The defaults, in `units`.
    pub fn new(units: Units) -> Self {
        let stud = units.stud();
        Self {
            repath_interval: 0.5,
            repath_distance: 2.0 * stud,
            max_path_age: None,
            failed_retry: 1.0,
            arrive_distance: 2.5 * stud,
            arrive_height: 8.0 * stud,
            direct_interval: 0.15,
            direct_stuck_time: 1.0,
            direct_cooldown: 3.0,
            lead: 0.5,
            lead_max: 8.0 * stud,
            lead_min_distance: 10.0 * stud,
            stuck_time: 2.0,
            stuck_retries: 3,
            slip_after: Some(12.0),
        }
    }

    pub(crate) fn validate(&self) -> Result<(), KindError> {
        positive("navigator.repath_interval", self.repath_interval)?;
        not_negative("navigator.repath_distance", self.repath_distance)?;
        positive("navigator.max_path_age", self.max_path_age.unwrap_or(1.0).clamp(f32::MIN, f32::MAX))?;
        not_negative("navigator.failed_retry", self.failed_retry)?;
        positive("navigator.arrive_distance", self.arrive_distance)?;
        not_negative("navigator.arrive_height", self.arrive_height)?;
        positive("navigator.direct_interval", self.direct_interval)?;
        positive("navigator.direct_stuck_time", self.direct_stuck_time)?;
        not_negative("navigator.direct_cooldown", self.direct_cooldown)?;
        not_negative("navigator.lead", self.lead)?;
        not_negative("navigator.lead_max", self.lead_max)?;
        not_negative("navigator.lead_min_distance", self.lead_min_distance)?;
        not_negative("navigator.slip_after", self.slip_after.unwrap_or(0.0))?;
        positive("navigator.stuck_time", self.stuck_time)
    }

    /// The time from one plan to the next after `failures` of them have failed in a row.
    pub(crate) fn wait_after(&self, failures: u32) -> f32 {
        match failures.checked_sub(2) {
            Some(more) => (self.failed_retry * (1 << more.min(16)) as f32).min(4.0).max(self.repath_interval),
            None => self.repath_interval,
        }
    }
}
