//! All that a running place consists of. Nothing here calls into Luau: what scripts must run is
//! queued, and the VM runs it once the game is no longer borrowed.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use prowlkit_world::{Units, World};

use crate::api::tween::Tweens;
use crate::characters::Characters;
use crate::host::HostOptions;
use crate::library::profile::Profile;
use crate::library::prowl::Harness;
use crate::navigation::Navigation;
use crate::output::Log;
use crate::scene::Scene;
use crate::schedule::{Clock, Scheduler, Scripts};
use crate::tree::{Id, Instance, Tree};
use crate::vm::{Cache, Meter};

pub struct Game {
    pub options: HostOptions,
    /// The caller's world during a frame, and an empty one between frames.
    pub world: World,
    pub tree: Tree,
    pub scene: Scene,
    pub characters: Characters,
    pub navigation: Navigation,
    pub tweens: Tweens,
    pub clock: Clock,
    pub rng: fastrand::Rng,
    pub scheduler: Scheduler,
    pub scripts: Scripts,
    pub meter: Rc<Meter>,
    pub cache: Cache,
    pub log: Log,
    pub profile: Profile,
    pub harness: Harness,
}

impl Game {
    pub fn new(options: &HostOptions, cache: Cache) -> Self {
        Self {
            options: options.clone(),
            world: World::new(Units::Studs),
            tree: Tree::default(),
            scene: Scene::default(),
            characters: Characters::default(),
            navigation: Navigation::default(),
            tweens: Tweens::default(),
            clock: Clock::default(),
            rng: fastrand::Rng::with_seed(options.seed),
            scheduler: Scheduler::default(),
            scripts: Scripts::default(),
            meter: Rc::default(),
            cache,
            log: Log::default(),
            profile: Profile::default(),
            harness: Harness::default(),
        }
    }
}

impl Index<Id> for Game {
    type Output = Instance;

    fn index(&self, id: Id) -> &Instance {
        &self.tree.instances[id]
    }
}

impl IndexMut<Id> for Game {
    fn index_mut(&mut self, id: Id) -> &mut Instance {
        &mut self.tree.instances[id]
    }
}
