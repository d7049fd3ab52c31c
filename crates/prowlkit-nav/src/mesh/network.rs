//! The polygons of all tiles and the gates between them, in flat arrays that a search runs over.
//!
//! Tiles come and go without moving anything else, so a change costs only what it touches.

use glam::{Vec2, Vec3, Vec3Swizzles};
use prowlkit_world::Name;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::slots::Slots;
use crate::bake::{Relief, TileKey};
use crate::costs::JUMP;
use crate::flat::lift;
use crate::{Action, Costs};

/// What a jump costs unless the query says otherwise.
const JUMP_COST: f32 = 4.0;

/// Something with a cost: a kind of ground, or a kind of crossing.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Area {
    /// The material, or the crossing's label.
    pub name: Name,
    /// The label of the region that it is in.
    pub region: Option<Name>,
    pub is_crossing: bool,
}

impl Area {
    /// What a unit of distance costs there.
    pub fn price(&self, costs: &Costs) -> f32 {
        let usual = if self.is_crossing && self.name == JUMP { JUMP_COST } else { 1.0 };
        if costs.is_empty() {
            return usual;
        }
        let own = costs.get(&self.name).unwrap_or(usual);
        match self.region.as_ref().and_then(|region| costs.get(region)) {
            Some(region) if self.is_crossing => own.max(region),
            Some(region) => region,
            None => own,
        }
    }

    /// What a waypoint there is labelled.
    pub fn label(&self) -> &Name {
        self.region.as_ref().filter(|_| !self.is_crossing).unwrap_or(&self.name)
    }
}

/// Where a polygon is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub corners: SmallVec<[Vec3; 6]>,
    pub relief: Relief,
    /// Tells this polygon from an earlier one with its id. Never 0 for one in use.
    pub serial: u32,
}

impl Shape {
    #[inline]
    pub fn on_floor(&self, at: Vec2) -> Vec3 {
        lift(at, self.relief.height(at))
    }
}

/// All that a search reads of a polygon, in two cache lines.
#[derive(Clone, Debug, Default)]
#[repr(align(64))]
pub(crate) struct Hub {
    pub area: u32,
    pub patch: u32,
    pub exits: SmallVec<[Exit; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Exit {
    /// A portal's midpoint, or where a crossing sets off.
    pub point: Vec3,
    pub gate: u32,
    pub to: u32,
    pub action: Action,
    /// The polygon's edge that a portal lies on.
    pub edge: u8,
}

/// A portal, which is walked both ways, or a crossing, which leads from the first polygon to the second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Gate {
    /// A portal's right and left ends as seen from the first polygon, or a crossing's start and end.
    pub ends: [Vec3; 2],
    pub polygons: [u32; 2],
    pub action: Action,
    /// Whether a wall touches each end of a portal.
    pub walled: [bool; 2],
    /// A crossing's area.
    pub area: u32,
}

impl Gate {
    /// The indices of a portal's right and left ends, for one who walks through it into `polygon`.
    #[inline]
    pub fn sides_entering(&self, polygon: u32) -> (usize, usize) {
        let forwards = self.polygons[1] == polygon;
        (usize::from(!forwards), usize::from(forwards))
    }

