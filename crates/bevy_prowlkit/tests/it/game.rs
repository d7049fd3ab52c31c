//! A headless app with a floor, which advances one fixed step a frame.

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_prowlkit::prelude::*;
use bevy_prowlkit::prowlkit::sim::KindBuilder;
use bevy_prowlkit::prowlkit::world::Vec3;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

pub const START: Vec3 = Vec3::new(-8.0, 0.0, 0.0);
pub const GOAL: Vec3 = Vec3::new(8.0, 0.0, 0.0);

pub struct Game {
    pub app: App,
    pub messages: Vec<NpcMessage>,
}

pub fn walker() -> KindBuilder {
    AgentKind::builder("Walker", Units::Metres)
}

/// A wall across the whole floor, between the start and the goal.
pub fn barrier() -> impl Bundle {
    (NavSolid::cuboid(Vec3::new(1.0, 8.0, 24.0)), Transform::from_xyz(0.0, 4.0, 0.0))
}

impl Game {
    pub fn new() -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin, ProwlkitPlugin));
        app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
        let mut game = Self { app, messages: Vec::new() };
        game.spawn((NavSolid::cuboid(Vec3::new(24.0, 1.0, 20.0)), Transform::from_xyz(0.0, -0.5, 0.0)));
        game
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    /// Spawns an agent at the start, bound for the goal.
    pub fn send(&mut self, kind: KindBuilder) -> Entity {
        self.spawn((
            NavAgent::new(&kind.build().unwrap()),
            Transform::from_translation(START),
            Destination::Point(GOAL),
        ))
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn run(&mut self, seconds: f32) {
        for _ in 0..(seconds * 64.0) as u32 {
            self.app.update();
            self.messages.extend(self.app.world_mut().resource_mut::<Messages<NpcMessage>>().drain());
        }
    }

    /// The places that an entity passes through.
    pub fn trail(&mut self, entity: Entity, seconds: u32) -> Vec<Vec3> {
        let step = |_| {
            self.run(1.0 / 16.0);
            self.position(entity)
        };
        (0..seconds * 16).map(step).collect()
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn position(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn prowlkit(&mut self) -> Mut<'_, Prowlkit> {
        self.app.world_mut().resource_mut()
    }

    #[track_caller]
    pub fn assert_arrived(&self, entity: Entity) {
        assert_eq!(self.get::<NavState>(entity).status, NavStatus::Arrived, "{:?}", self.messages);
        assert!(self.position(entity).with_y(0.0).distance(GOAL) < 1.0, "at {}", self.position(entity));
    }
}
