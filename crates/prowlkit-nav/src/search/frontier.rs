//! A* over gates, which can stop and go on.
//!
//! Far searches pass through each portal's midpoint, where landmark bounds hold, and are exact on that
//! graph. Near ones, where a midpoint's detour would show, carry a line of sight instead (see `sight`).

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::prices::Prices;
use super::sight::Sight;
use crate::mesh::{Exit, Landmarks, Network, Target};
use crate::{Action, NavMesh, Spot};

/// The gate of the start, and of the goal.
const NO_GATE: u32 = u32::MAX;
/// A near search takes a cost as lower only below this share of another, so that rounding decides nothing.
const BETTER: f32 = 0.9999;

/// One gate of a corridor, and the polygon that it leads into.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub gate: u32,
    pub polygon: u32,
    /// Where the search passed it.
    pub point: Vec3,
}

impl From<&Exit> for Step {
    #[inline]
    fn from(exit: &Exit) -> Self {
        Self { gate: exit.gate, polygon: exit.to, point: exit.point }
    }
}

#[derive(Clone, Copy, Debug)]
struct Visit {
    /// The cost so far, and a bound on the rest.
    spent: f32,
    ahead: f32,
    parent: u32,
    step: Step,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Progress {
    /// The visit from which the goal is reached.
    Reached(u32),
    Exhausted,
    Paused,
}

/// How routes are measured.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Manner {
    #[default]
    Far,
    Near,
    /// As `Near`, but it also keeps the best route to each end of a portal, as the way on may lie there.
    Thorough,
}

pub(super) struct Query<'a> {
    pub mesh: &'a NavMesh,
    pub prices: &'a Prices,
    pub landmarks: &'a Landmarks,
    pub goal: Spot,
    /// Polygons from which the rest of the way is already known.
    pub shortcuts: Option<&'a dyn Fn(u32) -> bool>,
}

#[derive(Default)]
pub(super) struct Frontier {
    visits: Vec<Visit>,
    /// For each visit of a near search.
    sights: Vec<Sight>,
    /// For each visit of a thorough one: the least estimate yet at its gate, and the least cost to each end.
    records: Vec<Vec3>,
    /// For each gate, the search that last reached it and its best visit then.
    latest: Vec<(u32, u32)>,
    search: u32,
    /// A visit's estimate in the high half, whose bits sort as the numbers do, and its index in the low.
    open: BinaryHeap<Reverse<u64>>,
    /// The least key offered by the last expansion, kept out of the heap as it is often the next to go.
    offered: Option<u64>,
    manner: Manner,
}

impl Frontier {
    pub fn begin(&mut self, mesh: &NavMesh, start: Spot, manner: Manner) {
        self.search = self.search.wrapping_add(1);
        if self.search == 0 {
            (self.search, self.latest) = (1, Vec::new());
        }
        self.make_room(mesh);
        self.visits.clear();
        self.sights.clear();
        self.records.clear();
        self.open.clear();
        self.offered = None;
        self.manner = manner;
        self.sights.push(Sight::from(start.position, 0.0));
        let step = Step { gate: NO_GATE, polygon: start.polygon, point: start.position };
        self.push(Visit { spent: 0.0, ahead: 0.0, parent: 0, step });
    }

    /// Expands up to `budget` nodes, and takes what it used from that.
    pub fn run(&mut self, query: &Query, budget: &mut u32) -> Progress {
        dispatch!(Level::new(), simd => run(simd, self, query, budget))
    }

    fn make_room(&mut self, mesh: &NavMesh) {
        self.latest.resize(self.latest.len().max(mesh.network.gates.extent()), (0, 0));
    }

    /// Whether every step that it has taken is as it was when the network's serial was `then`. If so it is ready to go on.
    pub fn outlast_change(&mut self, mesh: &NavMesh, then: u32) -> bool {
        self.make_room(mesh);
        self.visits.iter().all(|&Visit { step, .. }| {
            mesh.network.has_kept_polygon(step.polygon, then)
                && (step.gate == NO_GATE || mesh.network.has_kept_gate(step.gate, then))
        })
    }

