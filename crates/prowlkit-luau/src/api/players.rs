//! Players, Player and Team.

use glam::Vec3;

use super::Binding::{Computed, Event, Initially, Kept, Method, Watched, Yielding};
use super::{IGNORED, Members};
use crate::data::Datum;
use crate::fault::fail;
use crate::game::Game;
use crate::schedule::Task;
use crate::tree::Id;
use crate::vm::{Args, Outcome, Reply, done, reply};

/// Players here are in no groups, and have no friends.
const NO: super::Binding = Method(|_, _, _| reply(false));

pub static API: &[Members] = &[
    (
        "Players",
        &[
            ("CharacterAutoLoads", Kept),
            ("CreateHumanoidModelFromDescription", Method(create_rig)),
            ("CreateHumanoidModelFromDescriptionAsync", Method(create_rig)),
            (
                "GetPlayerByUserId",
                Method(|game, _, args| {
                    let wanted: f64 = args.get(0)?;
                    reply(game.players().find(|&player| game.get::<f64>(player, "UserId") == wanted))
                }),
            ),
            ("GetPlayerFromCharacter", Method(player_from_character)),
            ("GetPlayers", Method(|game, _, _| reply(Datum::list(game.players())))),
            ("NumPlayers", Computed(|game, _| game.players().count().into(), None)),
            ("PlayerAdded", Event),
            ("PlayerFromCharacter", Method(player_from_character)),
            ("PlayerRemoving", Event),
            ("Players", Method(|game, _, _| reply(Datum::list(game.players())))),
            ("RespawnTime", Kept),
        ],
    ),
    (
        "Player",
        &[
            ("Character", Kept),
            ("CharacterAdded", Event),
            ("CharacterAppearanceLoaded", Event),
            ("CharacterRemoving", Event),
            ("Chatted", Event),
            ("ClearCharacterAppearance", IGNORED),
            (
                "DistanceFromCharacter",
                Method(|game, id, args| {
                    let head = game
                        .link(id, "Character")
                        .and_then(|model| game.limb(game.humanoid_of(model)?, "Head"));
                    let point: Vec3 = args.get(0)?;
                    reply(head.map_or(0.0, |head| game.position(head).distance(point)))
                }),
            ),
            ("GetJoinData", Method(|_, _, _| reply(Datum::Map(Vec::new())))),
            ("GetMouse", Method(|_, _, _| reply(Datum::Nil))),
            ("GetNetworkPing", Method(|_, _, _| reply(0.0))),
            ("GetRankInGroup", Method(|_, _, _| reply(0.0))),
            ("GetRoleInGroup", Method(|_, _, _| reply("Guest"))),
            ("HasAppearanceLoaded", Method(|game, id, _| reply(game.link(id, "Character").is_some()))),
            ("IsFriendsWith", NO),
            ("IsInGroup", NO),
            ("Kick", Method(|game, id, _| game.set_parent(id, None).and(done()))),
            ("LoadCharacter", Yielding(load_character)),
            ("LoadCharacterAsync", Yielding(load_character)),
            ("Neutral", Initially(|| true.into())),
            ("RequestStreamAroundAsync", IGNORED),
            ("RespawnLocation", Kept),
            (
                "Team",
                Watched(|game, id| {
                    let team = game.link(id, "Team");
                    game.store(id, "Neutral", team.is_none());
                    if let Some(team) = team.filter(|&team| game[team].is_a("Team")) {
                        game.store(id, "TeamColor", game[team].stored("TeamColor").clone());
                        game.fire(team, "PlayerAdded", &[id.into()]);
                    }
                }),
            ),
            ("WaitForDataReady", Method(|_, _, _| reply(true))),
        ],
    ),
    (
        "Teams",
        &[(
            "GetTeams",
            Method(|game, id, _| reply(Datum::list(game.children(id).filter(|&it| game[it].is_a("Team"))))),
        )],
    ),
    (
        "Team",
        &[
            (
                "GetPlayers",
                Method(|game, id, _| {
                    reply(Datum::list(game.players().filter(|&it| game.link(it, "Team") == Some(id))))
                }),
            ),
            ("PlayerAdded", Event),
        ],
    ),
];

fn player_from_character(game: &mut Game, _: Id, args: Args) -> Outcome {
    reply(args.get::<Option<Id>>(0)?.and_then(|character| game.player_of(character)))
}

fn create_rig(game: &mut Game, _: Id, args: Args) -> Outcome {
    reply(game.create_rig("Player", args.item(1, "HumanoidRigType")?.name == "R15").0)
}

fn load_character(game: &mut Game, player: Id, args: Args) -> Outcome {
    if !game[player].in_game {
        fail!("LoadCharacter can only be called when Player is in the world");
    }
    let waiter = game.waiter(args.lua);
    // A frame later, so that a CharacterAdded handler which loads a character cannot hang the frame.
    game.after(0.0, player, |game, player| {
        game.load_character(player, None, |game, _| game.scheduler.spawn(Task::new(waiter, [])));
    });
    Ok(Reply::Later)
}
