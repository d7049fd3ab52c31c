//! Turns a corridor into waypoints.

use glam::{Vec3, Vec3Swizzles};

use super::frontier::Step;
use super::leg::Leg;
use super::prices::Prices;
use crate::{Action, NavMesh, Path, PathOptions, Spot, Waypoint};

/// A path, and by how much its cost is uncertain, as borders between grounds are only as exact as a cell.
pub(super) struct Route {
    pub path: Path,
    pub doubt: f32,
    /// The greatest change of price along it.
    pub contrast: f32,
}

pub(super) struct Router<'a> {
    mesh: &'a NavMesh,
    /// What the path is straightened for, and what it is charged.
    shape_by: &'a Prices,
    charge_by: &'a Prices,
    spacing: f32,
    route: Route,
}

impl<'a> Router<'a> {
    pub fn new(
        mesh: &'a NavMesh,
        options: &PathOptions,
        shape_by: &'a Prices,
        charge_by: &'a Prices,
    ) -> Self {
        let usual = match mesh.profile.units {
            prowlkit_world::Units::Studs => 4.0,
            prowlkit_world::Units::Metres => 1.0,
        };
        let spacing = options.spacing.unwrap_or(usual);
        let spacing = if spacing > 0.0 { spacing.max(mesh.grid.cell / 5.0) } else { f32::INFINITY };
        Self {
            mesh,
            shape_by,
            charge_by,
            spacing,
            route: Route { path: Path::default(), doubt: 0.0, contrast: 0.0 },
        }
    }

    /// Adds the way from `start` through `steps` to `end`.
    pub fn follow(&mut self, leg: &mut Leg, start: Spot, mut steps: &[Step], end: Vec3) {
        let network = &self.mesh.network;
        let (mut polygon, mut from) = (start.polygon, start.position);
        if self.route.path.waypoints.is_empty() {
            self.route.path.waypoints.reserve(steps.len() / 2 + 4);
            self.push(from, Action::Walk, network.hubs[polygon].area);
        }
        loop {
            let walked =
                steps.iter().take_while(|step| network.gates[step.gate].action == Action::Walk).count();
            let crossing = steps.get(walked).map(|step| (step, &network.gates[step.gate]));
            let to = crossing.map_or(end, |(_, gate)| gate.ends[0]);
            leg.straighten(self.mesh, self.shape_by, polygon, from, &steps[..walked], to);
            self.walk(leg);
            let Some((step, gate)) = crossing else { return };
            self.route.path.cost += self.charge_by.of_crossing(network, step.gate);
            self.push(gate.ends[1], gate.action, gate.area);
            (polygon, from, steps) = (step.polygon, gate.ends[1], &steps[walked + 1..]);
        }
    }

    pub fn finish(mut self) -> Route {
        // Even a path that goes nowhere has a start and a goal.
        if let [only] = &self.route.path.waypoints[..] {
            self.route.path.waypoints.push(only.clone());
        }
        self.route
    }

    #[inline]
    fn push(&mut self, position: Vec3, action: Action, area: u32) {
        let label = self.mesh.network.areas[area as usize].label().clone();
        self.route.path.waypoints.push(Waypoint { position, action, label });
    }

    fn walk(&mut self, leg: &Leg) {
        let network = &self.mesh.network;
        let only_corners = self.spacing.is_infinite() && self.charge_by.is_uniform && !network.has_regions;
        let mut first_door = 0;
        for (index, bend) in leg.bends.iter().enumerate() {
            let (a, b) = leg.around(index);
            if only_corners {
                self.piece(leg, bend.door..bend.door, a, b);
                continue;
            }
            // The line is cut wherever it enters or leaves a region, or the price changes.
            let mut from = a;
            let passed = first_door..(bend.door + 1).min(leg.doors.len());
            for door in passed {
                let [here, there] = [door, door + 1].map(|door| leg.before(door));
                let [price, next_price] =
                    [here, there].map(|polygon| self.charge_by.of_polygon(network, polygon));
                if price != next_price || network.area_of(here).region != network.area_of(there).region {
                    let share = if door == bend.door { 1.0 } else { leg.doors[door].share_of(a, b) };
                    let to = network.shapes[here].on_floor(a.xz().lerp(b.xz(), share));
                    self.piece(leg, first_door..door, from, to);
                    let change =
                        Some((price - next_price).abs()).filter(|change| change.is_finite()).unwrap_or(0.0);
                    self.route.doubt += change * self.mesh.grid.cell;
                    self.route.contrast = self.route.contrast.max(change);
                    (first_door, from) = (door + 1, to);
                }
            }
            self.piece(leg, first_door.min(bend.door)..bend.door, from, b);
            first_door = bend.door + 1;
        }
    }

    /// Adds a straight piece over one price of ground, which passes through `doors`.
    #[inline]
    fn piece(&mut self, leg: &Leg, doors: std::ops::Range<usize>, a: Vec3, b: Vec3) {
        let (network, flat_length) = (&self.mesh.network, a.xz().distance(b.xz()));
        if flat_length <= self.mesh.tolerance() {
            return;
        }
        let count = if flat_length > self.spacing { (flat_length / self.spacing).ceil() as usize } else { 1 };
        let mut door = doors.start;
        for index in 1..count {
            let share = index as f32 / count as f32;
            while door < doors.end && leg.doors[door].share_of(a, b) < share {
                door += 1;
            }
            let polygon = leg.before(door);
            self.push(
                network.shapes[polygon].on_floor(a.xz().lerp(b.xz(), share)),
                Action::Walk,
                network.hubs[polygon].area,
            );
        }
        let polygon = leg.before(doors.end);
        self.push(b, Action::Walk, network.hubs[polygon].area);
        let price = self.charge_by.of_polygon(network, polygon);
        self.route.path.cost += if price.is_finite() { a.distance(b) * price } else { 0.0 };
    }
}
