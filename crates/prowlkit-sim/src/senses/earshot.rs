//! Finds the noises that carry to an agent, without going through all that were made.

use crate::grid::Grid;
use crate::{Context, Noise, Scene};

/// Up to this many noises are quicker gone through than sorted.
const FEW: usize = 32;

/// The side of a grid cell, in studs.
const CELL: f32 = 48.0;

/// A scene's recent noises, sorted by place. The first listener after a change builds it.
pub(crate) struct NoiseIndex {
    /// Those no louder than 2, which is nearly all.
    ordinary: Grid,
    loudest_ordinary: f32,
    /// The rest, so that one explosion does not make every listener search the whole level.
    loud: Vec<u32>,
}

impl NoiseIndex {
    const LOUD: f32 = 2.0;

    fn of(scene: &Scene) -> Self {
        let mut index = Self { ordinary: Grid::default(), loudest_ordinary: 0.0, loud: Vec::new() };
        let ordinary = (0..).zip(&scene.noises).filter_map(|(number, (_, noise))| {
            if noise.loudness > Self::LOUD {
                index.loud.push(number);
                return None;
            }
            index.loudest_ordinary = index.loudest_ordinary.max(noise.loudness);
            Some((number, noise.position))
        });
        index.ordinary.rebuild(CELL * scene.world.units().stud(), scene.noises.len(), ordinary);
        index
    }
}

/// Visits the noises made since the agent last thought, leaving out most of those that are further away
/// than `range` times their loudness.
pub(super) fn for_each_noise_near<'a>(context: &Context<'a>, range: f32, mut visit: impl FnMut(&'a Noise)) {
    let scene = context.scene;
    let unheard = scene.noise_count().saturating_sub(context.agent.record.heard) as usize;
    if unheard <= FEW {
        return context.noises().for_each(visit);
    }
    let (index, first) =
        (scene.noise_index.get_or_init(|| NoiseIndex::of(scene)), scene.noises.len().saturating_sub(unheard));
    let mut visit = |number: u32| {
        if let Some((_, noise)) = scene.noises.get(number as usize).filter(|_| number as usize >= first) {
            visit(noise);
        }
    };
    index
        .ordinary
        .for_each_near(context.position(), range * index.loudest_ordinary, |number, _| visit(number));
    index.loud.iter().copied().for_each(visit);
}
