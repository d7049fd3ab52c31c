//! The hulls that all primitives share, each one unit across.

use std::f64::consts::TAU;
use std::sync::LazyLock;

use glam::{Vec2, Vec3};

use super::Hull;

pub(super) static BLOCK: LazyLock<Hull> = LazyLock::new(|| on_square(&SQUARE));
pub(super) static WEDGE: LazyLock<Hull> = LazyLock::new(|| on_square(&[[-0.5, 0.5], [0.5, 0.5]]));
pub(super) static CORNER_WEDGE: LazyLock<Hull> = LazyLock::new(|| on_square(&[[0.5, -0.5]]));

const SQUARE: [[f32; 2]; 4] = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

pub(super) fn cylinder(radius: f32) -> &'static Hull {
    static HULLS: [LazyLock<Hull>; 3] =
        [LazyLock::new(|| prism(16)), LazyLock::new(|| prism(32)), LazyLock::new(|| prism(64))];
    &HULLS[usize::from(radius > 5.0) + usize::from(radius > 20.0)]
}

pub(super) fn ball(radius: f32) -> &'static Hull {
    static HULLS: [LazyLock<Hull>; 2] = [LazyLock::new(|| globe(12)), LazyLock::new(|| globe(24))];
    &HULLS[usize::from(radius > 3.0)]
}

/// The square base, with the given x and z on top.
fn on_square(top: &[[f32; 2]]) -> Hull {
    let base = SQUARE.iter().map(|&[x, z]| Vec3::new(x, -0.5, z));
    hull_of(base.chain(top.iter().map(|&[x, z]| Vec3::new(x, 0.5, z))))
}

fn prism(sides: u32) -> Hull {
    hull_of(polygon(sides).flat_map(|corner| [-0.5, 0.5].map(|x| Vec3::new(x, corner.x, corner.y))))
}

fn globe(sides: u32) -> Hull {
    let rings = polygon(sides).filter(|profile| profile.x > 0.0);
    hull_of(rings.flat_map(|ring| {
        polygon(sides).map(move |around| Vec3::new(around.x * ring.x * 2.0, ring.y, around.y * ring.x * 2.0))
    }))
}

/// The corners of the polygon whose sides touch a circle one unit across.
fn polygon(sides: u32) -> impl Iterator<Item = Vec2> {
    // Rounding from f64 hides the last-bit differences between platforms' sines.
    let step = TAU / f64::from(sides);
    let radius = 0.5 / (step / 2.0).cos();
    (0..sides).map(move |corner| {
        let (sin, cos) = (step * (f64::from(corner) + 0.5)).sin_cos();
        Vec2::new((radius * cos) as f32, (radius * sin) as f32)
    })
}

fn hull_of(points: impl Iterator<Item = Vec3>) -> Hull {
    Hull::new(&points.collect::<Vec<_>>()).expect("every primitive encloses space")
}
