//! A test of the four rules of [`Mover`], for users to run on their own.

use glam::Vec3;
use prowlkit_nav::{AgentProfile, NavMesh};
use prowlkit_world::{Solid, World};

use super::{MoveContext, Mover, Outcome, Report, Reports};
use crate::footing::Footing;
use crate::route::{Route, Step, flat_distance};

const TICKS_A_SECOND: u32 = 60;
const CANCELLED: Report = Report::Finished(Outcome::Cancelled);

/// A rule of [`Mover`] that [`check_mover`] saw broken.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("rule {rule}: {problem}")]
pub struct BrokenRule {
    /// The rule's number, from 1 to 4; 0 if the test could not be set up.
    pub rule: u8,
    /// What happened, and what should have.
    pub problem: String,
}

/// Walks movers made by `make` over an open floor, and returns the first rule that one breaks.
///
/// `make` is given the floor point to stand on.
///
/// ```
/// use prowlkit_sim::{Movement, check_mover};
///
/// let profile = prowlkit_nav::AgentProfile::studs();
/// assert_eq!(check_mover(&profile, |feet| Movement::Walk.mover(&profile, feet)), Ok(()));
/// ```
pub fn check_mover(profile: &AgentProfile, make: impl Fn(Vec3) -> Box<dyn Mover>) -> Result<(), BrokenRule> {
    let unfit = |error: &dyn std::error::Error| BrokenRule { rule: 0, problem: error.to_string() };
    let point = |x: f32, z: f32| Vec3::new(x, 3.0, z) * profile.radius;
    let mut world = World::new(profile.units);
    let floor = Solid::block("Floor", point(-20.0, -20.0).with_y(0.0), point(20.0, 20.0));
    world.add_solid(floor).map_err(|error| unfit(&error))?;
    let navmesh = NavMesh::bake(&world, profile).map_err(|error| unfit(&error))?;
    let (start, end) = (point(0.0, 0.0), point(8.0, 8.0));
    let route: Route = [point(4.0, 0.0), point(8.0, 0.0), end].into_iter().map(Step::walk).collect();
    let trial = || Trial { world: &world, navmesh: &navmesh, mover: make(start) };
    let steps_from = |first| (first..3).map(Report::StepReached).chain([Report::Finished(Outcome::Reached)]);

    let mut walk = trial();
    expect(2, "`follow` with no route before", walk.follow(&route), [])?;
    expect(2, "a route of three steps", walk.run(30), steps_from(0))?;
    expect(3, "`stop` after the route ended", walk.stop(), [])?;
    let feet = walk.mover.position() - Vec3::Y * walk.mover.clearance();
    if flat_distance(feet, end) > profile.radius || (feet.y - end.y).abs() > profile.step {
        let problem = format!("`position` less `clearance` is {feet} after reaching a step at {end}");
        return Err(BrokenRule { rule: 4, problem });
    }

    let mut replaced = trial();
    replaced.follow(&route);
    expect(1, "`follow` in place of a route", replaced.follow(&route.starting_at(1)), [CANCELLED])?;
    expect(2, "a route resumed at its second step", replaced.run(30), steps_from(1))?;

    let mut stopped = trial();
    stopped.follow(&route);
    expect(3, "`stop` on a route", stopped.stop(), [CANCELLED])?;
    expect(3, "a stopped mover", stopped.run(30), [])?;

    let mut empty = trial();
    expect(2, "`follow` with an empty route", empty.follow(&Route::default()), [])?;
    expect(2, "an empty route", empty.run(1), [Report::Finished(Outcome::Stuck)])
}

fn expect(
    rule: u8,
    case: &str,
    got: Reports,
    wanted: impl IntoIterator<Item = Report>,
) -> Result<(), BrokenRule> {
    let wanted: Vec<Report> = wanted.into_iter().collect();
    if got.0.as_slice() == wanted {
        return Ok(());
    }
    Err(BrokenRule { rule, problem: format!("{case} reported {:?}, and should report {wanted:?}", got.0) })
}

/// One mover on the test floor.
struct Trial<'a> {
    world: &'a World,
    navmesh: &'a NavMesh,
    mover: Box<dyn Mover>,
}

impl Trial<'_> {
    fn follow(&mut self, route: &Route) -> Reports {
        let mut reports = Reports::default();
        self.mover.follow(route.clone(), &mut reports);
        reports
    }

    fn stop(&mut self) -> Reports {
        let mut reports = Reports::default();
        self.mover.stop(&mut reports);
        reports
    }

    fn run(&mut self, seconds: u32) -> Reports {
        let (mut reports, profile) = (Reports::default(), self.navmesh.profile());
        let mut cx = MoveContext {
            world: self.world,
            navmesh: self.navmesh,
            profile,
            speed: profile.speed,
            arrive_distance: profile.radius,
            dt: 1.0 / TICKS_A_SECOND as f32,
            footing: &mut Footing::default(),
        };
        for _ in 0..seconds * TICKS_A_SECOND {
            let velocity = self.mover.steer(&cx);
            self.mover.advance(velocity, &mut cx, &mut reports);
        }
        reports
    }
}
