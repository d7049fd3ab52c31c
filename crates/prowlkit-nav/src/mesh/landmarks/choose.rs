//! Chooses the landmarks, and measures every gate's distance to each.

use glam::Vec3;
use rayon::prelude::*;

use super::{FRACTION_BITS, Fine, LANES, Landmarks, for_each_way, sides};
use crate::bake::root;
use crate::mesh::Network;

/// Landmarks chosen together, and searched from in parallel.
const ROUND: usize = 4;
/// A connected set of fewer gates than this is searched quickly enough with no landmarks.
const FEWEST_GATES: u32 = 48;
/// How much further than the furthest gate a distance may come to be. Longer ones only bound more loosely.
const SPARE_REACH: f32 = 2.0;
/// The share of a usual edge's cost within which gates are searched from together.
const BAND: f32 = 0.5;

/// The gates as a plain undirected graph.
struct Graph {
    first_edge: Vec<u32>,
    /// The gate at the other end, and the cost.
    edges: Vec<(u32, f32)>,
    band: f32,
}

impl Graph {
    fn new(network: &Network, prices: &[f32]) -> Self {
        let (mut first_edge, mut edges, mut total) = (vec![0], Vec::new(), 0.0);
        for gate in 0..network.gates.extent() as u32 {
            for polygon in sides(network, gate) {
                for_each_way(network, prices, gate, polygon, |other, cost| {
                    edges.push((other, cost));
                    total += f64::from(cost);
                });
            }
            first_edge.push(edges.len() as u32);
        }
        Self { first_edge, band: BAND * (total / edges.len().max(1) as f64) as f32, edges }
    }

    #[inline]
    fn edges_of(&self, gate: u32) -> &[(u32, f32)] {
        &self.edges[self.first_edge[gate as usize] as usize..self.first_edge[gate as usize + 1] as usize]
    }

    /// Each gate's distance from the nearest source.
    ///
    /// All open gates within `band` of the nearest are taken in one batch, with no branch on what is read.
    /// A few are then taken twice, but the processor can wait for many of them at once.
    fn distances_from(&self, sources: &[u32]) -> Vec<f32> {
        let mut distances = vec![f32::INFINITY; self.first_edge.len() - 1];
        sources.iter().for_each(|&gate| distances[gate as usize] = 0.0);
        let mut open: Vec<(u32, f32)> = sources.iter().map(|&gate| (gate, 0.0)).collect();
        let (mut batch, mut count) = (Vec::new(), open.len());
        while let Some(nearest) = open[..count].iter().map(|&(_, distance)| distance.to_bits()).min() {
            let limit = f32::from_bits(nearest) + self.band;
            batch.resize(batch.len().max(count), (0, 0.0));
            let (mut taken, mut left) = (0, 0);
            for index in 0..count {
                let entry @ (gate, distance) = open[index];
                let is_current = distance == distances[gate as usize];
                (batch[taken], open[left]) = (entry, entry);
                taken += usize::from(is_current & (distance <= limit));
                left += usize::from(is_current & (distance > limit));
            }
            // Reading each gate's first edge brings the rest into the cache.
            let room = batch[..taken].iter().fold(left, |room, &(gate, _)| {
                let edges = self.edges_of(gate);
                std::hint::black_box(edges.first().copied());
                room + edges.len()
            });
            open.resize(open.len().max(room), (0, 0.0));
            count = left;
            for &(gate, distance) in &batch[..taken] {
                for &(other, way) in self.edges_of(gate) {
                    let (reached, known) = (distance + way, &mut distances[other as usize]);
                    open[count] = (other, reached);
                    count += usize::from(reached < *known);
                    *known = f32::from_bits(reached.to_bits().min(known.to_bits()));
                }
            }
        }
        distances
    }

    /// The gates of each connected set that is large enough to want landmarks.
    fn large_components(&self) -> Vec<Vec<u32>> {
        let count = self.first_edge.len() as u32 - 1;
        let mut parents: Vec<u32> = (0..count).collect();
        for gate in 0..count {
            for &(other, _) in self.edges_of(gate).iter().filter(|&&(other, _)| other < gate) {
                let (a, b) = (root(&mut parents, gate), root(&mut parents, other));
                parents[a.max(b) as usize] = a.min(b);
            }
        }
        let mut components = vec![Vec::new(); count as usize];
        (0..count).for_each(|gate| components[root(&mut parents, gate) as usize].push(gate));
        components.retain(|gates| gates.len() >= FEWEST_GATES as usize);
        components
    }
}

impl Landmarks {
    /// Chooses afresh: in each component, the gate furthest from those chosen before.
    pub(super) fn choose(&mut self, network: &Network, tile_size: f32) {
        let _span = tracing::info_span!("landmarks").entered();
        let points: Vec<Vec3> =
            (0..network.gates.extent() as u32).map(|gate| network.gates[gate].ends[1]).collect();
        let graph = Graph::new(network, &self.prices);
        let components = graph.large_components();
        let mut remoteness =
            graph.distances_from(&components.iter().map(|gates| gates[0]).collect::<Vec<_>>());
        let furthest =
            components.iter().flatten().map(|&gate| remoteness[gate as usize]).fold(tile_size, f32::max);

        let mut lanes: Vec<Vec<f32>> = Vec::with_capacity(LANES);
        while lanes.len() < LANES {
            let mut sources = vec![Vec::new(); ROUND];
            for gates in &components {
                let mut left: Vec<f32> =
                    gates.iter().map(|&gate| remoteness[gate as usize].powi(2)).collect();
                for sources in &mut sources {
                    let furthest = (0..left.len())
                        .fold(0, |best, index| if left[index] > left[best] { index } else { best });
                    let chosen = points[gates[furthest] as usize];
                    sources.push(gates[furthest]);
                    for (left, &gate) in left.iter_mut().zip(gates) {
                        *left = left.min(2.0 * points[gate as usize].distance_squared(chosen));
                    }
                }
            }
            if lanes.is_empty() {
                remoteness.fill(f32::INFINITY);
            }
            lanes.par_extend(sources.par_iter().map(|sources| graph.distances_from(sources)));
            for lane in &lanes[lanes.len() - ROUND..] {
                remoteness.iter_mut().zip(lane).for_each(|(least, &distance)| *least = distance.min(*least));
            }
        }

        self.quantum = furthest * SPARE_REACH / f32::from(u16::MAX);
        let (per_cost, most) =
            ((1 << FRACTION_BITS) as f32 / self.quantum, (u32::from(u16::MAX) << FRACTION_BITS) as f32);
        let measure =
            |gate: usize| Fine(std::array::from_fn(|lane| (lanes[lane][gate] * per_cost).min(most) as u32));
        (self.distances, self.fractions) =
            (0..points.len()).into_par_iter().map(|gate| measure(gate).split()).unzip();
        (self.worth, self.chosen_among) = (self.quantum, network.gates.len());
    }
}
