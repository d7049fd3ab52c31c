//! Finds the few agents that one agent has to reckon with.

use glam::{Vec2, Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::{CrowdRole, Hindrance, Situation, Stance};

use crate::snapshot::Presence;

/// Six discs can touch a seventh; the rest are the nearest of those coming.
pub(super) const MAX_NEIGHBOURS: usize = 8;
/// The gap, in radii, at which agents begin to make way for each other.
pub(super) const ELBOW_ROOM: f32 = 0.75;

/// Another agent, seen from this one.
pub(super) struct Neighbour<'a> {
    pub presence: &'a Presence,
    pub offset: Vec2,
    /// The direction to it.
    pub bearing: Vec2,
    /// The distance between centres at which the two touch.
    pub touching: f32,
    /// The room between them; negative if they overlap.
    pub gap: f32,
    /// How it has the place that this agent is going to.
    pub hold: Hold,
}

/// The nearest agents on the same floor, nearest first.
pub(super) struct Neighbours<'a> {
    list: SmallVec<[Neighbour<'a>; MAX_NEIGHBOURS]>,
    /// The gap out to which the search went.
    searched: f32,
    /// Whether it overlaps someone who was left out because one of the two slips.
    pub is_entangled: bool,
}

/// How one agent has the place that another wants.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Hold {
    None,
    /// It has arrived at the same goal, and may be some way from it.
    Gathered,
    StandsOnIt,
}

/// How `holder` has the place that an agent of `radius` wants at `goal`.
pub(super) fn hold(holder: &Presence, goal: Vec3, radius: f32, even_in_passing: bool) -> Hold {
    let is_near = |point: Vec3, reach: f32| {
        point.xz().distance_squared(goal.xz()) < reach * reach && (point.y - goal.y).abs() < holder.height
    };
    let intent = &holder.intent;
    if (even_in_passing || intent.stance != Stance::Travelling) && is_near(holder.position, holder.radius) {
        Hold::StandsOnIt
    } else if intent.stance == Stance::Settled
        && intent.goal.is_some_and(|own| is_near(own, holder.radius + radius))
    {
        Hold::Gathered
    } else {
        Hold::None
    }
}

impl<'a> Neighbours<'a> {
    /// Those within a gap of `sight`, or at least all that could make contact in this tick.
    pub fn around(at: &Situation<'a>, sight: f32) -> Self {
        let (me, snapshot) = (at.me, at.snapshot);
        let searched = sight.max(me.radius * ELBOW_ROOM + (at.speed + snapshot.fastest) * at.dt * 2.0);
        let mut nearest = [(f32::INFINITY, me); MAX_NEIGHBOURS];
        let (mut count, mut is_entangled) = (0, false);
        snapshot.grid.for_each_near(me.position, searched + me.radius + snapshot.widest, |slot, squared| {
            if squared >= nearest[MAX_NEIGHBOURS - 1].0 || slot == me.id.index() {
                return;
            }
            let Some(other) = snapshot.in_slot(slot) else { return };
            let rise = other.position.y - me.position.y;
            if rise >= me.height || -rise >= other.height || other.intent.role == CrowdRole::Ghost {
                return;
            }
            let gives = |slipper: &Presence, passed: &Presence| {
                slipper.intent.slips && passed.intent.role == CrowdRole::Yielding
            };
            if gives(me, other) || gives(other, me) {
                is_entangled |= squared < (me.radius + other.radius).powi(2);
            } else {
                let mut place = count.min(MAX_NEIGHBOURS - 1);
                while place > 0 && nearest[place - 1].0 > squared {
                    nearest[place] = nearest[place - 1];
                    place -= 1;
                }
                nearest[place] = (squared, other);
                count += 1;
            }
        });
        let list = nearest.iter().take(count).map(|&(_, other)| Neighbour::new(other, at)).collect();
        Self { list, searched, is_entangled }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Neighbour<'a>> {
        self.list.iter()
    }

    /// Seconds for which nobody can come near enough to matter.
    pub fn clear_for(&self, at: &Situation) -> f32 {
        if self.is_entangled || at.me.intent.slips {
            return 0.0;
        }
        let gap = self.iter().map(|other| other.gap).fold(self.searched, f32::min);
        (gap - at.me.radius * ELBOW_ROOM) / (at.speed + at.snapshot.fastest).max(f32::MIN_POSITIVE) - at.dt
    }

    /// Who, if anyone, is close ahead of an agent that wants to go at `wish`.
    pub fn hindrance(&self, wish: Vec2, at: &Situation) -> Hindrance {
        let mut close = self.iter().filter(|other| other.gap < at.me.radius * 2.0).peekable();
        if close.peek().is_none() {
            return Hindrance::None;
        }
        let is_wall = |other: &Neighbour| other.is_immovable() && other.bearing.dot(wish) > 0.0;
        if close.any(is_wall) { Hindrance::Fixed } else { Hindrance::Crowd }
    }
}

impl<'a> Neighbour<'a> {
    fn new(presence: &'a Presence, at: &Situation) -> Self {
        let me = at.me;
        let offset = (presence.position - me.position).xz();
        let (distance, touching) = (offset.length(), me.radius + presence.radius);
        let bearing = if distance > touching * 1e-4 { offset / distance } else { parting(me, presence) };
        let hold = at.goal.map_or(Hold::None, |goal| hold(presence, goal, me.radius, at.is_chasing));
        Self { presence, offset, bearing, touching, gap: distance - touching, hold }
    }

    /// Whether it stands, and will not step aside.
    pub fn is_immovable(&self) -> bool {
        let intent = &self.presence.intent;
        intent.role == CrowdRole::Fixed && intent.stance != Stance::Travelling
    }
}

/// A direction between two agents on the very same spot, on which both agree.
fn parting(me: &Presence, other: &Presence) -> Vec2 {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    let mark = |presence: &Presence| Vec2::from_angle((presence.id.index() % 4096) as f32 * GOLDEN_ANGLE);
    (mark(other) - mark(me)).normalize_or(if me.id < other.id { Vec2::X } else { Vec2::NEG_X })
}
