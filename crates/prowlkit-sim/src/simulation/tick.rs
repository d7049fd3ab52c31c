//! The tick: snapshot, sense, think, plan, steer, move, commit.
//!
//! Agents are run in batches, which threads take as they come free. A batch goes through two phases
//! while it is in the cache, and keeps its own outbox; outboxes are emptied in order afterwards.

use prowlkit_world::Aabb;
use rayon::prelude::*;
use tracing::debug_span;

use super::profile::{Phase, Profile, Stopwatch};
use super::{SimConfig, Simulation};
use crate::agent::Agent;
use crate::context::{Command, Context, Outbox};
use crate::scene::{INSTANT, Scene};

/// Agents in a batch: one for each bit of the mask that marks those who think.
const BATCH: usize = u64::BITS as usize;
/// The fewest agents for which waking other threads pays.
const MIN_PARALLEL: usize = 512;
/// How far under the level an agent has left the world, in studs.
const ABYSS: f32 = 100.0;
/// The most ticks for which navmeshes are held still so that a long search can finish.
const LONGEST_HOLD: u64 = 16;

#[derive(Default)]
pub(super) struct Batch {
    outbox: Outbox,
    profile: Profile,
}

impl Simulation {
    /// Runs one tick.
    pub fn step(&mut self) {
        self.run_tick(f64::from(self.config.tick_rate).recip());
    }

    /// Runs one tick of `dt` seconds, at most 1. A time that is not above 0 does nothing.
    pub fn step_by(&mut self, dt: f32) {
        if dt >= f32::EPSILON {
            self.run_tick(f64::from(dt.min(1.0)));
        } else {
            self.events.clear();
        }
    }

    /// Runs ticks for `seconds`. Only the last one's events can be read afterwards.
    pub fn run_for(&mut self, seconds: f32) {
        let ticks = if seconds.is_finite() { (seconds * self.config.tick_rate).round() as u64 } else { 0 };
        (0..ticks).for_each(|_| self.step());
    }

    pub(super) fn uses_threads(&self) -> bool {
        self.roster.slots.len() >= MIN_PARALLEL && rayon::current_num_threads() > 1
    }

    fn run_tick(&mut self, dt: f64) {
        (self.scene.time, self.scene.dt) = (self.scene.time + dt, dt as f32);
        self.scene.ticks += 1;
        // From inside the pool, each phase starts without a round trip through this thread.
        if self.uses_threads() {
            rayon::scope(|_| self.run_phases())
        } else {
            self.run_phases()
        }
        self.events.clear();
        std::mem::swap(&mut self.events, &mut self.upcoming);
    }

    fn run_phases(&mut self) {
        let _tick = debug_span!("tick", number = self.scene.ticks).entered();
        let changed = self.timed(Phase::Navmesh, debug_span!("navmesh"), Self::update_level);
        self.timed(Phase::Snapshot, debug_span!("snapshot"), Self::take_snapshot);
        debug_span!("sense and think").in_scope(|| {
            self.in_batches(|agents, batch, scene, config| batch.think(agents, scene, config, &changed));
        });
        self.timed(Phase::Plan, debug_span!("plan"), Self::plan);
        debug_span!("steer and move").in_scope(|| {
            self.in_batches(|agents, batch, scene, config| batch.advance(agents, scene, config));
        });
        self.timed(Phase::Commit, debug_span!("commit"), Self::commit);
    }

    fn timed<T>(&mut self, phase: Phase, span: tracing::Span, run: impl FnOnce(&mut Self) -> T) -> T {
        let mut stopwatch = Stopwatch::start(self.config.profile);
        let result = span.in_scope(|| run(self));
        stopwatch.lap(phase, &mut self.profile);
        result
    }

    fn update_level(&mut self) -> Vec<Aabb> {
        self.update_doors();
        let scene = &mut self.scene;
        let under_level = || scene.world.bounds().min.y.min(0.0) - ABYSS * scene.world.units().stud();
        scene.fall_limit = self.config.fall_limit.unwrap_or_else(under_level);
        if self.planner.has_long_search(scene.ticks) && !scene.ticks.is_multiple_of(LONGEST_HOLD) {
            return Vec::new();
        }
        scene.navmeshes.update(&scene.world, self.config.tile_budget)
    }

    fn take_snapshot(&mut self) {
        let (threads, slots, snapshot) = (self.uses_threads(), &self.roster.slots, &mut self.scene.snapshot);
        let presence =
            |slot: &Option<Agent>| slot.as_ref().filter(|agent| agent.is_alive()).map(Agent::presence);
        if threads {
            slots.par_iter().with_min_len(512).map(presence).collect_into_vec(&mut snapshot.presences);
        } else {
            snapshot.presences.clear();
            snapshot.presences.extend(slots.iter().map(presence));
        }
        snapshot.index();
        self.unmap_moved_agents();
    }

