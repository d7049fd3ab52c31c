//! One query's costs and closures, resolved against one navmesh.

use glam::Vec3;
use prowlkit_world::Aabb;
use smallvec::SmallVec;

use crate::mesh::Network;
use crate::{Closure, NavMesh, PathOptions};

/// How near a closure must be to what it closes, in studs.
const CLOSURE_REACH: f32 = 4.0;
/// Dearer costs count as this, so that sums stay finite.
const DEAREST: f32 = 1e12;

#[derive(Clone, Debug, Default)]
pub(crate) struct Prices {
    by_area: SmallVec<[f32; 32]>,
    closed_patches: Vec<u32>,
    closed_gates: Vec<u32>,
    /// The least that anything costs.
    pub least: f32,
    /// Which of the navmesh's landmarks suit it.
    pub landmarks: usize,
    /// The least that anything costs, as a share of its price to them. Their bounds hold once scaled by this.
    pub least_share: f32,
    least_ground: f32,
    has_closures: bool,
    /// Whether all ground that is allowed costs the same.
    pub is_uniform: bool,
    /// Whether any ground is dearer than other ground, forbidden or closed.
    pub avoids_something: bool,
}

impl Prices {
    pub fn new(mesh: &NavMesh, options: &PathOptions) -> Self {
        let mut prices = Self { least: DEAREST, least_ground: DEAREST, ..Self::default() };
        let mut dearest_ground = 0.0f32;
        for area in &mesh.network.areas {
            let price = area.price(&options.costs);
            let price = if price.is_finite() { price.min(DEAREST) } else { price };
            prices.by_area.push(price);
            prices.least = prices.least.min(price);
            if !area.is_crossing && price.is_finite() {
                prices.least_ground = prices.least_ground.min(price);
                dearest_ground = dearest_ground.max(price);
            }
        }
        prices.choose_landmarks(mesh);
        prices.is_uniform = dearest_ground <= prices.least_ground;
        prices.has_closures = !options.closures.is_empty();
        prices.avoids_something =
            !prices.is_uniform || prices.has_closures || prices.by_area.contains(&f32::INFINITY);
        options.closures.iter().for_each(|closure| prices.close(mesh, closure));
        prices
    }

    /// Takes the landmarks that were measured at the dearest prices that are nowhere above these.
    fn choose_landmarks(&mut self, mesh: &NavMesh) {
        let share = |index: usize| {
            let prices = self.by_area.iter().zip(&mesh.landmarks[index].prices);
            prices.map(|(ours, theirs)| ours / theirs).fold(DEAREST, f32::min)
        };
        let total = |index: &usize| mesh.landmarks[*index].prices.iter().sum::<f32>();
        let prepared = (1..mesh.landmarks.len()).filter(|&index| share(index) >= 1.0);
        let index = prepared.max_by(|a, b| total(a).total_cmp(&total(b))).unwrap_or(0);
        (self.landmarks, self.least_share) = (index, share(index));
    }

    /// Whether it still has a price for everything in a navmesh that has changed.
    pub fn outlast_change(&self, mesh: &NavMesh) -> bool {
        self.by_area.len() == mesh.network.areas.len() && !self.has_closures
    }

    /// The same, with all ground that is allowed as cheap as the cheapest.
    pub fn levelled(&self, mesh: &NavMesh) -> Self {
        let mut levelled = Self { is_uniform: true, ..self.clone() };
        for (price, _) in levelled
            .by_area
            .iter_mut()
            .zip(&mesh.network.areas)
            .filter(|(price, area)| price.is_finite() && !area.is_crossing)
        {
            *price = self.least_ground;
        }
        levelled.choose_landmarks(mesh);
        levelled
    }

    #[inline(always)]
    pub fn of_polygon(&self, network: &Network, polygon: u32) -> f32 {
        let hub = &network.hubs[polygon];
        let closed = !self.closed_patches.is_empty() && self.closed_patches.contains(&hub.patch);
        if closed { f32::INFINITY } else { self.by_area[hub.area as usize] }
    }

    /// The whole cost of a crossing.
    #[inline]
    pub fn of_crossing(&self, network: &Network, gate: u32) -> f32 {
        let crossing = &network.gates[gate];
        let price = self.by_area[crossing.area as usize];
        if price.is_infinite() || self.closed_gates.contains(&gate) {
            f32::INFINITY
        } else {
            price * crossing.length()
        }
    }

    fn close(&mut self, mesh: &NavMesh, closure: &Closure) {
        let (network, reach) = (&mesh.network, CLOSURE_REACH * mesh.profile.units.stud());
        let near = |point: Vec3| point.distance(closure.position) <= reach;
        let labelled = |polygon: u32| network.area_of(polygon).region.as_ref() == Some(&closure.label);
        mesh.for_each_polygon_in(
            &Aabb::from_points([closure.position]).grown(Vec3::splat(reach)),
            |polygon, _| {
                let leaving = network.hubs[polygon]
                    .exits
                    .iter()
                    .filter(|exit| exit.action != crate::Action::Walk)
                    .map(|exit| exit.gate);
                self.closed_gates.extend(leaving.chain(network.arrivals[polygon].iter().copied()).filter(
                    |&id| {
                        let (gate, label) = (&network.gates[id], Some(&closure.label));
                        let area = &network.areas[gate.area as usize];
                        (area.name == closure.label || area.region.as_ref() == label)
                            && gate.ends.into_iter().any(near)
                    },
                ));
            },
        );

        // A region may span several patches, and is closed whole.
        let nearest = mesh.nearest_where(closure.position, reach, mesh.profile.height, labelled);
        let mut waiting: Vec<u32> =
            nearest.map(|spot| network.hubs[spot.polygon].patch).into_iter().collect();
        while let Some(patch) = waiting.pop() {
            let inside =
                network.patches[patch].polygons.first().is_some_and(|&(polygon, _)| labelled(polygon));
            if inside && !self.closed_patches.contains(&patch) {
                self.closed_patches.push(patch);
                waiting.extend(
                    network.patches[patch].joins.iter().filter(|join| join.on_foot).map(|join| join.to),
                );
            }
        }
    }
}
