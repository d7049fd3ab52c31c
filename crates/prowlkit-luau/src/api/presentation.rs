//! Animations, sounds and the like: they keep their state and fire their events, and show nothing.

use prowlkit_world::Name;

use super::Binding::{Alias, Checked, Computed, Event, Initially, Kept, Method};
use super::{Binding, IGNORED, Members, typed};
use crate::data::{Datum, enums};
use crate::game::Game;
use crate::schedule;
use crate::tree::Id;
use crate::vm::{Args, Outcome, done, reply};

/// How long every animation and sound lasts, in seconds, since the real ones are online.
const LENGTH: f64 = 1.0;

const PLAYS_ANIMATIONS: &[(&str, Binding)] = &[
    ("AnimationPlayed", Event),
    (
        "GetPlayingAnimationTracks",
        Method(|game, id, _| {
            let tracks = animator(game, id).into_iter().flat_map(|animator| playing_tracks(game, animator));
            reply(Datum::list(tracks))
        }),
    ),
    ("LoadAnimation", Method(load_animation)),
];

pub static API: &[Members] = &[
    ("Humanoid", PLAYS_ANIMATIONS),
    ("AnimationController", PLAYS_ANIMATIONS),
    ("Animator", PLAYS_ANIMATIONS),
    (
        "AnimationTrack",
        &[
            (
                "AdjustSpeed",
                Method(|game, id, args| {
                    game.store(id, "Speed", args.or(0, 1.0_f32)?);
                    play_on(game, id);
                    done()
                }),
            ),
            ("AdjustWeight", Method(|game, id, args| set_weight(game, id, args.or(0, 1.0)?))),
            ("DidLoop", Event),
            ("Ended", Event),
            (
                "GetMarkerReachedSignal",
                Method(|_, id, args| {
                    reply(schedule::Event::about("GetMarkerReachedSignal", &args.get::<Name>(0)?).of(id))
                }),
            ),
            ("IsPlaying", Kept),
            ("Length", Initially(|| LENGTH.into())),
            ("Looped", Kept),
            ("Play", Method(play_track)),
            ("Priority", Initially(|| enums::item("AnimationPriority", "Core").into())),
            ("Speed", Initially(|| 1.0.into())),
            (
                "Stop",
                Method(|game, id, _| {
                    stop_track(game, id);
                    done()
                }),
            ),
            ("Stopped", Event),
            ("TimePosition", TIME_POSITION),
        ],
    ),
    (
        "Sound",
        &[
            ("DidLoop", Event),
            ("Ended", Event),
            ("IsLoaded", Initially(|| true.into())),
            ("IsPaused", Computed(|game, id| (!game.get::<bool>(id, "Playing")).into(), None)),
            ("IsPlaying", Computed(|game, id| game.get::<bool>(id, "Playing").into(), None)),
            ("Pause", Method(|game, id, _| switch_sound(game, id, false, None, "Paused"))),
            ("Paused", Event),
            ("Pitch", Alias("PlaybackSpeed")),
            ("Play", Method(|game, id, _| switch_sound(game, id, true, Some(0.0), "Played"))),
            ("Played", Event),
            (
                "Playing",
                Checked(|game, id, playing| {
                    game.store(id, "Playing", playing);
                    play_on(game, id);
                    Ok(())
                }),
            ),
            ("Resume", Method(|game, id, _| switch_sound(game, id, true, None, "Resumed"))),
            ("Resumed", Event),
            ("Stop", Method(|game, id, _| switch_sound(game, id, false, Some(0.0), "Stopped"))),
            ("Stopped", Event),
            ("TimeLength", Initially(|| LENGTH.into())),
            ("TimePosition", TIME_POSITION),
        ],
    ),
    (
        "Chat",
        &[
            (
                "Chat",
                Method(|game, id, args| {
                    let said = [
                        args.get::<Id>(0)?.into(),
                        args.get::<Name>(1)?.into(),
                        args.item_or(2, "ChatColor", "Blue")?.into(),
                    ];
                    game.fire(id, "Chatted", &said);
                    done()
                }),
            ),
            ("Chatted", Event),
            ("FilterStringAsync", Method(|_, _, args| reply(args.get::<Name>(0)?))),
            ("FilterStringForBroadcast", Method(|_, _, args| reply(args.get::<Name>(0)?))),
        ],
    ),
    ("ContentProvider", &[("Preload", IGNORED), ("PreloadAsync", IGNORED)]),
    (
        "GuiObject",
        &[
            ("TweenPosition", Method(|game, id, args| jump_to(game, id, args, &["Position"]))),
            ("TweenSize", Method(|game, id, args| jump_to(game, id, args, &["Size"]))),
            ("TweenSizeAndPosition", Method(|game, id, args| jump_to(game, id, args, &["Size", "Position"]))),
        ],
    ),
    ("ParticleEmitter", &[("Clear", IGNORED), ("Emit", IGNORED)]),
    ("Trail", &[("Clear", IGNORED)]),
    ("TextChatService", &[("DisplayBubble", IGNORED)]),
];

const TIME_POSITION: Binding = Computed(
    |game, id| time_position(game, id).into(),
    Some(|game, id, position| {
        seek(game, id, typed(&position));
        play_on(game, id);
        Ok(())
    }),
);

