//! Finds the items that a box or a ray may meet.

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::{Bvh, ITEM, ROOT};
use crate::Aabb;
use crate::shape::Ray;

impl Bvh {
    /// Visits each item whose box touches `area`.
    #[inline]
    pub(crate) fn for_each_in(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        let low = area.min.to_array().map(Vec4::splat);
        let high = area.max.to_array().map(Vec4::splat);
        let mut waiting = SmallVec::<[u32; 64]>::new();
        let mut next = Some(ROOT);
        while let Some(index) = next.take().or_else(|| waiting.pop()) {
            let node = self.node(index);
            let within =
                |axis: usize| node.sides[axis].cmple(high[axis]) & node.sides[axis + 3].cmpge(low[axis]);
            // An infinite area would reach even the unused lanes.
            let mut lanes = (within(0) & within(1) & within(2)).bitmask() & ((1 << node.len) - 1);
            while lanes != 0 {
                let child = node.children[take_lane(&mut lanes)];
                if child & ITEM != 0 {
                    visit(child & !ITEM);
                } else if let Some(earlier) = next.replace(child) {
                    waiting.push(earlier);
                }
            }
        }
    }

    /// Visits, roughly nearest first, each item whose box comes within `margin` of the ray.
    ///
    /// `visit` is given the reach that is left and returns it, shortened by any hit. A negative
    /// reach ends the walk. Returns the last reach.
    #[inline]
    pub(crate) fn along(&self, ray: &Ray, margin: Vec3, mut visit: impl FnMut(u32, f32) -> f32) -> f32 {
        let inverse = Vec3::from(ray.inverse_direction());
        let (origin, slack) = (Vec3::from(ray.origin), (margin + ray.slack()).copysign(inverse));
        let lanes_of = |vector: Vec3| [Vec4::splat(vector.x), Vec4::splat(vector.y), Vec4::splat(vector.z)];
        let (near_origin, far_origin) = (lanes_of(origin + slack), lanes_of(origin - slack));
        let near_side = [0, 1, 2].map(|axis| if inverse[axis] < 0.0 { axis + 3 } else { axis });
        let far_side = [0, 1, 2].map(|axis| if inverse[axis] < 0.0 { axis } else { axis + 3 });
        let inverse = lanes_of(inverse);

        let mut reach = ray.reach;
        let mut waiting = SmallVec::<[(u32, f32); 64]>::new();
        let mut next = Some((ROOT, 0.0));
        while let Some((index, entered)) = next.take().or_else(|| waiting.pop()) {
            if entered > reach {
                continue;
            }
            let node = self.node(index);
            let near = |axis: usize| (node.sides[near_side[axis]] - near_origin[axis]) * inverse[axis];
            let far = |axis: usize| (node.sides[far_side[axis]] - far_origin[axis]) * inverse[axis];
            let enter = near(0).max(near(1)).max(near(2).max(Vec4::ZERO));
            let leave = far(0).min(far(1)).min(far(2).min(Vec4::splat(reach)));
            let mut lanes = enter.cmple(leave).bitmask() & ((1 << node.len) - 1);
            let enter = enter.to_array();
            while lanes != 0 {
                let lane = take_lane(&mut lanes);
                let found = (node.children[lane], enter[lane]);
                if found.0 & ITEM != 0 {
                    reach = visit(found.0 & !ITEM, reach);
                    if reach < 0.0 {
                        return reach;
                    }
                } else if let Some(other) = next {
                    let (nearer, farther) = if found.1 < other.1 { (found, other) } else { (other, found) };
                    next = Some(nearer);
                    waiting.push(farther);
                } else {
                    next = Some(found);
                }
            }
        }
        reach
    }
}

/// Clears the lowest set bit of a four-bit mask, and returns its place.
#[inline]
fn take_lane(lanes: &mut u32) -> usize {
    let lane = lanes.trailing_zeros() as usize & 3;
    *lanes &= *lanes - 1;
    lane
}
