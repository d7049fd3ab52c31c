//! RaycastParams and OverlapParams.

use std::cell::RefCell;
use std::rc::Rc;

use prowlkit_world::Name;

use super::Kind;
use crate::data::{Datum, FromDatum, Shared, enums};
use crate::fault::{Fault, Result, fail};
use crate::game::Game;
use crate::tree::Id;
use crate::vm::{Args, Outcome, done, reply};

/// What a query may find.
#[derive(Clone)]
pub struct Params {
    pub kind: &'static Kind,
    /// FilterDescendantsInstances.
    pub listed: Vec<Id>,
    /// Whether FilterType is Include.
    pub only_listed: bool,
    pub excluded: Option<Vec<Id>>,
    pub included: Option<Vec<Id>>,
    pub collision_group: Name,
    pub respect_can_collide: bool,
    pub ignore_water: bool,
    /// Zero is no limit.
    pub max_parts: usize,
    pub tolerance: f32,
    brute_force: bool,
}

pub static RAYCAST_PARAMS: Kind = Kind {
    name: "RaycastParams",
    get,
    methods: &[("AddToFilter", add_to_filter)],
    constructors: &[("new", |_, _| new(&RAYCAST_PARAMS))],
    ..Kind::EMPTY
};

pub static OVERLAP_PARAMS: Kind = Kind {
    name: "OverlapParams",
    get,
    methods: &[("AddToFilter", add_to_filter)],
    constructors: &[("new", |_, _| new(&OVERLAP_PARAMS))],
    ..Kind::EMPTY
};

impl Params {
    pub fn new(kind: &'static Kind) -> Self {
        Self {
            kind,
            listed: Vec::new(),
            only_listed: false,
            excluded: None,
            included: None,
            collision_group: Name::new_static("Default"),
            respect_can_collide: false,
            ignore_water: false,
            max_parts: 0,
            tolerance: 0.0,
            brute_force: false,
        }
    }

    /// The argument at `index`, which must be of `kind`; the defaults if it is absent.
    pub fn argument(args: Args, index: usize, kind: &'static Kind) -> Result<Rc<RefCell<Self>>> {
        match args.datum(index) {
            Datum::Nil => Ok(Rc::new(RefCell::new(Self::new(kind)))),
            Datum::Params(params) if params.0.borrow().kind.name == kind.name => Ok(params.0),
            _ => Err(args.mismatch(index, kind.name)),
        }
    }

    fn is_for_rays(&self) -> bool {
        std::ptr::eq(self.kind, &RAYCAST_PARAMS)
    }

    pub fn set(&mut self, key: &str, value: &Datum) -> Result<()> {
        fn read<T: FromDatum>(key: &str, value: &Datum) -> Result<T> {
            value
                .read()
                .ok_or_else(|| Fault(format!("{key} takes {}, got {}", T::EXPECTED, value.type_name())))
        }
        match key {
            "FilterDescendantsInstances" => self.listed = read(key, value)?,
            "FilterType" => match enums::find("RaycastFilterType").and_then(|types| types.coerce(value)) {
                Some(item) => self.only_listed = item.name == "Include",
                None => fail!("FilterType takes an Enum.RaycastFilterType, got {}", value.type_name()),
            },
            "ExcludeInstances" => self.excluded = read(key, value)?,
            "IncludeInstances" => self.included = read(key, value)?,
            "CollisionGroup" => self.collision_group = read(key, value)?,
            "RespectCanCollide" => self.respect_can_collide = read(key, value)?,
            "BruteForceAllSlow" => self.brute_force = read(key, value)?,
            "IgnoreWater" if self.is_for_rays() => self.ignore_water = read(key, value)?,
            "MaxParts" if !self.is_for_rays() => self.max_parts = read::<f64>(key, value)? as usize,
            "Tolerance" if !self.is_for_rays() => self.tolerance = read::<f32>(key, value)?.clamp(0.0, 0.05),
            _ => fail!("{key} is not a valid member of {}", self.kind.name),
        }
        Ok(())
    }
}

fn new(kind: &'static Kind) -> Outcome {
    reply(Datum::Params(Shared(Rc::new(RefCell::new(Params::new(kind))))))
}

fn get(value: &Datum, key: &str) -> Option<Datum> {
    let Datum::Params(params) = value else { return None };
    let params = params.0.borrow();
    Some(match key {
        "FilterDescendantsInstances" => Datum::list(params.listed.clone()),
        "FilterType" => {
            enums::item("RaycastFilterType", if params.only_listed { "Include" } else { "Exclude" }).into()
        }
        "ExcludeInstances" => params.excluded.clone().map(Datum::list).into(),
        "IncludeInstances" => params.included.clone().map(Datum::list).into(),
        "CollisionGroup" => params.collision_group.clone().into(),
        "RespectCanCollide" => params.respect_can_collide.into(),
        "BruteForceAllSlow" => params.brute_force.into(),
        "IgnoreWater" if params.is_for_rays() => params.ignore_water.into(),
        "MaxParts" if !params.is_for_rays() => params.max_parts.into(),
        "Tolerance" if !params.is_for_rays() => params.tolerance.into(),
        _ => return None,
    })
}

fn add_to_filter(game: &mut Game, args: Args) -> Outcome {
    let Datum::Params(params) = args.datum(0) else { return Err(args.mismatch(0, "RaycastParams")) };
    let added: Vec<Id> = args.get(1)?;
    game.hold(size_of_val(added.as_slice()));
    params.0.borrow_mut().listed.extend(added);
    done()
}
