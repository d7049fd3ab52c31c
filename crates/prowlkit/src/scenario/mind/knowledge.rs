//! `[[interest]]`, `[[sound]]` and `[director]`: what all NPCs share.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::scenario::file::ScenarioFile;
use crate::scenario::mistake::{Located, Mistake};
use crate::scenario::places::Places;
use crate::scenario::values::{NotNegative, Place, Positive};
use crate::sim::Simulation;
use crate::sim::knowledge::{Director, Interest, InterestPoint, Rolloff, Sound, Soundscape};
use crate::world::Name;

/// A place worth a visit, for `roam`, `clues` and `hideout`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InterestSpec {
    /// Where it is.
    at: Located<Place>,
    /// What `roam` can choose it by.
    #[serde(default)]
    tags: Vec<Name>,
    /// How much it draws NPCs when nothing has happened there. Default: 1.
    strength: Option<NotNegative>,
}

/// A sound that goes on playing, for the `sounds` sense.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SoundSpec {
    /// What `HeardSound` and events call it.
    name: Name,
    /// Where it is.
    at: Located<Place>,
    /// Its loudness within `min_distance`. Default: 1.
    volume: Option<NotNegative>,
    /// Where it begins to fade. Default: 10 studs.
    min_distance: Option<Positive>,
    /// Where it stops fading. Default: 10,000 studs.
    max_distance: Option<Positive>,
    /// How it fades between the two. Default: inverse.
    #[serde(default)]
    rolloff: Rolloff,
    /// Whether it plays from the start. Default: true.
    playing: Option<bool>,
}

/// The pacing of the game, for the `director` sense and the `report` action.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct DirectorSpec {
    /// The tension at the start, up to 1. Default: 0.
    tension: Option<Located<NotNegative>>,
    /// How much tension drains in a second. Default: 0.05.
    fall: Option<NotNegative>,
    /// Default: 1.
    difficulty: Option<NotNegative>,
}

/// What all NPCs share, as each run starts with it.
pub struct Knowledge {
    interest: Interest,
    director: Director,
    soundscape: Soundscape,
}

impl Knowledge {
    /// Resolves the file's tables. The level's own sounds come before the file's.
    pub fn read(file: &ScenarioFile, places: &Places) -> Result<Self, Mistake> {
        let mut interest = Interest::default();
        for spec in &file.interest {
            let mut point = InterestPoint::new(spec.at.to_string(), places.resolve(&spec.at)?);
            point.tags.clone_from(&spec.tags);
            point.base = spec.strength.map_or(point.base, |strength| strength.0);
            interest.add(point);
        }
        let of_level = places.level.sounds.iter().map(|sound| {
            let usual = Sound::new(sound.name.clone(), sound.position);
            Ok(Sound {
                volume: sound.volume,
                max_distance: Some(sound.range),
                playing: sound.playing,
                ..usual
            })
        });
        let mut soundscape = Soundscape::default();
        *soundscape.sounds_mut() =
            of_level.chain(file.sounds.iter().map(|spec| spec.sound(places))).collect::<Result<_, _>>()?;
        Ok(Self { interest, director: file.director.director()?, soundscape })
    }

    /// The names of the sounds.
    pub fn sound_names(&self) -> impl Iterator<Item = &Name> {
        self.soundscape.sounds().iter().map(|sound| &sound.name)
    }

    /// Gives `sim` a copy of its own.
    pub fn install(&self, sim: &mut Simulation) {
        sim.insert_resource(self.interest.clone());
        sim.insert_resource(self.director.clone());
        sim.insert_resource(self.soundscape.clone());
    }
}

impl SoundSpec {
    fn sound(&self, places: &Places) -> Result<Sound, Mistake> {
        let usual = Sound::new(self.name.clone(), places.resolve(&self.at)?);
        Ok(Sound {
            volume: self.volume.map_or(usual.volume, |volume| volume.0),
            min_distance: self.min_distance.map(|distance| distance.0),
            max_distance: self.max_distance.map(|distance| distance.0),
            rolloff: self.rolloff,
            playing: self.playing.unwrap_or(usual.playing),
            ..usual
        })
    }
}

impl DirectorSpec {
    fn director(&self) -> Result<Director, Mistake> {
        if let Some(tension) = self.tension.as_ref().filter(|tension| tension.0 > 1.0) {
            return Err(Mistake::at(tension, "tension runs from 0 to 1"));
        }
        let usual = Director::default();
        Ok(Director {
            tension: self.tension.as_ref().map_or(usual.tension, |tension| tension.0),
            fall: self.fall.map_or(usual.fall, |fall| fall.0),
            difficulty: self.difficulty.map_or(usual.difficulty, |difficulty| difficulty.0),
            ..usual
        })
    }
}
