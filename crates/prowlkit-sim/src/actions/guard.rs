//! The stock guard, which is a state machine over the other stock actions.

use glam::Vec3;
use prowlkit_world::Units;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Alert, Attack, Chase, Investigate, Patrol, Return, Wait};
use crate::mind::{
    Action, Binder, Effect, Ending, Key, Machine, Node, Npc, Npcs, Seconds, State, Status, Transition, Value,
};
use crate::senses::{Hearing, Sight};

/// Where the guard left its beat.
const POST: Key<Vec3> = Key::new("LeftBeatAt");

/// It sees a target, and has not just given up on one that it could not get to.
const SPOTTED: &str = "SeenTarget and timer(GaveUp)";

/// A chase ends this far inside the attack's range, so that one step back does not undo it.
const CLOSING: f32 = 0.85;

/// The stock guard: Idle, Patrol, Alert, Chase, Attack and Return, and Investigate if it has `hearing`.
/// It returns to where it left its beat.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Guard {
    /// How long it stands before it patrols.
    pub idle: Seconds,
    /// Its beat. Default: random points that it can reach.
    pub patrol: Patrol,
    /// Its reaction to seeing someone.
    pub alert: Alert,
    /// How it chases.
    pub chase: Chase,
    /// How it attacks.
    pub attack: Attack,
    /// How it looks into a noise. Default: it lingers for 2 seconds.
    pub investigate: Investigate,
}

impl Default for Guard {
    fn default() -> Self {
        let (patrol, alert, chase, attack) = Default::default();
        let investigate = Investigate { linger: 2.0.into(), ..Investigate::default() };
        Self { idle: Seconds::Between(0.1, 0.5), patrol, alert, chase, attack, investigate }
    }
}

impl Guard {
    /// The eyes of a guard that was given none. It also notices anyone near enough to strike.
    pub(crate) fn sight(units: Units) -> Sight {
        Sight { notice_radius: 6.0 * units.stud(), ..Sight::default() }
    }

    fn machine(&self, can_hear: bool) -> Machine {
        let watchful = |state: State| {
            let state = state.transition(Transition::new(SPOTTED, "Alert").because("sees {SeenTarget}"));
            let heard =
                Transition::new("new(HeardAt)", "Investigate").because("hears a noise at {HeardPosition}");
            if can_hear { state.transition(heard) } else { state }
        };
        let on_beat = |state: State| watchful(state).exit(Effect::call(|npc| npc.set(POST, npc.position())));
        let reach = self.chase.reach.or(self.attack.range.map(|range| range * CLOSING));
        let chase = State::new(Chase { reach, ..self.chase.clone() }).then("Attack").otherwise("Return");
        // Without this a target that strolls off would send it between Chase and Attack at every step.
        let attack = Attack { close_in: self.attack.close_in.or(Some(1.0)), ..self.attack.clone() };
        let back = Return { speed: self.patrol.speed, ..Return::place(POST.name()) };
        let machine = Machine::new("Idle")
            .state("Idle", on_beat(State::new(Wait::seconds(self.idle))).then("Patrol"))
            .state("Patrol", on_beat(State::new(self.patrol.clone())))
            .state("Alert", State::new(self.alert.clone()).then("Chase").otherwise("Return"))
            .state("Chase", chase)
            .state("Attack", State::new(attack).then("Return").otherwise("Chase"))
            .state("Return", watchful(State::new(back)).then("Idle"));
        if can_hear {
            machine.state("Investigate", watchful(State::new(self.investigate.clone())).then("Return"))
        } else {
            machine
        }
    }
}

impl Action<Npcs> for Guard {
    const NAME: &'static str = "guard";
    type Bound = Node;

    fn bind(&self, binder: &mut Binder<'_>) -> Node {
        self.idle.check("idle", binder);
        binder.declare(POST.name(), Value::None);
        self.machine(binder.is_written(Hearing::AT.name())).boxed().bind(binder)
    }

    fn start(&self, machine: &Node, npc: &mut Npc<'_>) {
        machine.start(npc);
    }

    fn tick(&self, machine: &Node, npc: &mut Npc<'_>) -> Status {
        machine.tick(npc)
    }

    fn stop(&self, machine: &Node, npc: &mut Npc<'_>, ending: Ending) {
        machine.pass_on(npc, ending);
    }
}
