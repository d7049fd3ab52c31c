//! Lower bounds on the cost between any two gates, from their distances to a few far-flung landmarks.
//! Distances are measured at one set of costs. They bound a query with other costs too, but more loosely.

mod choose;
mod mend;

use glam::Vec3;

use self::mend::Waiting;
use super::{Exit, NavMesh, Network};
use crate::{Action, Costs};

const LANES: usize = 32;
/// The most sets of costs that a navmesh is prepared for, beside the default one.
const MOST_PREPARED: usize = 8;
/// Dearer ground is measured at this price, so that distances keep their precision.
const DEAREST: f32 = 16.0;
const FRACTION_BITS: u32 = u8::BITS;
const UNKNOWN: Distances = Distances([u16::MAX; LANES]);

/// One gate's distance to each landmark: a cache line, and one or two vector registers.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
struct Distances([u16; LANES]);

impl Distances {
    #[inline(always)]
    fn zip(&self, other: &Self, combine: impl Fn(u16, u16) -> u16) -> Self {
        Self(std::array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    fn greatest(&self) -> u16 {
        self.0.into_iter().fold(0, u16::max)
    }
}

type Fractions = [u8; LANES];

/// One gate's distances with their fractions, in fixed point.
struct Fine([u32; LANES]);

impl Fine {
    #[inline(always)]
    fn join(whole: &Distances, fractions: &Fractions) -> Self {
        Self(std::array::from_fn(|lane| {
            u32::from(whole.0[lane]) << FRACTION_BITS | u32::from(fractions[lane])
        }))
    }

    #[inline(always)]
    fn split(&self) -> (Distances, Fractions) {
        let whole = std::array::from_fn(|lane| (self.0[lane] >> FRACTION_BITS) as u16);
        (Distances(whole), std::array::from_fn(|lane| self.0[lane] as u8))
    }
}

/// A goal, as the landmarks see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    most: Distances,
    least: Distances,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    pub costs: Costs,
    /// The price at which each area is measured.
    pub prices: Vec<f32>,
    /// For each gate, in whole quanta.
    distances: Vec<Distances>,
    /// The rest of them. Only mending reads it, where rounding would add up.
    fractions: Vec<Fractions>,
    /// The cost that one unit of distance was measured as, and the cost that it is sure to stand for now.
    quantum: f32,
    worth: f32,
    /// How many gates there were when the landmarks were chosen.
    chosen_among: usize,
    /// Empty between changes, and kept for its memory.
    waiting: Waiting,
}

/// Visits each gate that one polygon joins to `gate`, with the cost between them, whichever way it can be gone.
#[inline(always)]
fn for_each_way(network: &Network, prices: &[f32], gate: u32, polygon: u32, mut visit: impl FnMut(u32, f32)) {
    let (hub, arrivals) = (&network.hubs[polygon], &network.arrivals[polygon]);
    let price = prices.get(hub.area as usize).copied().unwrap_or_default();
    // What a crossing costs, from where it sets off.
    let onward = |exit: &Exit| match exit.action {
        Action::Walk => 0.0,
        _ => network.gates[exit.gate].length() * prices[network.gates[exit.gate].area as usize],
    };
    let others = || hub.exits.iter().filter(|exit| exit.gate != gate);
    if let Some(own) = hub.exits.iter().find(|exit| exit.gate == gate) {
        let (own_onward, is_walked) = (onward(own), own.action == Action::Walk);
        for other in others().filter(|other| is_walked || other.action == Action::Walk) {
            visit(other.gate, own.point.distance(other.point) * price + own_onward + onward(other));
        }
        for &arrival in arrivals.iter().filter(|&&arrival| arrival != gate) {
            visit(arrival, own.point.distance(network.gates[arrival].ends[1]) * price + own_onward);
        }
    }
    if arrivals.contains(&gate) {
        let point = network.gates[gate].ends[1];
        others().for_each(|other| visit(other.gate, point.distance(other.point) * price + onward(other)));
    }
}

/// The one or two polygons that a gate touches.
#[inline(always)]
fn sides(network: &Network, gate: u32) -> impl Iterator<Item = u32> {
    let [first, second] = network.gates[gate].polygons;
    [first, second].into_iter().take(1 + usize::from(first != second))
}

impl NavMesh {
    /// Makes searches with these costs about as quick as those with none. Their paths cost the same.
    ///
    /// It takes a small part of a bake's time, and lasts through updates. A navmesh is prepared for the
    /// first eight sets of costs that it is given, and is saved without them.
    pub fn prepare_for(&mut self, costs: &Costs) {
        if self.landmarks.len() <= MOST_PREPARED && self.landmarks.iter().all(|known| known.costs != *costs) {
            let mut landmarks = Landmarks { costs: costs.clone(), ..Landmarks::default() };
            landmarks.price_new_areas(&self.network);
            landmarks.choose(&self.network, self.grid.tile_size());
            self.landmarks.push(landmarks);
        }
    }
}

impl Landmarks {
    pub fn target(&self, network: &Network, polygon: u32, goal: Vec3) -> Target {
        let mut target = Target { most: UNKNOWN, least: Distances([0; LANES]) };
        let per_length = self.prices[network.hubs[polygon].area as usize] / self.quantum;
        let arrivals = network.arrivals[polygon].iter().map(|&gate| (gate, network.gates[gate].ends[1]));
        for (gate, point) in network.portals(polygon).map(|exit| (exit.gate, exit.point)).chain(arrivals) {
            let (known, rest) = (&self.distances[gate as usize], (point.distance(goal) * per_length) as u16);
            target.most = target.most.zip(known, |most, known| most.min(known.saturating_add(rest)));
            target.least = target.least.zip(known, |least, known| least.max(known.saturating_sub(rest)));
        }
        // Every distance was rounded down, by less than one.
        Target {
            most: Distances(target.most.0.map(|most| most.saturating_sub(1))),
            least: Distances(target.least.0.map(|least| least.saturating_add(1))),
        }
    }

    /// A lower bound on the cost from a gate to a target, at its own prices.
    #[inline(always)]
    pub fn bound(&self, gate: u32, target: &Target) -> f32 {
        let known = &self.distances[gate as usize];
        let (short_of, beyond) =
            (target.most.zip(known, u16::saturating_sub), known.zip(&target.least, u16::saturating_sub));
        f32::from(short_of.zip(&beyond, u16::max).greatest()) * self.worth
    }

    /// Reading it brings all of a gate's distances into the cache.
    #[inline(always)]
    pub fn first_distance(&self, gate: u32) -> u32 {
        self.distances[gate as usize].0[0].into()
    }

    fn price_new_areas(&mut self, network: &Network) {
        let new = &network.areas[self.prices.len()..];
        self.prices.extend(new.iter().map(|area| area.price(&self.costs).min(DEAREST)));
    }
}