    #[inline]
    pub fn length(&self) -> f32 {
        self.ends[0].distance(self.ends[1])
    }
}

/// A connected piece of floor within one tile. Connectivity is worked out between these.
#[derive(Clone, Debug, Default)]
pub(crate) struct Patch {
    /// Each polygon, with the area of it and those before it.
    pub polygons: Vec<(u32, f32)>,
    pub area: f32,
    pub tile: TileKey,
    pub joins: SmallVec<[Join; 4]>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Join {
    pub to: u32,
    pub on_foot: bool,
    gates: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Network {
    /// These three are filled and freed together, so a polygon has one id in all.
    pub shapes: Slots<Shape>,
    pub hubs: Slots<Hub>,
    /// The crossings that end in each polygon.
    pub arrivals: Slots<Vec<u32>>,
    pub gates: Slots<Gate>,
    pub patches: Slots<Patch>,
    pub areas: Vec<Area>,
    area_ids: FxHashMap<Area, u32>,
    /// Whether any floor has ever been in a labelled region.
    pub has_regions: bool,
    /// The gates added since the landmarks last looked.
    pub new_gates: Vec<u32>,
    /// What is given to the polygons and gates that are added now. It grows with each change.
    pub serial: u32,
    gate_serials: Vec<u32>,
}

impl Network {
    pub fn area_id(&mut self, area: Area) -> u32 {
        *self.area_ids.entry(area).or_insert_with_key(|area| {
            self.has_regions |= area.region.is_some();
            self.areas.push(area.clone());
            self.areas.len() as u32 - 1
        })
    }

    #[inline]
    pub fn area_of(&self, polygon: u32) -> &Area {
        &self.areas[self.hubs[polygon].area as usize]
    }

    /// Whether a polygon has been there, unchanged, since the network's serial was `then`.
    #[inline]
    pub fn has_kept_polygon(&self, polygon: u32, then: u32) -> bool {
        self.shapes.get(polygon).is_some_and(|shape| (1..=then).contains(&shape.serial))
    }

    #[inline]
    pub fn has_kept_gate(&self, gate: u32, then: u32) -> bool {
        self.gate_serials.get(gate as usize).is_some_and(|serial| (1..=then).contains(serial))
    }

    /// The exits of a polygon that are walked.
    #[inline]
    pub fn portals(&self, polygon: u32) -> impl Iterator<Item = &Exit> {
        self.hubs[polygon].exits.iter().filter(|exit| exit.action == Action::Walk)
    }

    /// Adds a portal, which lies on those edges of its polygons.
    pub fn add_portal(&mut self, gate: Gate, edges: [u8; 2]) {
        let (id, [from, to]) = (self.add_gate(gate), gate.polygons);
        let point = self.shapes[from].on_floor(gate.ends[0].midpoint(gate.ends[1]).xz());
        let exit = |to, edge| Exit { point, gate: id, to, action: Action::Walk, edge };
        self.hubs[from].exits.push(exit(to, edges[0]));
        self.hubs[to].exits.push(exit(from, edges[1]));
    }

    pub fn add_crossing(&mut self, gate: Gate) -> u32 {
        let (id, [from, to]) = (self.add_gate(gate), gate.polygons);
        self.hubs[from].exits.push(Exit { point: gate.ends[0], gate: id, to, action: gate.action, edge: 0 });
        self.arrivals[to].push(id);
        id
    }

    fn add_gate(&mut self, gate: Gate) -> u32 {
        let id = self.gates.insert(gate);
        self.count_join(&gate, 1);
        self.new_gates.push(id);
        self.gate_serials.resize(self.gates.extent(), 0);
        self.gate_serials[id as usize] = self.serial;
        id
    }

    pub fn remove_gate(&mut self, id: u32) {
        let gate = self.gates.remove(id);
        self.gate_serials[id as usize] = 0;
        for polygon in gate.polygons {
            self.hubs[polygon].exits.retain(|exit| exit.gate != id);
            self.arrivals[polygon].retain(|&arrival| arrival != id);
        }
        self.count_join(&gate, -1);
    }

    /// Removes a polygon, with all its gates.
    pub fn remove_polygon(&mut self, id: u32) {
        while let Some(exit) = self.hubs[id].exits.last() {
            self.remove_gate(exit.gate);
        }
        while let Some(&arrival) = self.arrivals[id].last() {
            self.remove_gate(arrival);
        }
        self.hubs.remove(id);
        self.arrivals.remove(id);
        self.shapes.remove(id);
    }

    fn count_join(&mut self, gate: &Gate, change: i32) {
        let [first, second] = gate.polygons.map(|polygon| self.hubs[polygon].patch);
        let on_foot = gate.action == Action::Walk;
        if first == second {
            return;
        }
        for (from, to) in [(first, second), (second, first)].into_iter().take(1 + usize::from(on_foot)) {
            let joins = &mut self.patches[from].joins;
            match joins.iter_mut().find(|join| (join.to, join.on_foot) == (to, on_foot)) {
                Some(join) => join.gates = join.gates.saturating_add_signed(change),
                None => joins.push(Join { to, on_foot, gates: 1 }),
            }
            joins.retain(|join| join.gates > 0);
        }
    }
}
