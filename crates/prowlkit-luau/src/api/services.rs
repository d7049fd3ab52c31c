//! The DataModel, and the services that need only a few lines each.

use prowlkit_world::Name;

use super::Binding::{Checked, Computed, Event, Initially, Kept, Method};
use super::{Binding, IGNORED, Members, typed};
use crate::data::Datum;
use crate::fault::{Result, fail};
use crate::game::Game;
use crate::tree::Id;
use crate::vm::{Args, Outcome, done, reply};

const YES: Binding = Method(|_, _, _| reply(true));
const NO: Binding = Method(|_, _, _| reply(false));
const MINUTES_A_DAY: f64 = 24.0 * 60.0;

pub static API: &[Members] = &[
    ("UserSettings", &[("IsUserFeatureEnabled", NO)]),
    (
        "ServiceProvider",
        &[
            ("FindService", Method(|game, id, args| reply(game.child_of_class(id, &args.get::<Name>(0)?)))),
            ("GetService", Method(get_service)),
            ("Service", Method(get_service)),
        ],
    ),
    (
        "DataModel",
        &[
            ("BindToClose", IGNORED),
            ("IsLoaded", YES),
            ("RunService", Computed(|game, id| game.child_of_class(id, "RunService").into(), None)),
            ("Workspace", Computed(|game, _| game.tree.workspace.into(), None)),
            ("lighting", Computed(|game, id| game.child_of_class(id, "Lighting").into(), None)),
        ],
    ),
    (
        "Workspace",
        &[
            ("DistributedGameTime", Computed(|game, _| game.clock.now().into(), None)),
            ("FallenPartsDestroyHeight", Kept),
            ("FilteringEnabled", Initially(|| true.into())),
            ("GetRealPhysicsFPS", Method(|_, _, _| reply(60.0))),
            ("GetServerTimeNow", Method(|game, _, _| reply(game.clock.unix()))),
            ("PersistentLoaded", Event),
            ("Terrain", Kept),
        ],
    ),
    (
        "RunService",
        &[
            ("BindToRenderStep", IGNORED),
            ("FrameNumber", Computed(|game, _| (game.clock.frame as f64).into(), None)),
            ("Heartbeat", Event),
            ("IsClient", NO),
            ("IsEdit", NO),
            ("IsRunMode", NO),
            ("IsRunning", YES),
            ("IsServer", YES),
            ("IsStudio", NO),
            ("PostSimulation", Event),
            ("PreAnimation", Event),
            ("PreRender", Event),
            ("PreSimulation", Event),
            ("RenderStepped", Event),
            ("Stepped", Event),
            ("UnbindFromRenderStep", IGNORED),
        ],
    ),
    (
        "Debris",
        &[(
            "AddItem",
            Method(|game, _, args| {
                let lifetime = args.or(1, 10.0)?;
                args.get::<Option<Id>>(0)?
                    .into_iter()
                    .for_each(|item| game.after(lifetime, item, Game::destroy));
                done()
            }),
        )],
    ),
    (
        "Lighting",
        &[
            (
                "ClockTime",
                Computed(
                    |game, id| (minutes(&game.get::<Name>(id, "TimeOfDay")) / 60.0).into(),
                    Some(|game, id, hours| set_minutes(game, id, typed::<f64>(&hours) * 60.0)),
                ),
            ),
            (
                "GetMinutesAfterMidnight",
                Method(|game, id, _| reply(minutes(&game.get::<Name>(id, "TimeOfDay")))),
            ),
            (
                "SetMinutesAfterMidnight",
                Method(|game, id, args| set_minutes(game, id, args.get(0)?).and(done())),
            ),
            ("TimeOfDay", Checked(|game, id, time| set_minutes(game, id, minutes(&typed::<Name>(&time))))),
        ],
    ),
];

fn get_service(game: &mut Game, _: Id, args: Args) -> Outcome {
    let name: Name = args.get(0)?;
    if !game.class(&name).is_some_and(|class| class.is_service) {
        fail!("'{name}' is not a valid Service name");
    }
    reply(game.service(&name))
}

/// Reads `hours:minutes:seconds`.
fn minutes(time: &str) -> f64 {
    let fields = time.split(':').map(|field| field.trim().parse::<f64>().unwrap_or_default());
    fields.zip([60.0, 1.0, 1.0 / 60.0]).map(|(count, minutes)| count * minutes).sum()
}

fn set_minutes(game: &mut Game, lighting: Id, minutes: f64) -> Result<()> {
    let seconds = (minutes.rem_euclid(MINUTES_A_DAY) * 60.0).round() as u32;
    let time = format!("{:02}:{:02}:{:02}", seconds / 3600 % 24, seconds / 60 % 60, seconds % 60);
    if game.store(lighting, "TimeOfDay", Datum::from(time)) {
        game.changed(lighting, "ClockTime");
    }
    Ok(())
}