    /// The steps from the start to a visit.
    pub fn trace(&self, mut visit: u32, steps: &mut Vec<Step>) {
        steps.clear();
        while visit != 0 {
            steps.push(self.visits[visit as usize].step);
            visit = self.visits[visit as usize].parent;
        }
        steps.reverse();
    }

    /// Each visit's index, and the polygon that it reached.
    pub fn reached(&self) -> impl Iterator<Item = (u32, u32)> {
        let real = |&(index, visit): &(u32, &Visit)| index == 0 || visit.step.gate != NO_GATE;
        (0..).zip(&self.visits).filter(real).map(|(index, visit)| (index, visit.step.polygon))
    }

    #[inline(always)]
    fn push(&mut self, visit: Visit) {
        let estimate = u64::from((visit.spent + visit.ahead).to_bits());
        let key = estimate << 32 | self.visits.len() as u64;
        self.visits.push(visit);
        if let Some(other) = self.offered {
            self.open.push(Reverse(key.max(other)));
        }
        self.offered = Some(self.offered.map_or(key, |other| key.min(other)));
    }

    /// The index of the open visit with the least estimate.
    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        let Some(offered) = self.offered.take() else {
            return self.open.pop().map(|Reverse(key)| key as u32);
        };
        match self.open.peek_mut() {
            Some(mut top) if top.0 < offered => Some(std::mem::replace(&mut top.0, offered) as u32),
            _ => Some(offered as u32),
        }
    }

    #[inline(always)]
    fn best_at(&self, gate: u32) -> Option<&Visit> {
        let (search, visit) = self.latest[gate as usize];
        (search == self.search).then(|| &self.visits[visit as usize])
    }

    #[inline(always)]
    fn offer(&mut self, exit: &Exit, parent: u32, point: Vec3, spent: f32, ahead: f32) {
        self.latest[exit.gate as usize] = (self.search, self.visits.len() as u32);
        self.push(Visit { spent, ahead, parent, step: Step { point, ..exit.into() } });
    }

    /// Reads what `expand_far` will, so that the processor waits for all of it at once.
    #[inline(always)]
    fn fetch(&self, query: &Query, exits: &[Exit]) {
        let Network { hubs, gates, .. } = &query.mesh.network;
        black_box(exits.iter().fold(0, |mixed, exit| {
            let area = if exit.action == Action::Walk { hubs[exit.to].area } else { gates[exit.gate].area };
            mixed ^ area ^ self.latest[exit.gate as usize].0 ^ query.landmarks.first_distance(exit.gate)
        }));
    }

    #[inline(always)]
    fn expand_far(&mut self, query: &Query, target: &Target, index: u32, price: f32) {
        let (network, prices, visit) = (&query.mesh.network, query.prices, self.visits[index as usize]);
        let exits = &network.hubs[visit.step.polygon].exits;
        self.fetch(query, exits);
        for exit in exits.iter().filter(|exit| exit.gate != visit.step.gate) {
            // A polygon with one way in and none out is on no route but its own.
            if exit.action == Action::Walk
                && network.hubs[exit.to].exits.len() == 1
                && exit.to != query.goal.polygon
            {
                continue;
            }
            let (mut point, mut spent) =
                (exit.point, visit.spent + visit.step.point.distance(exit.point) * price);
            if exit.action != Action::Walk {
                point = network.gates[exit.gate].ends[1];
                spent += prices.of_crossing(network, exit.gate);
            }
            let ahead = match self.best_at(exit.gate) {
                Some(best) if best.spent <= spent => continue,
                Some(best) => best.ahead,
                None => {
                    let by_landmarks = query.landmarks.bound(exit.gate, target) * prices.least_share;
                    let straight = point.distance(query.goal.position) * prices.least;
                    if by_landmarks > straight { by_landmarks } else { straight }
                }
            };
            if spent < f32::INFINITY {
                self.offer(exit, index, point, spent, ahead);
            }
        }
    }

    /// Whether any of these costs is the least yet at a gate. If so they are noted for the next visit.
    fn sets_record(&mut self, gate: u32, costs: Vec3) -> bool {
        let (search, visit) = self.latest[gate as usize];
        let old = if search == self.search { self.records[visit as usize] } else { Vec3::INFINITY };
        self.records.resize(self.visits.len(), Vec3::INFINITY);
        self.records.push(costs.min(old));
        costs.cmplt(old * BETTER).any()
    }

    fn expand_near(&mut self, query: &Query, index: u32, price: f32) {
        let (network, prices, goal) = (&query.mesh.network, query.prices, query.goal.position);
        let (step, sight) = (self.visits[index as usize].step, self.sights[index as usize]);
        for exit in network.hubs[step.polygon].exits.iter().filter(|exit| exit.gate != step.gate) {
            let gate = &network.gates[exit.gate];
            let (onward, point, spent) = if exit.action == Action::Walk {
                let (right, left) = gate.sides_entering(exit.to);
                let (onward, point, spent) = sight.through(gate.ends[right], gate.ends[left], goal, price);
                let change = prices.of_polygon(network, exit.to) - price;
                // A toll keeps a route from touching dearer ground at a corner, which would cost nothing.
                let spent = spent + change.max(0.0) * query.mesh.grid.cell / 4.0;
                (if change == 0.0 { onward } else { Sight::from(point, spent) }, point, spent)
            } else {
                let spent = sight.cost_to(exit.point, price) + prices.of_crossing(network, exit.gate);
                (Sight::from(gate.ends[1], spent), gate.ends[1], spent)
            };
            let ahead = point.distance(goal) * prices.least;
            let better = if self.manner == Manner::Thorough {
                let [a, b] = gate
                    .ends
                    .map(|end| if exit.action == Action::Walk { sight.cost_to(end, price) } else { spent });
                self.sets_record(exit.gate, Vec3::new(spent + ahead, a, b))
            } else {
                self.best_at(exit.gate).is_none_or(|best| spent + ahead < (best.spent + best.ahead) * BETTER)
            };
            if better && spent < f32::INFINITY {
                self.sights.resize(self.visits.len(), sight);
                self.sights.push(onward);
                self.offer(exit, index, point, spent, ahead);
            }
        }
    }
}

