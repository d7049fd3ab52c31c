//! Finds the triangles of a mesh by place.
//!
//! Triangles are ordered along a Morton curve, and the tree holds short runs of that order. For a large
//! mesh that is several times smaller and quicker to build than a tree of single triangles, which a small
//! mesh gets, as rays are quicker in it.
//!
//! A triangle's place is the middle of its longest edge, which brings the halves of a quadrilateral together.

use glam::Vec3;

use super::{Facet, Ray, SKIN};
use crate::Aabb;
use crate::bvh::Bvh;

/// The triangles in a run, in a mesh of more than `SMALL_MESH`.
const CLUSTER: usize = 4;
const SMALL_MESH: usize = 50_000;
/// Three coordinates of this many bits fill the 63 of a Morton code.
const BITS: u32 = 21;
/// Marks a triangle that is no half of anything, and one that is the second half.
const WHOLE: u32 = u32::MAX;
const SECOND_HALF: u32 = u32::MAX - 1;

#[derive(Clone, Debug)]
pub(super) struct Clusters {
    /// Each begins where its longest edge ends.
    triangles: Box<[[u32; 3]]>,
    /// For the first half of a flat quadrilateral, its fourth corner. Otherwise one of the marks.
    fourths: Box<[u32]>,
    run: usize,
    tree: Bvh,
}

impl Clusters {
    pub(super) fn new(vertices: &[Vec3], triangles: &[[u32; 3]], bounds: Aabb) -> Self {
        let point = |corner: u32| vertices[corner as usize];
        let steps_per_unit = ((1 << BITS) - 1) as f32 / bounds.size().max_element();
        let turned = |&[a, b, c]: &[u32; 3]| {
            let last_edge = |[a, _, c]: &[u32; 3]| point(*a).distance_squared(point(*c)).to_bits();
            [[b, c, a], [c, a, b], [a, b, c]].into_iter().max_by_key(last_edge).unwrap_or([a, b, c])
        };
        let mut triangles: Box<[_]> = triangles.iter().map(turned).collect();
        triangles.sort_by_cached_key(|&[a, _, c]| {
            let centre = point(a).midpoint(point(c));
            let [x, y, z] = ((centre - bounds.min) * steps_per_unit).as_uvec3().to_array().map(spread);
            y << 2 | z << 1 | x
        });
        let mut fourths: Box<[u32]> = vec![WHOLE; triangles.len()].into();
        for (index, &[first, second]) in triangles.array_windows().enumerate() {
            if fourths[index] == WHOLE && are_halves(first.map(point), second.map(point)) {
                (fourths[index], fourths[index + 1]) = (second[1], SECOND_HALF);
            }
        }
        let run = if triangles.len() > SMALL_MESH { CLUSTER } else { 1 };
        let boxes = triangles.chunks(run).zip(fourths.chunks(run)).map(|(triangles, fourths)| {
            let corners =
                triangles.as_flattened().iter().chain(fourths.iter().filter(|&&it| it < SECOND_HALF));
            Aabb::from_points(corners.copied().map(point))
        });
        Self { tree: Bvh::new((0..).zip(boxes)), triangles, fourths, run }
    }

    /// Visits the facets whose boxes touch `area`: flat quadrilaterals, and the triangles that are in none.
    #[inline]
    pub(super) fn for_each_facet_in(&self, vertices: &[Vec3], area: &Aabb, mut f: impl FnMut(Facet)) {
        self.tree.for_each_in(area, |cluster| {
            let fourths = &self.fourths[cluster as usize * self.run..];
            for (face @ [a, b, c], &fourth) in self.faces(vertices, cluster).zip(fourths) {
                let facet = match fourth {
                    SECOND_HALF => continue,
                    WHOLE => Facet::Triangle(face),
                    fourth => Facet::Quadrilateral([a, b, c, vertices[fourth as usize]]),
                };
                if self.run == 1 || Aabb::from_points(facet.corners().iter().copied()).intersects(area) {
                    f(facet);
                }
            }
        });
    }

    /// Visits the triangles whose boxes touch `area`.
    #[inline]
    pub(super) fn for_each_in(&self, vertices: &[Vec3], area: &Aabb, mut f: impl FnMut([Vec3; 3])) {
        self.tree.for_each_in(area, |cluster| {
            self.faces(vertices, cluster)
                .filter(|&face| Aabb::from_points(face).intersects(area))
                .for_each(&mut f);
        });
    }

    /// Visits the triangles near a ray, in the manner of [`Bvh::along`].
    #[inline]
    pub(super) fn along(&self, vertices: &[Vec3], ray: &Ray, mut visit: impl FnMut(f32, [Vec3; 3]) -> f32) {
        self.tree
            .near(ray, Vec3::ZERO, |cluster, reach| self.faces(vertices, cluster).fold(reach, &mut visit));
    }

    #[inline]
    fn faces(&self, vertices: &[Vec3], cluster: u32) -> impl Iterator<Item = [Vec3; 3]> {
        let run = self.triangles[cluster as usize * self.run..].iter().take(self.run);
        run.map(move |&[a, b, c]| [vertices[a as usize], vertices[b as usize], vertices[c as usize]])
    }
}

/// Whether two triangles share their last edges, and make a flat, convex quadrilateral.
fn are_halves([a, b, c]: [Vec3; 3], [c_again, d, a_again]: [Vec3; 3]) -> bool {
    (a, c) == (a_again, c_again) && {
        let normal = (c - a).cross(d - b).normalize_or_zero();
        let turns = |[p, q, r]: [Vec3; 3]| (q - p).cross(r - q).dot(normal) > 0.0;
        (b - a).dot(normal).abs() <= SKIN
            && [[a, b, c], [b, c, d], [c, d, a], [d, a, b]].into_iter().all(turns)
    }
}

/// Puts two zeros above each of the low bits.
fn spread(value: u32) -> u64 {
    let steps = [
        (32, 0x001f_0000_0000_ffff),
        (16, 0x001f_0000_ff00_00ff),
        (8, 0x100f_00f0_0f00_f00f),
        (4, 0x10c3_0c30_c30c_30c3),
        (2, 0x1249_2492_4924_9249),
    ];
    steps.into_iter().fold(u64::from(value), |bits, (shift, mask)| (bits | bits << shift) & mask)
}
