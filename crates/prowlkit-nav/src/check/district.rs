//! Districts: the sets of floors that all lead to each other, which are what a check reports on.

use super::Place;
use super::ranking::Subject;
use crate::Polygon;
use crate::explain::{Floors, Side, Survey};

/// A ceiling this many agents high or lower makes a floor a room.
const ROOM_HEIGHT: f32 = 6.0;

pub(super) struct District {
    pub floors: Side,
    /// A point well within it.
    pub heart: Place,
    pub area: f32,
    pub polygons: usize,
}

/// The districts that are allowed and are more than a speck, the largest first.
pub(super) fn all(floors: &Floors) -> Vec<District> {
    let district = |side: Side| {
        let (area, polygons) = (floors.area(&side), floors.polygons(&side).count());
        Some(District { heart: floors.heart(&side)?.into(), area, polygons, floors: side })
    };
    let speck = floors.mesh.profile().radius.powi(2);
    let mut districts: Vec<_> = floors.districts().filter_map(district).collect();
    districts.retain(|district| district.area >= speck && !floors.network[district.heart.floor].is_forbidden);
    districts.sort_by(|a, b| b.area.total_cmp(&a.area));
    districts
}

/// The district where the game is likeliest played: the one with the most polygons. The largest is
/// often a roof or the lid of a skybox.
pub(super) fn main(districts: &[District]) -> Option<&District> {
    districts.iter().rev().max_by_key(|district| district.polygons)
}

/// The least floor that an agent could be meant to walk about on.
pub(super) fn smallest_room(survey: Survey) -> f32 {
    8.0 * survey.agent.radius.powi(2)
}

impl District {
    /// How much of it has a ceiling.
    pub fn indoor_area(&self, survey: Survey, floors: &Floors) -> f32 {
        let is_covered = |polygon: &&Polygon| {
            survey.ceiling(polygon.centre(), ROOM_HEIGHT * survey.agent.height).is_some()
        };
        floors.polygons(&self.floors).filter(is_covered).map(Polygon::area).sum()
    }

    pub fn subject(&self, survey: Survey, remark: String) -> Option<Subject> {
        let (part, position) = survey.footing(self.heart.position);
        Some(Subject { part, position, remark })
    }
}
