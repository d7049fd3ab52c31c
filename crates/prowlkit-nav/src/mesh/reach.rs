//! Whether one place leads to another, so that an impossible search is refused without searching.
//!
//! A survey answers at once, but it covers the whole level and any change outdates it. So the first few
//! questions after a change feel their way from patch to patch instead. The answers are the same.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::survey::Survey;
use super::{NavMesh, Network};
use crate::PathOptions;

/// For each patch of the level, the joins that may be followed before a survey would have been cheaper.
const JOINS_PER_PATCH: f32 = 0.5;

/// What is known of one state of a navmesh.
#[derive(Debug, Default)]
pub(super) struct Reach {
    survey: OnceLock<Survey>,
    joins_followed: AtomicUsize,
}

impl Clone for Reach {
    fn clone(&self) -> Self {
        Self { survey: self.survey.clone(), ..Self::default() }
    }
}

impl Reach {
    /// Whether one patch leads to another, nearest tiles first. `None` once a survey is the better way.
    fn feel_way(&self, network: &Network, from: u32, to: u32) -> Option<bool> {
        let (patches, goal) = (&network.patches, network.patches[to].tile);
        let allowed = (patches.len() as f32 * JOINS_PER_PATCH) as usize;
        let (mut seen, mut waiting) =
            (FxHashSet::from_iter([from]), BinaryHeap::from([(Reverse(0), 0, from)]));
        while let Some((.., patch)) = waiting.pop().filter(|_| !seen.contains(&to)) {
            let joins = &patches[patch].joins;
            if self.joins_followed.fetch_add(joins.len() + 1, Ordering::Relaxed) > allowed {
                return None;
            }
            for join in joins.iter().filter(|join| seen.insert(join.to)) {
                let next = &patches[join.to];
                let tiles = u64::from(next.tile.x.abs_diff(goal.x)) + u64::from(next.tile.z.abs_diff(goal.z));
                waiting.push((Reverse(tiles), next.joins.len(), join.to));
            }
        }
        Some(seen.contains(&to))
    }
}

impl NavMesh {
    /// Whether any route leads from one point to the other, whatever it costs. No path is searched for.
    pub fn is_reachable(&self, from: Vec3, to: Vec3) -> bool {
        let options = PathOptions::default();
        self.snap(from, &options)
            .zip(self.snap(to, &options))
            .is_some_and(|(from, to)| self.connects(from.polygon, to.polygon))
    }

    #[inline]
    pub(super) fn survey(&self) -> &Survey {
        self.reach.survey.get_or_init(|| Survey::new(self))
    }

    #[inline]
    pub(crate) fn island_of(&self, polygon: u32) -> u32 {
        self.survey().island(self.network.hubs[polygon].patch)
    }

    #[inline]
    pub(super) fn group_of(&self, polygon: u32) -> u32 {
        self.survey().group(self.network.hubs[polygon].patch)
    }

    pub(crate) fn connects(&self, from: u32, to: u32) -> bool {
        let patch = |polygon: u32| self.network.hubs[polygon].patch;
        if self.reach.survey.get().is_none()
            && let Some(answer) = self.reach.feel_way(&self.network, patch(from), patch(to))
        {
            return answer;
        }
        self.survey().leads(self.group_of(from), self.group_of(to))
    }

    /// A test for whether a polygon can be reached from this one.
    pub(crate) fn reachable_from(&self, polygon: u32) -> impl Fn(u32) -> bool + '_ {
        let groups = self.survey().reached_from(self.group_of(polygon), 0);
        move |other| groups.contains(&self.group_of(other))
    }
}
