//! Reviews a whole level from its spawn points, and ranks what its designer would want to know.

mod district;
mod ranking;
mod report;
mod stranded;
mod targets;
mod tight;

use prowlkit_world::{Name, Vec3, World};

pub use report::{CheckReport, Finding, FindingKind, Omitted, TargetReport};

use crate::explain::{Divide, FloorId, Floors, Side, Survey, barred, diagnose, loose_end, off_floor};
use crate::{NavMesh, PathOptions, Reason};
use ranking::Candidate;

/// Ground to bake around each divide, in studs. There are many, so it is less than for one path.
const MARGIN: f32 = 32.0;

/// What to check.
#[derive(Clone, Debug, PartialEq)]
pub struct CheckOptions {
    /// Where agents start. Default: the spawn points or, with none, the floor with the most detail.
    pub starts: Vec<Vec3>,
    /// Names of parts, models, regions or `places` that must be reachable from a start.
    pub targets: Vec<Name>,
    /// Named points that are not in the world itself, for `targets` to refer to.
    pub places: Vec<(Name, Vec3)>,
    /// The costs and snapping to search with. What has an infinite cost is never entered.
    pub path: PathOptions,
    /// The most findings of each kind. The rest are only counted. Default 8.
    pub max_findings: usize,
}

impl Default for CheckOptions {
    fn default() -> Self {
        Self {
            starts: Vec::new(),
            targets: Vec::new(),
            places: Vec::new(),
            path: PathOptions::default(),
            max_findings: 8,
        }
    }
}

/// Why a level could not be checked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// The navmesh is empty.
    #[error("the level has no floor that this agent can stand on")]
    NoFloor,
    /// A start that was asked for is on no floor.
    #[error("{0}")]
    StartOffFloor(Reason),
    /// Nothing has a target's name.
    #[error("nothing in the level is named {name}{}", nearest.iter().map(|name| format!("; did you mean {name}?")).collect::<String>())]
    UnknownTarget {
        /// The name asked for.
        name: Name,
        /// The name in the level that is most like it.
        nearest: Option<Name>,
    },
}

/// Finds floors that cannot be reached, traps, passages that only just fit and links that join nothing.
///
/// `mesh` must be baked whole, and be up to date with `world`.
pub fn check(world: &World, mesh: &NavMesh, options: &CheckOptions) -> Result<CheckReport, CheckError> {
    let survey = Survey { world, agent: mesh.profile() };
    let floors = Floors::new(mesh, &options.path);
    let districts = district::all(&floors);
    let (mut starts, mut candidates) = find_starts(survey, &floors, options)?;
    if starts.is_empty() {
        starts.push(district::main(&districts).ok_or(CheckError::NoFloor)?.heart);
    }
    let reached = floors.reached_from(starts.iter().map(|start| start.floor));
    let mut review = Review { survey, floors, options, starts, reached };
    let targets = targets::review(&review)?;
    let starts = review.starts.iter().map(|start| start.position).collect();
    let reachable_area = review.floors.area(&review.reached);

    let loose = mesh.loose_links().iter().map(|link| loose_end(survey, mesh, link));
    candidates.extend(loose.map(|reason| Candidate::plain(FindingKind::LooseLink, reason)));
    candidates.extend(stranded::leave_lobby(&mut review, &districts));
    let (stranded, passed_over) = stranded::review(&review, &districts);
    candidates.extend(stranded);
    candidates.extend(tight::review(&review));
    let (findings, omitted) = ranking::rank(survey, candidates, passed_over, options.max_findings);
    let total_area = review.floors.network.node_weights().map(|floor| floor.area).sum();
    Ok(CheckReport { starts, reachable_area, total_area, targets, findings, omitted })
}

/// A point and the floor that it is on.
#[derive(Clone, Copy)]
struct Place {
    floor: FloorId,
    position: Vec3,
}

impl From<(FloorId, Vec3)> for Place {
    fn from((floor, position): (FloorId, Vec3)) -> Self {
        Self { floor, position }
    }
}

/// The starts, and a finding for each spawn point that cannot be one.
fn find_starts(
    survey: Survey,
    floors: &Floors,
    options: &CheckOptions,
) -> Result<(Vec<Place>, Vec<Candidate>), CheckError> {
    let snap = |point: Vec3, name| {
        floors.snap(point, &options.path).map(Place::from).ok_or_else(|| off_floor(survey, name, point))
    };
    if !options.starts.is_empty() {
        let starts: Result<_, _> = options.starts.iter().map(|&point| snap(point, "the start")).collect();
        return Ok((starts.map_err(CheckError::StartOffFloor)?, Vec::new()));
    }
    let (mut starts, mut strays) = (Vec::new(), Vec::new());
    for &spawn in survey.world.spawns() {
        match snap(spawn, "the spawn point") {
            Ok(start) => starts.push(start),
            Err(reason) => strays.push(Candidate::plain(FindingKind::Spawn, reason)),
        }
    }
    Ok((starts, strays))
}

/// What every part of a check works from.
struct Review<'a> {
    survey: Survey<'a>,
    floors: Floors<'a>,
    options: &'a CheckOptions,
    /// Never empty.
    starts: Vec<Place>,
    reached: Side,
}

impl Review<'_> {
    /// The starts, nearest first.
    fn starts_toward(&self, goal: Vec3) -> Vec<Vec3> {
        let mut starts: Vec<_> = self.starts.iter().map(|start| start.position).collect();
        starts.sort_by(|a, b| a.distance(goal).total_cmp(&b.distance(goal)));
        starts
    }

    /// For each trip, why it cannot be made. Its first member is all that its start reaches.
    fn explain(&self, trips: &[(&Side, Vec3, Place)]) -> Vec<Reason> {
        let floors = &self.floors;
        let ruled: Vec<_> = trips
            .iter()
            .map(|&(_, start, goal)| barred(floors.mesh, start, goal.position, &self.options.path))
            .collect();
        let open = || trips.iter().zip(&ruled).filter(|(_, reason)| reason.is_none()).map(|(trip, _)| trip);
        let far: Vec<_> = open().map(|(.., goal)| floors.leading_to([goal.floor])).collect();
        let divide = |(&(near, start, goal), far): (&(_, _, Place), _)| {
            Divide::new(floors, near, start, far, goal.position, MARGIN)
        };
        let mut found =
            diagnose(self.survey, floors, &open().zip(&far).map(divide).collect::<Vec<_>>()).into_iter();
        ruled.iter().filter_map(|reason| reason.clone().or_else(|| found.next())).collect()
    }

    /// The trip to `goal` from the nearest start.
    fn trip_to(&self, goal: Place) -> (&Side, Vec3, Place) {
        (&self.reached, self.starts_toward(goal.position)[0], goal)
    }

    /// The most findings of one kind that are worth explaining, as some will fold into others.
    fn shortlist(&self) -> usize {
        self.options.max_findings.saturating_mul(8)
    }
}
