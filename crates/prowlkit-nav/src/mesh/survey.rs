//! Which floors lead to which, over the whole navmesh.
//!
//! An island is floor joined on foot. A group is islands that can each be reached from all the others.

use std::ops::Range;
use std::sync::OnceLock;

use glam::Vec3;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxHashSet;

use super::NavMesh;
use super::network::Patch;
use super::slots::Slots;
use crate::bake::root;

#[derive(Clone, Debug, Default)]
pub(super) struct Survey {
    /// Both are numbered in the order of the tiles, so not by how the navmesh was edited.
    island_of_patch: Vec<u32>,
    group_of_patch: Vec<u32>,
    /// A group leads only to groups of lower rank.
    ranks: Vec<u32>,
    /// Sorted pairs of groups with a crossing from the first to the second.
    leads: Vec<(u32, u32)>,
    /// Every patch, sorted by group, with the area of it and those before it.
    pub members: Vec<(u32, f64)>,
    first_member: Vec<usize>,
    pub largest_floor: OnceLock<Option<Vec3>>,
}

/// Sets of patches that can be merged.
struct Sets(Vec<u32>);

impl Sets {
    #[inline]
    fn merge(&mut self, a: u32, b: u32) {
        let (a, b) = (root(&mut self.0, a), root(&mut self.0, b));
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// Numbers the sets as `order` meets them. Returns each patch's number, and each set's first patch.
    fn number(&mut self, order: &[u32]) -> (Vec<u32>, Vec<u32>) {
        let (mut numbers, mut firsts) = (vec![u32::MAX; self.0.len()], Vec::new());
        for &patch in order {
            let root = root(&mut self.0, patch) as usize;
            if numbers[root] == u32::MAX {
                numbers[root] = firsts.len() as u32;
                firsts.push(patch);
            }
            numbers[patch as usize] = numbers[root];
        }
        (numbers, firsts)
    }
}

/// The distinct pairs of different sets that pairs of patches join, sorted.
fn between(pairs: &[(u32, u32)], set_of: &[u32]) -> Vec<(u32, u32)> {
    let sets = pairs.iter().map(|&(a, b)| (set_of[a as usize], set_of[b as usize]));
    let mut sets: Vec<_> = sets.filter(|(a, b)| a != b).collect();
    sets.sort_unstable();
    sets.dedup();
    sets
}

impl Survey {
    pub fn new(mesh: &NavMesh) -> Self {
        let patches = &mesh.network.patches;
        let order: Vec<u32> =
            mesh.sorted_tiles().iter().flat_map(|(_, tile)| &tile.patches).copied().collect();
        let (mut sets, mut crossings) = (Sets((0..patches.extent() as u32).collect()), Vec::new());
        for &patch in &order {
            for join in &patches[patch].joins {
                if !join.on_foot {
                    crossings.push((patch, join.to));
                } else if join.to < patch {
                    sets.merge(patch, join.to);
                }
            }
        }
        let (island_of_patch, firsts) = sets.number(&order);
        let mut survey = Self { island_of_patch, ..Self::default() };
        if crossings.is_empty() {
            survey.group_of_patch.clone_from(&survey.island_of_patch);
            survey.ranks = vec![0; firsts.len()];
        } else {
            survey.find_groups(patches, &order, sets, &crossings);
        }
        survey.list_members(patches, &order);
        survey
    }

    fn find_groups(
        &mut self,
        patches: &Slots<Patch>,
        order: &[u32],
        mut sets: Sets,
        crossings: &[(u32, u32)],
    ) {
        // Most crossings have one that leads back, which leaves few for the general search.
        for &(from, to) in crossings {
            let back = &patches[to].joins;
            if back.len() <= patches[from].joins.len() && back.iter().any(|join| join.to == from) {
                sets.merge(from, to);
            }
        }
        let (set_of, firsts) = sets.number(order);
        let one_way = between(crossings, &set_of);
        let cycles = kosaraju_scc(&DiGraph::<(), ()>::from_edges(&one_way));
        let first_of = |set: &NodeIndex| firsts[set.index()];
        for cycle in &cycles {
            cycle[1..].iter().for_each(|set| sets.merge(first_of(&cycle[0]), first_of(set)));
        }
        let (group_of, groups) = sets.number(order);
        self.ranks = vec![0; groups.len()];
        for (cycle, rank) in cycles.iter().zip(0..) {
            self.ranks[group_of[first_of(&cycle[0]) as usize] as usize] = rank;
        }
        let one_way = Vec::from_iter(one_way.iter().map(|&(a, b)| (firsts[a as usize], firsts[b as usize])));
        self.leads = between(&one_way, &group_of);
        self.group_of_patch = group_of;
    }

    fn list_members(&mut self, patches: &Slots<Patch>, order: &[u32]) {
        let mut ends = vec![0; self.ranks.len() + 1];
        order.iter().for_each(|&patch| ends[self.group(patch) as usize] += 1);
        (1..ends.len()).for_each(|group| ends[group] += ends[group - 1]);
        self.members = vec![(0, 0.0); order.len()];
        for &patch in order.iter().rev() {
            let end = &mut ends[self.group(patch) as usize];
            *end -= 1;
            self.members[*end] = (patch, f64::from(patches[patch].area));
        }
        (1..order.len()).for_each(|member| self.members[member].1 += self.members[member - 1].1);
        self.first_member = ends;
    }

    #[inline]
    pub fn island(&self, patch: u32) -> u32 {
        self.island_of_patch[patch as usize]
    }

    #[inline]
    pub fn group(&self, patch: u32) -> u32 {
        self.group_of_patch[patch as usize]
    }

    pub fn groups(&self) -> Range<u32> {
        0..self.first_member.len() as u32 - 1
    }

    /// The range of `members` that is in a group.
    pub fn members_of(&self, group: u32) -> Range<usize> {
        self.first_member[group as usize]..self.first_member[group as usize + 1]
    }

    /// The area of all members before one.
    pub fn area_before(&self, member: usize) -> f64 {
        member.checked_sub(1).map_or(0.0, |last| self.members[last].1)
    }

    /// Whether one group leads to another.
    pub fn leads(&self, from: u32, to: u32) -> bool {
        let rank = |group: u32| self.ranks[group as usize];
        from == to || (rank(from) > rank(to) && self.reached_from(from, rank(to)).contains(&to))
    }

    /// The groups that can be reached from one, leaving out those ranked below `least`.
    pub fn reached_from(&self, group: u32, least: u32) -> FxHashSet<u32> {
        let (mut reached, mut waiting) = (FxHashSet::default(), vec![group]);
        while let Some(group) = waiting.pop() {
            if self.ranks[group as usize] >= least && reached.insert(group) {
                let leads = &self.leads[self.leads.partition_point(|&(from, _)| from < group)..];
                waiting.extend(leads.iter().take_while(|&&(from, _)| from == group).map(|&(_, to)| to));
            }
        }
        reached
    }
}
