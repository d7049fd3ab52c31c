//! PathfindingService, Path, and the instances that steer paths.

use glam::Vec3;
use prowlkit_nav::{Action, AgentProfile, PathOptions, Waypoint};

use super::Binding::{Event, Extension, Initially, Kept, Method, Watched, Yielding};
use super::{Binding, Members};
use crate::data::{Datum, Record, enums};
use crate::datatypes::plain::PATH_WAYPOINT;
use crate::fault::{Fault, Result, fail};
use crate::game::Game;
use crate::navigation::Request;
use crate::schedule::Task;
use crate::tree::Id;
use crate::vm::{Args, Outcome, Reply, reply};

/// The longest drop that Roblox plans, in studs.
const LONGEST_DROP: f32 = 100.0;

/// The most that the deprecated methods take for `maxDistance`.
const OLD_RANGE: f32 = 512.0;

const STEERS_LINK: Binding = Watched(Game::refresh_link);
const STEERS_MODIFIER: Binding = Watched(|game, id| game.modifier_moved(id, None));

pub static API: &[Members] = &[
    (
        "PathfindingService",
        &[
            ("ComputeRawPathAsync", Yielding(find_old_path)),
            ("ComputeSmoothPathAsync", Yielding(find_old_path)),
            ("CreatePath", Method(|game, _, args| reply(create_path(game, &args.datum(0))?))),
            ("FindPathAsync", Yielding(find_path)),
        ],
    ),
    (
        "Path",
        &[
            ("Blocked", Event),
            ("CalculationSecondsTimeout", Extension),
            ("CheckOcclusionAsync", Yielding(check_occlusion)),
            ("ComputeAsync", Yielding(|game, id, args| compute(game, id, args, false))),
            (
                "GetPointCoordinates",
                Method(|game, id, _| reply(Datum::list(game.waypoints(id).iter().map(|it| it.position)))),
            ),
            (
                "GetWaypoints",
                Method(|game, id, _| {
                    reply(Datum::list(
                        game.waypoints(id).iter().map(|it| waypoint(it, game.options.extensions)),
                    ))
                }),
            ),
            ("Status", Initially(|| enums::item("PathStatus", "NoPath").into())),
            ("Status", Kept),
            ("Unblocked", Event),
        ],
    ),
    (
        "PathfindingLink",
        &[
            ("Attachment0", STEERS_LINK),
            ("Attachment1", STEERS_LINK),
            ("IsBidirectional", STEERS_LINK),
            ("Label", STEERS_LINK),
        ],
    ),
    ("PathfindingModifier", &[("Label", STEERS_MODIFIER), ("PassThrough", STEERS_MODIFIER)]),
];

fn create_path(game: &mut Game, parameters: &Datum) -> Result<Id> {
    let mut profile = AgentProfile { drop: LONGEST_DROP, ..AgentProfile::studs() };
    let mut options = PathOptions::roblox();
    if game.options.extensions {
        options = PathOptions { partial: true, max_nodes: None, max_distance: None, ..options };
    }
    let entries = match parameters {
        Datum::Nil => Vec::new(),
        table => table.entries().ok_or("Unable to cast to Dictionary")?,
    };
    for (key, value) in entries {
        let number = || {
            value
                .read::<f32>()
                .ok_or_else(|| Fault(format!("{key} must be a number, got {}", value.type_name())))
        };
        match key.as_str() {
            "AgentRadius" => profile.radius = number()?.max(0.0),
            "AgentHeight" => profile.height = number()?.max(0.1),
            "AgentCanJump" => profile.can_jump = value.read().unwrap_or_default(),
            "AgentCanClimb" => profile.can_climb = value.read().unwrap_or_default(),
            // Zero, like infinity, leaves corners only.
            "WaypointSpacing" => {
                options.spacing = Some(Some(number()?).filter(|&it| it > 0.0).unwrap_or(f32::INFINITY))
            }
            "Costs" => {
                for (label, cost) in value.entries().unwrap_or_default() {
                    let cost = cost.read::<f32>().unwrap_or(1.0).max(0.0);
                    options.costs.set(label, cost).map_err(|error| Fault(error.to_string()))?;
                }
            }
            "PathSettings" => {
                let settings = value.entries().unwrap_or_default();
                options.partial |= settings.contains(&("SupportPartialPath".into(), true.into()));
            }
            _ => {}
        }
    }
    profile.validate().map_err(|error| Fault(format!("CreatePath: {error}")))?;
    let path = game.create("Path");
    game.navigation.add_route(path, profile, options);
    Ok(path)
}

fn compute(game: &mut Game, path: Id, args: Args, returns_path: bool) -> Outcome {
    let (from, to): (Vec3, Vec3) = (args.get(0)?, args.get(1)?);
    if game.navigation.longest(path).is_some_and(|longest| from.distance(to) > longest) {
        fail!("PathfindingService: path request is too long.");
    }
    let resume = Task::new(game.waiter(args.lua), returns_path.then_some(path.into()));
    game.navigation.request(Request { path, from, to, resume });
    Ok(Reply::Later)
}

fn find_path(game: &mut Game, _: Id, args: Args) -> Outcome {
    let path = create_path(game, &Datum::Nil)?;
    compute(game, path, args, true)
}

fn find_old_path(game: &mut Game, service: Id, args: Args) -> Outcome {
    if args.get::<f32>(2)? > OLD_RANGE {
        fail!("MaxDistance is too large; the most is {OLD_RANGE}");
    }
    find_path(game, service, args)
}

fn check_occlusion(game: &mut Game, path: Id, args: Args) -> Outcome {
    let (start, waiter) = (args.get::<f64>(0)? as usize, game.waiter(args.lua));
    if !(1..=game.waypoints(path).len()).contains(&start) {
        fail!("CheckOcclusionAsync: start is out of range");
    }
    game.after(0.0, path, move |game, path| {
        let blocked = game.first_blocked(path, start - 1).map_or(-1.0, |index| index as f64 + 1.0);
        game.scheduler.spawn(Task::new(waiter, [blocked.into()]));
    });
    Ok(Reply::Later)
}

fn waypoint(waypoint: &Waypoint, extensions: bool) -> Record {
    let action = match waypoint.action {
        Action::Walk => enums::item("PathWaypointAction", "Walk"),
        Action::Jump | Action::Drop => enums::item("PathWaypointAction", "Jump"),
        Action::Climb if extensions => &enums::CLIMB,
        Action::Climb | Action::Custom => enums::item("PathWaypointAction", "Custom"),
    };
    Record::new(&PATH_WAYPOINT, [waypoint.position.into(), action.into(), waypoint.label.clone().into()])
}
