//! Lower bounds on the cost between any two gates, from their distances to a few far-flung landmarks.
//!
//! The bounds hold as long as neighbouring gates' distances differ by no more than the way between them.
//! Removing a gate cannot break that. Adding one can, and is mended by lowering distances outward from it,
//! a budget at a time; until that is done, searches go on for `slack` past their first answer.

mod choose;

use std::collections::VecDeque;

use glam::Vec3;
use smallvec::SmallVec;

use super::Network;
use crate::Action;

const LANES: usize = 32;
/// Polygons mended for each tile that is rebuilt.
const MENDING_BUDGET: usize = 256;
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

/// A goal, as the landmarks see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Target {
    most: Distances,
    least: Distances,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Landmarks {
    distances: Vec<Distances>,
    /// The length that one unit of distance stands for.
    quantum: f32,
    /// How many gates there were when the landmarks were chosen.
    chosen_among: usize,
    unmended: VecDeque<u32>,
    /// By how much a bound may be too high, while polygons are unmended.
    pub slack: f32,
}

/// A gate as seen from inside one polygon.
#[derive(Clone, Copy)]
struct Port {
    gate: u32,
    point: Vec3,
    /// The cost of a crossing that sets off here.
    onward: f32,
    enters: bool,
    leaves: bool,
}

fn ports(network: &Network, polygon: u32) -> SmallVec<[Port; 16]> {
    let exits = network.hubs[polygon].exits.iter().map(|exit| {
        let walked = exit.action == Action::Walk;
        let gate = || &network.gates[exit.gate];
        let onward =
            if walked { 0.0 } else { gate().length() * network.areas[gate().area as usize].default_cost() };
        Port { gate: exit.gate, point: exit.point, onward, enters: walked, leaves: true }
    });
    let arrive = |&gate: &u32| Port {
        gate,
        point: network.gates[gate].ends[1],
        onward: 0.0,
        enters: true,
        leaves: false,
    };
    exits.chain(network.shapes[polygon].arrivals.iter().map(arrive)).collect()
}

impl Port {
    /// The cost between two ports, whichever way it can be gone, rounded down.
    #[inline]
    fn way_to(&self, other: &Port, quantum: f32) -> Option<u16> {
        let joined =
            self.gate != other.gate && ((self.enters && other.leaves) || (other.enters && self.leaves));
        joined.then(|| ((self.point.distance(other.point) + self.onward + other.onward) / quantum) as u16)
    }
}

impl Landmarks {
    pub fn target(&self, network: &Network, polygon: u32, goal: Vec3) -> Target {
        let mut target = Target { most: UNKNOWN, least: Distances([0; LANES]) };
        let arrivals =
            network.shapes[polygon].arrivals.iter().map(|&gate| (gate, network.gates[gate].ends[1]));
        for (gate, point) in network.portals(polygon).map(|exit| (exit.gate, exit.point)).chain(arrivals) {
            let (known, rest) =
                (&self.distances[gate as usize], (point.distance(goal) / self.quantum) as u16);
            target.most = target.most.zip(known, |most, known| most.min(known.saturating_add(rest)));
            target.least = target.least.zip(known, |least, known| least.max(known.saturating_sub(rest)));
        }
        target
    }

    /// A lower bound on the cost from a gate to a target, at default costs.
    #[inline(always)]
    pub fn bound(&self, gate: u32, target: &Target) -> f32 {
        let known = &self.distances[gate as usize];
        let (short_of, beyond) =
            (target.most.zip(known, u16::saturating_sub), known.zip(&target.least, u16::saturating_sub));
        f32::from(short_of.zip(&beyond, u16::max).greatest()) * self.quantum
    }

    pub fn is_settled(&self) -> bool {
        self.unmended.is_empty()
    }

    /// Takes in the gates that came with a change to `tiles` tiles.
    pub(super) fn follow(&mut self, network: &Network, new_gates: &[u32], tiles: usize, tile_size: f32) {
        if network.gates.len() > self.chosen_among * 3 / 2 || new_gates.len() > network.gates.len() / 2 {
            *self = choose::choose(network, tile_size);
            return;
        }
        self.distances.resize(network.gates.extent(), UNKNOWN);
        let mut near: Vec<u32> = new_gates.iter().flat_map(|&gate| network.gates[gate].polygons).collect();
        near.sort_unstable();
        near.dedup();
        new_gates.iter().for_each(|&gate| self.distances[gate as usize] = UNKNOWN);

        // The new gates must be exact at once. The older ones that they lower wait their turn.
        let mut waiting: VecDeque<usize> = (0..near.len()).collect();
        let mut is_waiting = vec![true; near.len()];
        let mut before: rustc_hash::FxHashMap<u32, Distances> = Default::default();
        while let Some(index) = waiting.pop_front() {
            is_waiting[index] = false;
            mend(
                &mut self.distances,
                self.quantum,
                network,
                near[index],
                &mut |gate, old, beyond| match near.binary_search(&beyond) {
                    Ok(next) if !std::mem::replace(&mut is_waiting[next], true) => waiting.push_back(next),
                    Ok(_) => {}
                    Err(_) => drop(before.entry(gate).or_insert_with(|| {
                        self.unmended.push_back(beyond);
                        *old
                    })),
                },
            );
        }
        let fall = |(&gate, old): (&u32, &Distances)| {
            old.zip(&self.distances[gate as usize], u16::saturating_sub).greatest()
        };
        self.slack += f32::from(before.iter().map(fall).max().unwrap_or(0)) * self.quantum;
        // A slack this wide would cost every search more than mending everything now.
        self.settle(network, if self.slack > tile_size / 2.0 { usize::MAX } else { tiles.max(1) });
    }

    /// Mends as many polygons as the budget for `tiles` tiles allows.
    pub(super) fn settle(&mut self, network: &Network, tiles: usize) {
        if self.unmended.is_empty() {
            self.slack = 0.0;
            return;
        }
        let mut is_waiting: rustc_hash::FxHashSet<u32> = Default::default();
        self.unmended.retain(|&polygon| is_waiting.insert(polygon));
        for _ in 0..tiles.saturating_mul(MENDING_BUDGET) {
            let Some(polygon) = self.unmended.pop_front() else { break };
            is_waiting.remove(&polygon);
            mend(&mut self.distances, self.quantum, network, polygon, &mut |_, _, beyond| {
                if is_waiting.insert(beyond) {
                    self.unmended.push_back(beyond);
                }
            });
        }
        if self.unmended.is_empty() {
            self.slack = 0.0;
        }
    }
}

/// Lowers each gate of a polygon to what its other gates allow. Reports each one lowered, with what it was
/// and the polygon beyond it.
#[multiversion::multiversion(targets("x86_64+avx512f+avx512bw+avx512vl", "x86_64+avx2", "aarch64+neon"))]
fn mend(
    distances: &mut [Distances],
    quantum: f32,
    network: &Network,
    polygon: u32,
    lowered: &mut dyn FnMut(u32, &Distances, u32),
) {
    let ports = ports(network, polygon);
    let mut again = true;
    while std::mem::take(&mut again) {
        for port in &ports {
            let old = distances[port.gate as usize];
            let mut new = old;
            for other in &ports {
                if let Some(way) = port.way_to(other, quantum) {
                    new = new.zip(&distances[other.gate as usize], |own, theirs| {
                        own.min(theirs.saturating_add(way))
                    });
                }
            }
            if new != old {
                distances[port.gate as usize] = new;
                let [first, second] = network.gates[port.gate].polygons;
                lowered(port.gate, &old, if first == polygon { second } else { first });
                again = true;
            }
        }
    }
}
