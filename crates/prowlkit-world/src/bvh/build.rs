//! Builds a tree from the top down, by the binned surface area heuristic.

use smallvec::{SmallVec, smallvec};

use super::{Bvh, Entry, ITEM, Node, ROOT, WIDTH, bounds_of};
use crate::Aabb;

const BINS: usize = 12;
/// Below this depth groups are halved, so that no arrangement of boxes makes a chain.
const MAX_HEURISTIC_DEPTH: u32 = 20;

impl Bvh {
    pub(crate) fn new(items: impl Iterator<Item = (u32, Aabb)>) -> Self {
        let mut entries: Vec<_> = items.map(|(item, bounds)| Entry { bounds, child: item | ITEM }).collect();
        let mut tree = Self { nodes: vec![Node::EMPTY], free: Vec::new(), homes: Vec::new() };
        tree.build(ROOT, &mut entries, 0);
        tree.nodes.shrink_to_fit();
        tree
    }

    fn build(&mut self, node: u32, entries: &mut [Entry], depth: u32) -> Entry {
        if entries.len() <= WIDTH {
            return self.fill(node, entries);
        }
        let mut groups: SmallVec<[(f32, &mut [Entry]); WIDTH]> = smallvec![(0.0, entries)];
        while groups.len() < WIDTH {
            let splittable = (0..groups.len()).filter(|&group| groups[group].1.len() > 1);
            let Some(dearest) = splittable.max_by(|&a, &b| groups[a].0.total_cmp(&groups[b].0)) else {
                break;
            };
            let (_, group) = groups.swap_remove(dearest);
            let middle = split(group, depth);
            let (left, right) = group.split_at_mut(middle);
            groups.extend([left, right].map(|half| (cost(half), half)));
        }
        let mut children = SmallVec::<[Entry; WIDTH]>::new();
        for (_, group) in groups {
            children.push(if let [only] = group {
                *only
            } else {
                let child = self.allocate();
                self.build(child, group, depth + 1)
            });
        }
        self.fill(node, &children)
    }
}

pub(super) fn cost(entries: &[Entry]) -> f32 {
    bounds_of(entries).half_area() * entries.len() as f32
}

/// Orders two or more entries so that the returned index parts them well.
fn split(entries: &mut [Entry], depth: u32) -> usize {
    let centres = Aabb::from_points(entries.iter().map(|entry| entry.bounds.centre()));
    let axis = centres.size().max_position();
    let centre = |entry: &Entry| entry.bounds.centre()[axis];
    let bins_per_unit = BINS as f32 / centres.size()[axis];
    let bin = |entry: &Entry| (((centre(entry) - centres.min[axis]) * bins_per_unit) as usize).min(BINS - 1);

    if depth < MAX_HEURISTIC_DEPTH
        && entries.len() > 2 * WIDTH
        && let Some(first_right) = cheapest_cut(entries, bin)
    {
        let mut middle = 0;
        for index in 0..entries.len() {
            if bin(&entries[index]) < first_right {
                entries.swap(index, middle);
                middle += 1;
            }
        }
        return middle;
    }
    let middle = entries.len() / 2;
    entries.select_nth_unstable_by(middle, |a, b| centre(a).total_cmp(&centre(b)));
    middle
}

/// The first bin to the right of the best cut that has entries on both sides.
fn cheapest_cut(entries: &[Entry], bin: impl Fn(&Entry) -> usize) -> Option<usize> {
    let join = |a: (Aabb, u32), b: (Aabb, u32)| (a.0.union(b.0), a.1 + b.1);
    let mut left = [(Aabb::EMPTY, 0); BINS];
    for entry in entries {
        let bin = &mut left[bin(entry)];
        *bin = join(*bin, (entry.bounds, 1));
    }
    let mut right = left;
    for index in 1..BINS {
        left[index] = join(left[index], left[index - 1]);
        right[BINS - 1 - index] = join(right[BINS - 1 - index], right[BINS - index]);
    }
    let price = |(bounds, count): (Aabb, u32)| bounds.half_area() * count as f32;
    (1..BINS)
        .filter(|&cut| left[cut - 1].1 > 0 && right[cut].1 > 0)
        .map(|cut| (price(left[cut - 1]) + price(right[cut]), cut))
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, cut)| cut)
}
