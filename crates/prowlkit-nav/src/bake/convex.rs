//! Cuts a patch's outline into few, well-shaped convex polygons.

use std::ops::Range;

use smallvec::SmallVec;
use spade::{ConstrainedDelaunayTriangulation, HasPosition, Point2, Triangulation};

use super::outline::Beyond;
use super::simplify::Corner;
use crate::flat::{edges, side};

/// The most corners that a polygon has.
pub(crate) const MOST_CORNERS: usize = 10;

/// A polygon as indices of corners. Each comes with what lies beyond the edge that leaves it.
pub(super) type Convex = SmallVec<[(u32, Beyond); MOST_CORNERS]>;

struct Vertex(Point2<f64>, u32);

impl HasPosition for Vertex {
    type Scalar = f64;

    fn position(&self) -> Point2<f64> {
        self.0
    }
}

/// The polygons that fill `rings` of `patch`, or `None` if the rings cross.
pub(super) fn cut(corners: &[Corner], rings: &[Range<usize>], patch: u32) -> Option<Vec<Convex>> {
    let turns_left = |a: u32, b: u32, c: u32| {
        let [a, b, c] = [a, b, c].map(|index| corners[index as usize].at);
        side(a, b, c) >= 0.0 && (side(a, b, c) > 0.0 || (b - a).dot(c - b) > 0.0)
    };
    if let [ring] = rings {
        let count = ring.len() as u32;
        if ring.len() <= MOST_CORNERS && (0..count).all(|i| turns_left(i, (i + 1) % count, (i + 2) % count)) {
            return Some(vec![(0..count).zip(corners.iter().map(|corner| corner.beyond)).collect()]);
        }
    }
    let Triangles { mut polygons, mut diagonals } = triangulate(corners, rings, patch)?;

    // Removing the longest diagonals first leaves short portals, whose midpoints say most about a route.
    let length = |d: &Diagonal| corners[d.from as usize].at.distance_squared(corners[d.to as usize].at);
    diagonals.sort_by(|a, b| length(b).total_cmp(&length(a)));
    let mut owners: Vec<u32> = (0..polygons.len() as u32).collect();
    for diagonal in diagonals {
        let [left, right] = diagonal.sides.map(|triangle| super::root(&mut owners, triangle) as usize);
        let (ours, theirs) = (&polygons[left], &polygons[right]);
        let (m, n) = (ours.len(), theirs.len());
        let find = |polygon: &Convex, corner| polygon.iter().position(|&(index, _)| index == corner);
        let (Some(i), Some(j)) = (find(ours, diagonal.from), find(theirs, diagonal.to)) else { continue };
        if m + n - 2 <= MOST_CORNERS
            && turns_left(ours[(i + m - 1) % m].0, diagonal.from, theirs[(j + 2) % n].0)
            && turns_left(theirs[(j + n - 1) % n].0, diagonal.to, ours[(i + 2) % m].0)
        {
            polygons[left] =
                (1..m).map(|k| ours[(i + k) % m]).chain((1..n).map(|k| theirs[(j + k) % n])).collect();
            polygons[right].clear();
            owners[right] = left as u32;
        }
    }
    polygons.retain(|polygon| !polygon.is_empty());
    Some(polygons)
}

/// An edge between two triangles: the first has it running `from` `to`, the second the other way.
struct Diagonal {
    from: u32,
    to: u32,
    sides: [u32; 2],
}

struct Triangles {
    polygons: Vec<Convex>,
    diagonals: Vec<Diagonal>,
}

fn triangulate(corners: &[Corner], rings: &[Range<usize>], patch: u32) -> Option<Triangles> {
    let vertices =
        corners.iter().zip(0..).map(|(c, index)| Vertex(Point2::new(c.at.x.into(), c.at.y.into()), index));
    let sides: Vec<[usize; 2]> = rings
        .iter()
        .flat_map(|ring| {
            ring.clone().map(|index| [index, if index + 1 == ring.end { ring.start } else { index + 1 }])
        })
        .collect();
    let mut crossed = false;
    let mesh: ConstrainedDelaunayTriangulation<Vertex> =
        ConstrainedDelaunayTriangulation::try_bulk_load_cdt(vertices.collect(), sides.clone(), |_| {
            crossed = true
        })
        .ok()?;
    if crossed {
        return None;
    }

    // Where an outline touches itself two corners became one vertex, so indices no longer match.
    let vertex = |corner: usize| {
        if mesh.num_vertices() == corners.len() {
            return mesh
                .get_vertex(spade::handles::FixedVertexHandle::from_index(corner))
                .map(|vertex| vertex.fix());
        }
        let at = corners[corner].at;
        mesh.locate_vertex(Point2::new(at.x.into(), at.y.into())).map(|vertex| vertex.fix())
    };
    let mut beyond = vec![None; mesh.num_directed_edges()];
    let mut inside = Vec::new();
    for [from, to] in sides {
        let edge = mesh.get_edge_from_neighbors(vertex(from)?, vertex(to)?)?;
        beyond[edge.index()] = Some(corners[from].beyond);
        inside.push(edge.face());
    }

    let mut triangles = Triangles { polygons: Vec::new(), diagonals: Vec::new() };
    let mut numbers = vec![None; mesh.num_all_faces()];
    while let Some(face) = inside.pop() {
        if numbers[face.index()].is_some() {
            continue;
        }
        let number = triangles.polygons.len() as u32;
        numbers[face.index()] = Some(number);
        let mut polygon = Convex::new();
        for (edge, next) in edges(&face.as_inner()?.adjacent_edges()) {
            let (from, to) = (edge.from().data().1, next.from().data().1);
            polygon.push((from, beyond[edge.index()].unwrap_or(Beyond::Patch(patch))));
            match (beyond[edge.index()], numbers[edge.rev().face().index()]) {
                (Some(_), _) => {}
                // The fill has got behind an outline, so a ring is inside out.
                (None, _) if edge.is_constraint_edge() => return None,
                (None, Some(other)) => {
                    triangles.diagonals.push(Diagonal { from, to, sides: [number, other] })
                }
                (None, None) => inside.push(edge.rev().face()),
            }
        }
        triangles.polygons.push(polygon);
    }
    Some(triangles)
}