/// The compiler vectorises the landmarks' bounds for `S`.
#[simd]
fn run<S: Simd>(_simd: S, frontier: &mut Frontier, query: &Query, budget: &mut u32) -> Progress {
    let Query { mesh, landmarks, goal, .. } = *query;
    let target = (frontier.manner == Manner::Far)
        .then(|| landmarks.target(&mesh.network, goal.polygon, goal.position));
    while *budget > 0 {
        let Some(index) = frontier.pop() else { return Progress::Exhausted };
        let Visit { step, spent, parent, .. } = frontier.visits[index as usize];
        if step.gate == NO_GATE && index != 0 {
            return Progress::Reached(parent);
        }
        let price = query.prices.of_polygon(&query.mesh.network, step.polygon);
        let is_beaten = || index != 0 && frontier.latest[step.gate as usize].1 != index;
        if price == f32::INFINITY || (frontier.manner != Manner::Thorough && is_beaten()) {
            continue;
        }
        *budget -= 1;
        if step.polygon == query.goal.polygon {
            let spent = match target {
                Some(_) => spent + step.point.distance(query.goal.position) * price,
                None => frontier.sights[index as usize].cost_to(query.goal.position, price),
            };
            frontier.push(Visit { spent, ahead: 0.0, parent: index, step: Step { gate: NO_GATE, ..step } });
        }
        match &target {
            Some(_) if query.shortcuts.is_some_and(|known| known(step.polygon)) => {
                return Progress::Reached(index);
            }
            Some(target) => frontier.expand_far(query, target, index, price),
            None => frontier.expand_near(query, index, price),
        }
    }
    Progress::Paused
}
