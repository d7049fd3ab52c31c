//! Keeps the landmarks' bounds true while the navmesh changes.
//!
//! They hold as long as neighbouring gates' distances differ by no more than the way between them. Removing
//! a gate cannot break that. Adding one can, and is mended by lowering distances outward from it.
//!
//! Any tile that is cut anew has some slightly shorter way through it, and that fall would run across the
//! whole level. So mending counts every way a little long, which wears a small fall down before it gets far,
//! and from then on the bounds are shortened by as much.

use std::collections::VecDeque;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::{FRACTION_BITS, Fine, LANES, Landmarks, UNKNOWN, for_each_way, sides};
use crate::mesh::Network;

/// How long mending counts a way. More makes changes cheaper, and far searches dearer.
const STRETCH: f32 = 1.005;

/// A queue that holds each gate once.
#[derive(Clone, Debug, Default)]
pub(super) struct Waiting {
    gates: VecDeque<u32>,
    holds: Vec<bool>,
}

impl Waiting {
    #[inline(always)]
    fn push(&mut self, gate: u32) {
        if !std::mem::replace(&mut self.holds[gate as usize], true) {
            self.gates.push_back(gate);
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<u32> {
        self.gates.pop_front().inspect(|&gate| self.holds[gate as usize] = false)
    }
}

impl Landmarks {
    /// Takes in the gates that came with a change.
    pub(in crate::mesh) fn follow(&mut self, network: &Network, new_gates: &[u32], tile_size: f32) {
        self.price_new_areas(network);
        if network.gates.len() > self.chosen_among * 3 / 2 || new_gates.len() > network.gates.len() / 2 {
            return self.choose(network, tile_size);
        }
        self.distances.resize(network.gates.extent(), UNKNOWN);
        self.fractions.resize(network.gates.extent(), [0; LANES]);
        self.waiting.holds.resize(network.gates.extent(), false);
        new_gates.iter().for_each(|&gate| self.distances[gate as usize] = UNKNOWN);

        let mut near: Vec<u32> = new_gates.iter().flat_map(|&gate| sides(network, gate)).collect();
        near.sort_unstable();
        near.dedup();
        for polygon in near {
            let exits = network.hubs[polygon].exits.iter().map(|exit| exit.gate);
            for gate in exits.chain(network.arrivals[polygon].iter().copied()) {
                if self.distances[gate as usize] != UNKNOWN {
                    self.waiting.push(gate);
                }
            }
        }
        self.worth = self.quantum / STRETCH;
        dispatch!(Level::new(), simd => self.mend(simd, network));
    }

    /// Lowers the gates around each waiting one to what it allows. The compiler vectorises this for `S`.
    #[simd]
    fn mend<S: Simd>(&mut self, _simd: S, network: &Network) {
        let Self { distances, fractions, prices, waiting, .. } = self;
        let per_cost = (1 << FRACTION_BITS) as f32 / self.worth;
        while let Some(gate) = waiting.pop() {
            let own = Fine::join(&distances[gate as usize], &fractions[gate as usize]);
            for polygon in sides(network, gate) {
                for_each_way(
                    network,
                    prices,
                    gate,
                    polygon,
                    #[inline(always)]
                    |other, cost| {
                        let (whole, fraction) =
                            (&mut distances[other as usize], &mut fractions[other as usize]);
                        let (known, way) = (Fine::join(whole, fraction), (cost * per_cost).min(1e9) as u32);
                        let least = Fine(std::array::from_fn(|lane| known.0[lane].min(own.0[lane] + way)));
                        if (0..LANES).fold(false, |fell, lane| fell | (least.0[lane] < known.0[lane])) {
                            (*whole, *fraction) = least.split();
                            waiting.push(other);
                        }
                    },
                );
            }
        }
    }
}