// Tracks and sounds play alike. Beside its properties, each keeps when its position was last stored
// ("PlayingSince"), how fast it has played since ("PlayingRate"), and a count of changes ("Take").

fn time_position(game: &Game, id: Id) -> f64 {
    let played =
        (game.clock.now() - game.get::<f64>(id, "PlayingSince")) * game.get::<f64>(id, "PlayingRate");
    (game.get::<f64>(id, "TimePosition") + played).clamp(0.0, LENGTH)
}

fn seek(game: &mut Game, id: Id, position: f64) {
    let now = game.clock.now();
    game[id].put("TimePosition", position.into());
    game[id].put("PlayingSince", now.into());
}

/// Goes on from the present position at the present speed, in place of whatever end was planned.
fn play_on(game: &mut Game, id: Id) {
    let is_sound = game[id].is_a("Sound");
    let (switch, speed) = if is_sound { ("Playing", "PlaybackSpeed") } else { ("IsPlaying", "Speed") };
    let (position, take) = (time_position(game, id), game.get::<f64>(id, "Take") + 1.0);
    let rate = if game.get(id, switch) { game.get::<f64>(id, speed).abs() } else { 0.0 };
    seek(game, id, position);
    game[id].put("PlayingRate", rate.into());
    game[id].put("Take", take.into());
    if rate > 0.0 {
        game.after((LENGTH - position) / rate, id, move |game, id| {
            if game.get::<f64>(id, "Take") == take && !game[id].locked {
                reach_end(game, id, is_sound);
            }
        });
    }
}

fn reach_end(game: &mut Game, id: Id, is_sound: bool) {
    let sound = Vec::from_iter(is_sound.then(|| game.get::<Name>(id, "AudioContent").into()));
    if game.get(id, "Looped") {
        game.fire(id, "DidLoop", &sound);
    } else if is_sound {
        game.store(id, "Playing", false);
        game.fire(id, "Ended", &sound);
    } else {
        return stop_track(game, id);
    }
    seek(game, id, 0.0);
    play_on(game, id);
}

fn switch_sound(game: &mut Game, id: Id, plays: bool, position: Option<f64>, event: &'static str) -> Outcome {
    position.into_iter().for_each(|position| seek(game, id, position));
    game.store(id, "Playing", plays);
    play_on(game, id);
    game.fire(id, event, &[game.get::<Name>(id, "AudioContent").into()]);
    done()
}

/// An Animator itself, or the one in a Humanoid or AnimationController.
fn animator(game: &Game, id: Id) -> Option<Id> {
    Some(id).filter(|&id| game[id].is_a("Animator")).or_else(|| game.child_of_class(id, "Animator"))
}

fn playing_tracks(game: &Game, animator: Id) -> Vec<Id> {
    let Datum::List(tracks) = game[animator].stored("Tracks") else { return Vec::new() };
    let tracks = tracks.iter().filter_map(Datum::read::<Id>).filter(|&track| game.exists(track));
    tracks
        .filter(|&track| game.get(track, "IsPlaying") && game.link(track, "Animator") == Some(animator))
        .collect()
}

fn load_animation(game: &mut Game, id: Id, args: Args) -> Outcome {
    let animation =
        game.argument(args, 0, "Animation").or(Err("LoadAnimation requires an Animation object"))?;
    let animator = animator(game, id).unwrap_or_else(|| game.build("Animator", "Animator", id, &[]));
    let track = game.create("AnimationTrack");
    game[track].name = game[animation].name.clone();
    game[track].put("Animation", animation.into());
    game[track].put("Animator", animator.into());
    reply(track)
}

fn play_track(game: &mut Game, track: Id, args: Args) -> Outcome {
    let (weight, speed) = (args.or(1, 1.0)?, args.or(2, 1.0_f32)?);
    if let Some(animator) = game.link(track, "Animator") {
        let others = playing_tracks(game, animator).into_iter().filter(|&other| other != track);
        let tracks = Datum::list(others.chain([track]));
        game.meter.spend(tracks.weight() / size_of::<Datum>());
        game[animator].put("Tracks", tracks);
        for holder in [Some(animator), game[animator].parent].into_iter().flatten() {
            game.fire(holder, "AnimationPlayed", &[track.into()]);
        }
    }
    game.store(track, "Speed", speed);
    game.store(track, "IsPlaying", true);
    seek(game, track, 0.0);
    play_on(game, track);
    set_weight(game, track, weight)
}

fn stop_track(game: &mut Game, track: Id) {
    if game.store(track, "IsPlaying", false) {
        play_on(game, track);
        game.fire(track, "Stopped", &[]);
        game.after(0.0, track, |game, track| game.fire(track, "Ended", &[]));
    }
}

fn set_weight(game: &mut Game, track: Id, weight: f32) -> Outcome {
    game.store(track, "WeightTarget", weight);
    game.store(track, "WeightCurrent", weight);
    done()
}

/// The old GUI tweens end at once.
fn jump_to(game: &mut Game, id: Id, args: Args, properties: &[&str]) -> Outcome {
    properties.iter().enumerate().try_for_each(|(index, name)| game.assign(id, name, args.datum(index)))?;
    reply(true)
}
