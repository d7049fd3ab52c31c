//! Settles who gives way.
//!
//! An agent that is held up presses on, and whoever is in its path and ranks lower steps aside or
//! backs away. That agent borrows the presser's rank, so the request passes down a queue. Whoever
//! set off first ranks highest, and goes to the back of the line if pressing gets it nowhere, so
//! somebody can always move.

use glam::{Vec2, Vec3Swizzles};

use super::neighbours::{ELBOW_ROOM, Hold, Neighbour, Neighbours, hold};
use super::{CrowdRole, Situation, Stance, retreat};

/// How many agents in a row a rank can be passed through. It is kept in a rank's lowest byte.
const HOPS: u64 = 12;
/// Seconds of being held up before pressing, of pressing on afterwards, and of pressing in vain
/// before going to the back of the line.
const PATIENCE: f32 = 0.15;
const PERSISTENCE: f32 = 1.0;
const FUTILE: f32 = 1.0;

#[derive(Debug, Default)]
pub(super) struct Precedence {
    /// The direction in which it asks for room; zero if it does not.
    pub pressing: Vec2,
    /// Its own rank or a borrowed one; 0 while it has nowhere to go.
    pub rank: u64,
    /// The tick at which it joined the line.
    since: u32,
    held_up: f32,
    press_for: f32,
    stalled: f32,
}

impl Precedence {
    /// Whether it expects `other` to make way, and so need not swerve for it.
    pub fn overrules(&self, other: &Neighbour) -> bool {
        let intent = &other.presence.intent;
        self.pressing != Vec2::ZERO && intent.rank < self.rank && intent.role == CrowdRole::Yielding
    }

    /// Works out its claim for this tick. Returns the velocity at which it makes way, if it must.
    pub fn settle(&mut self, wish: Vec2, neighbours: &Neighbours, at: &mut Situation) -> Option<Vec2> {
        let (heading, before) = (wish.normalize_or_zero(), self.pressing);
        let pace = at.me.velocity.xz().dot(wish) / wish.length_squared();
        self.claim(heading, pace, neighbours, at);
        let me = at.me;
        if me.intent.role != CrowdRole::Yielding {
            return None;
        }
        let presses_me = |other: &&Neighbour| {
            let intent = &other.presence.intent;
            intent.rank > self.rank
                && intent.rank & 0xff > 0
                && is_in_path(-other.offset, intent.pressing, other, me.radius)
                && intent.goal.is_none_or(|goal| hold(me, goal, other.presence.radius, false) == Hold::None)
        };
        let presser = neighbours.iter().filter(presses_me).max_by_key(|other| other.presence.intent.rank)?;
        let push = presser.presence.intent.pressing;
        (self.rank, self.stalled) = (presser.presence.intent.rank - 1, 0.0);
        if heading.dot(push) > 0.7 {
            self.pressing = heading;
            return Some(wish);
        }
        self.pressing = retreat::direction(presser, self.rank, before, neighbours, at);
        Some(self.pressing * at.speed * 0.8)
    }

    /// Updates its own rank and whether it presses. `pace` is the share of its wish that it is getting.
    fn claim(&mut self, heading: Vec2, pace: f32, neighbours: &Neighbours, at: &Situation) {
        if heading == Vec2::ZERO {
            // A short wait for a plan does not cost its place in the line.
            let since = if at.me.intent.stance == Stance::Travelling { self.since } else { at.tick as u32 };
            *self = Self { since, ..Self::default() };
            return;
        }
        self.held_up =
            if pace < 0.6 { self.held_up + at.dt } else { (self.held_up - at.dt).clamp(0.0, PATIENCE) };
        self.stalled = if pace < 0.15 { self.stalled + at.dt } else { (self.stalled - at.dt).max(0.0) };
        if self.stalled > FUTILE {
            (self.since, self.stalled) = (at.tick as u32, 0.0);
        }
        let is_following_up =
            |other: &Neighbour| is_in_path(other.offset, heading, other, at.me.radius * 2.0);
        if self.held_up > PATIENCE || (self.press_for > 0.0 && neighbours.iter().any(is_following_up)) {
            self.press_for = PERSISTENCE;
        }
        self.press_for -= at.dt;
        self.pressing = if self.press_for > 0.0 { heading } else { Vec2::ZERO };
        let seniority = if at.me.intent.role == CrowdRole::Fixed { u32::MAX } else { !self.since };
        self.rank = u64::from(seniority) << 32 | u64::from(!at.me.id.index() << 8) | HOPS;
    }
}

/// Whether one of a pair, at `offset` from the other, is close ahead of it along `heading`.
fn is_in_path(offset: Vec2, heading: Vec2, pair: &Neighbour, radius: f32) -> bool {
    pair.gap < radius * ELBOW_ROOM
        && offset.dot(heading) > 0.0
        && heading.perp_dot(offset).abs() < pair.touching
}