    fn in_batches(&mut self, run: impl Fn(&mut [Option<Agent>], &mut Batch, &Scene, &SimConfig) + Sync) {
        self.batches.resize_with(self.roster.slots.len().div_ceil(BATCH), Batch::default);
        let threads = self.uses_threads();
        let run = |(agents, batch)| run(agents, batch, &self.scene, &self.config);
        if threads {
            self.roster.slots.par_chunks_mut(BATCH).zip(&mut self.batches).with_max_len(4).for_each(run);
        } else {
            self.roster.slots.chunks_mut(BATCH).zip(&mut self.batches).for_each(run);
        }
        for batch in &mut self.batches {
            self.upcoming.append(&mut batch.outbox.events);
            self.planner.queue.extend(batch.outbox.plans.drain(..));
        }
    }

    fn commit(&mut self) {
        let mut batches = std::mem::take(&mut self.batches);
        for batch in &mut batches {
            self.profile.take_times(&mut batch.profile);
            batch.outbox.commands.sort_by_key(|&(id, _)| id);
            batch.outbox.commands.drain(..).for_each(|(_, command)| self.apply(command));
        }
        self.batches = batches;
        self.revive();
        let scene = &mut self.scene;
        scene.resources.iter_mut().for_each(|resource| resource.tick(scene.dt));
        let heard_by_all = scene.time - f64::from(self.longest_think + 2.0 * scene.dt);
        while scene.noises.pop_front_if(|(time, _)| *time < heard_by_all).is_some() {
            scene.dropped_noises += 1;
            scene.noise_index.take();
        }
    }

    pub(super) fn apply(&mut self, command: Command) {
        match command {
            // A target that has gone since the snapshot is simply missed.
            Command::Damage { target, amount, by } => {
                self.damage(target, amount, Some(by)).unwrap_or_default()
            }
            Command::Noise(noise) => self.make_noise(noise),
            Command::Other(change) => change(self),
        }
    }
}

fn active(agents: &mut [Option<Agent>]) -> impl Iterator<Item = (usize, &mut Agent)> {
    agents
        .iter_mut()
        .enumerate()
        .filter_map(|(index, slot)| Some((index, slot.as_mut().filter(|a| a.is_active())?)))
}

impl Batch {
    fn think(&mut self, agents: &mut [Option<Agent>], scene: &Scene, config: &SimConfig, changed: &[Aabb]) {
        let mut stopwatch = Stopwatch::start(config.profile);
        agents.iter_mut().flatten().for_each(|agent| agent.mind_streaming(&scene.world));
        let mut thinkers = 0_u64;
        for (index, agent) in active(agents).filter(|(_, agent)| agent.think_at <= scene.time + INSTANT) {
            thinkers |= 1 << index;
            Context::new(agent, scene, &mut self.outbox).control(|controller, cx| controller.sense(cx));
        }
        stopwatch.lap(Phase::Sense, &mut self.profile);
        for (index, agent) in active(agents) {
            let mut cx = Context::new(agent, scene, &mut self.outbox);
            if thinkers & 1 << index != 0 {
                cx.control(|controller, cx| controller.think(cx));
                cx.agent.schedule_thought(scene, config);
            }
            if cx.agent.escort.is_some() {
                cx.keep_station();
            }
            if !changed.is_empty() {
                cx.check_route(changed);
            }
            cx.navigate();
        }
        stopwatch.lap(Phase::Think, &mut self.profile);
    }

    fn advance(&mut self, agents: &mut [Option<Agent>], scene: &Scene, config: &SimConfig) {
        let mut stopwatch = Stopwatch::start(config.profile);
        active(agents).for_each(|(_, agent)| agent.steer(scene));
        stopwatch.lap(Phase::Steer, &mut self.profile);
        active(agents).for_each(|(_, agent)| Context::new(agent, scene, &mut self.outbox).advance());
        stopwatch.lap(Phase::Move, &mut self.profile);
    }
}

impl Context<'_> {
    /// Lends the agent to its own controller.
    fn control(&mut self, run: impl FnOnce(&mut dyn crate::Controller, &mut Context)) {
        let Some(mut controller) = self.agent.record.controller.take() else { return };
        // Time spent paused does not count.
        let since = self.agent.record.thought_at;
        let dt = (self.agent.think_at.max(since) - since) as f32 + self.scene.dt;
        let dt = dt.min((self.scene.time - since) as f32);
        run(&mut *controller, &mut Context { dt, ..self.reborrow() });
        self.agent.record.controller = Some(controller);
    }
}

impl Agent {
    fn schedule_thought(&mut self, scene: &Scene, config: &SimConfig) {
        let mut interval = self.kind.0.think_interval;
        if let Some(far) = &config.far {
            let mut is_watched = false;
            scene.snapshot.for_each_tagged(&far.tag, self.position, far.distance, |_| is_watched = true);
            interval = if is_watched { interval } else { interval.max(far.interval) };
        }
        // Counting from when it was due keeps its turn, and the agents spread over the ticks.
        let due = self.think_at.max(scene.time - f64::from(scene.dt));
        self.think_at = due + f64::from(interval);
        (self.record.thought_at, self.record.heard) = (scene.time, scene.noise_count());
    }
}
