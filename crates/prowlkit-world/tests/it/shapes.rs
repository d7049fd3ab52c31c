use fastrand::Rng;
use prowlkit_world::{Aabb, Facet, Hull, Quat, Shape, Solid, TriMesh, Vec3};

use crate::scenes::{mesh_of, random_point, random_rotation, v};

#[test]
fn primitives_have_one_plane_for_each_face() {
    let size = v(2.0, 4.0, 6.0);
    for (shape, faces, edges) in [
        (Shape::Block { size }, 6, 12),
        (Shape::Wedge { size }, 5, 9),
        (Shape::CornerWedge { size }, 5, 8),
        (Shape::Cylinder { radius: 1.0, length: 2.0 }, 18, 48),
        (Shape::Cylinder { radius: 50.0, length: 2.0 }, 66, 192),
        (Shape::Ball { radius: 1.0 }, 62, 132),
        (Shape::Ball { radius: 9.0 }, 266, 552),
    ] {
        let hull = &shape.hulls().0[0];
        assert_eq!((hull.planes().len(), hull.edges().len()), (faces, edges), "{shape:?}");
        assert!(hull.bounds().size().abs_diff_eq(Vec3::ONE, 1e-6), "{shape:?}");
    }
}

#[test]
fn wedges_slope_as_on_roblox() {
    let size = Vec3::splat(2.0);
    assert!(Shape::Wedge { size }.contains(v(0.0, 0.8, 0.9)));
    assert!(!Shape::Wedge { size }.contains(v(0.0, 0.8, -0.9)));
    assert!(Shape::CornerWedge { size }.contains(v(0.9, 0.8, -0.9)));
    assert!(!Shape::CornerWedge { size }.contains(v(-0.9, 0.8, -0.9)));
}

#[test]
fn a_hull_holds_its_points_however_they_lie() {
    let mut rng = Rng::with_seed(1);
    for case in 0..300 {
        let squash = [Vec3::ONE, v(1.0, 0.0, 1.0), v(100.0, 1e-4, 0.5)][case % 3];
        let snap = |point: Vec3| if case % 2 == 0 { point.round() } else { point };
        let points: Vec<_> =
            (0..rng.usize(12..60)).map(|_| snap(random_point(&mut rng, 3.0)) * squash).collect();
        let hull = Hull::new(&points).unwrap();
        let beyond = |point: Vec3| {
            hull.planes().iter().map(|plane| plane.truncate().dot(point) - plane.w).fold(f32::MIN, f32::max)
        };
        assert!(points.iter().all(|&point| beyond(point) < 1e-3 * squash.x), "case {case}");
        assert!(beyond(hull.bounds().max + squash.x) > 0.0, "case {case}");
    }
}

#[test]
fn points_without_an_area_make_no_hull() {
    assert!(Hull::new(&[]).is_none());
    assert!(Hull::new(&[Vec3::ONE; 5]).is_none());
    assert!(Hull::new(&[Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::X * 3.0]).is_none());
    assert!(Hull::new(&[Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::NAN]).is_none());
}

#[test]
fn only_a_watertight_mesh_that_faces_outward_has_an_inside() {
    let Shape::Mesh(cube) = mesh_of(&Shape::Block { size: Vec3::splat(4.0) }) else { unreachable!() };
    let solid =
        |triangles| Solid::new("Cube", TriMesh::new(cube.vertices().into(), triangles).unwrap().into());
    let closed = solid(cube.triangles().into());
    let open = solid(cube.triangles()[1..].into());
    let room = solid(cube.triangles().iter().map(|&[a, b, c]| [a, c, b]).collect());

    assert!(closed.is_closed_mesh() && closed.contains(Vec3::ZERO) && !closed.contains(Vec3::X * 3.0));
    assert!(!open.is_closed_mesh() && !open.contains(Vec3::ZERO));
    assert!(!room.is_closed_mesh() && !room.contains(Vec3::ZERO));
}

#[test]
fn a_mesh_with_a_bad_vertex_is_refused() {
    let refusal = |vertices: &[Vec3]| TriMesh::new(vertices.into(), vec![[0, 1, 2]]).unwrap_err().to_string();
    assert!(refusal(&[Vec3::ZERO, Vec3::X]).contains("lacks"));
    assert!(refusal(&[Vec3::ZERO, Vec3::X, Vec3::NAN]).contains("not a number"));
}

#[test]
fn a_mesh_gives_every_triangle_that_has_a_corner_in_an_area() {
    let mut rng = Rng::with_seed(11);
    let globe = Solid::new("Globe", mesh_of(&Shape::Ball { radius: 9.0 })).at(v(3.0, 4.0, 5.0));
    let globe = globe.rotated(Quat::from_rotation_x(0.7));
    for _ in 0..50 {
        let area = Aabb::around(globe.position + random_point(&mut rng, 9.0), Vec3::splat(3.0));
        let mut found = Vec::new();
        globe.for_each_triangle_in(&area, |face| found.push(face.into_iter().sum::<Vec3>()));
        assert!(found.len() < 200);
        globe.for_each_face(|face| {
            let is_found = found.iter().any(|sum| sum.distance(face.into_iter().sum()) < 1e-3);
            assert!(is_found || !face.iter().any(|&corner| area.contains(corner)));
        });
    }
}

#[test]
fn a_mesh_gives_flat_quadrilaterals_whole_and_loses_no_surface() {
    let fan = |corners: &[Vec3]| -> Vec3 {
        corners.windows(2).map(|pair| (pair[0] - corners[0]).cross(pair[1] - corners[0])).sum()
    };
    let size = v(2.0, 4.0, 6.0);
    let mut rng = Rng::with_seed(12);
    for (shape, quadrilaterals) in [(Shape::Block { size }, 6), (Shape::Wedge { size }, 3)] {
        let solid = Solid::new("Mesh", mesh_of(&shape)).rotated(random_rotation(&mut rng));
        let (mut whole, mut unmatched_area) = (0, 0.0);
        solid.for_each_face(|face| unmatched_area += fan(&face).length());
        solid.for_each_facet_in(&solid.bounds(), |facet| {
            whole += usize::from(matches!(facet, Facet::Quadrilateral(_)));
            unmatched_area -= fan(facet.corners()).length();
        });
        assert_eq!(whole, quadrilaterals, "{shape:?}");
        assert!(unmatched_area.abs() < 1e-3, "{shape:?}");
    }
}

#[test]
fn a_folded_pair_of_triangles_stays_two_facets() {
    let vertices = vec![Vec3::ZERO, v(0.0, 0.0, 4.0), v(4.0, 0.0, 4.0), v(4.0, 0.1, 0.0)];
    let solid = Solid::new("Fold", TriMesh::new(vertices, vec![[0, 1, 2], [2, 3, 0]]).unwrap().into());
    let mut corners = Vec::new();
    solid.for_each_facet_in(&solid.bounds(), |facet| corners.push(facet.corners().len()));
    assert_eq!(corners, [3, 3]);
}
