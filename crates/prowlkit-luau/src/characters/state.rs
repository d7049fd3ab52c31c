//! A Humanoid's states, and the events that entering and leaving them fire.

use crate::data::enums::{self, Item};
use crate::game::Game;
use crate::tree::Id;

/// `Enum.HumanoidStateType`, without the states that Roblox no longer enters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    FallingDown = 0,
    Ragdoll = 1,
    GettingUp = 2,
    Jumping = 3,
    Swimming = 4,
    Freefall = 5,
    Flying = 6,
    Landed = 7,
    Running = 8,
    Climbing = 12,
    Seated = 13,
    PlatformStanding = 14,
    Dead = 15,
    Physics = 16,
}

/// The states that have an event which says whether they are active.
const SWITCHES: [(State, &str); 6] = [
    (State::Jumping, "Jumping"),
    (State::Freefall, "FreeFalling"),
    (State::FallingDown, "FallingDown"),
    (State::GettingUp, "GettingUp"),
    (State::PlatformStanding, "PlatformStanding"),
    (State::Ragdoll, "Ragdoll"),
];

impl State {
    pub fn from_item(item: &Item) -> Self {
        use State::*;
        let all = [FallingDown, Ragdoll, GettingUp, Jumping, Swimming, Freefall, Flying, Landed];
        let mut all = all.into_iter().chain([Climbing, Seated, PlatformStanding, Dead, Physics]);
        all.find(|state| *state as u32 == item.value).unwrap_or(Running)
    }

    pub fn item(self) -> &'static Item {
        enums::find("HumanoidStateType").and_then(|states| states.numbered(self as u32)).unwrap_or_default()
    }

    /// Whether the Humanoid has no say in how it moves.
    pub(super) fn is_limp(self) -> bool {
        use State::*;
        matches!(self, FallingDown | Ragdoll | Flying | Seated | PlatformStanding | Dead | Physics)
    }
}

impl Game {
    pub fn is_state_enabled(&self, id: Id, value: u32) -> bool {
        self.characters.humanoids[id].disabled & 1 << (value % 32) == 0
    }

    pub fn set_state_enabled(&mut self, id: Id, state: &'static Item, enabled: bool) {
        if self.is_state_enabled(id, state.value) != enabled {
            self.humanoid(id).disabled ^= 1 << (state.value % 32);
            self.fire(id, "StateEnabledChanged", &[state.into(), enabled.into()]);
        }
    }

    /// Enters a state, unless it is disabled or the Humanoid is dead. Says whether it did.
    pub fn enter_state(&mut self, id: Id, new: State) -> bool {
        let old = self.humanoid(id).state;
        if old == new || old == State::Dead || !self.is_state_enabled(id, new as u32) {
            return false;
        }
        let humanoid = self.humanoid(id);
        // No speed is near this, so the new state reports its own.
        (humanoid.state, humanoid.reported_speed) = (new, f32::MAX);
        for (state, is_active) in [(old, false), (new, true)] {
            if let Some((_, event)) = SWITCHES.iter().find(|switch| switch.0 == state) {
                self.fire(id, event, &[is_active.into()]);
            }
        }
        self.fire(id, "StateChanged", &[old.item().into(), new.item().into()]);
        true
    }

    /// `Humanoid:ChangeState`.
    pub fn change_state(&mut self, id: Id, state: State) {
        /// How long a Humanoid that has been knocked down stays down, in seconds.
        const DOWN_SECONDS: f64 = 3.0;
        match state {
            State::Dead => self.set_health(id, 0.0),
            State::Jumping => {
                self.unseat(id);
                self.humanoid(id).must_jump |= self.enter_state(id, state);
            }
            State::FallingDown if self.enter_state(id, state) => self.after(DOWN_SECONDS, id, |game, id| {
                if game.humanoid(id).state == State::FallingDown {
                    game.enter_state(id, State::GettingUp);
                }
            }),
            _ => _ = self.enter_state(id, state),
        }
    }

    /// Follows a property that holds a Humanoid in a state while it is true.
    pub fn hold_state(&mut self, id: Id, property: &str, state: State) {
        if self.get(id, property) {
            self.enter_state(id, state);
        } else if self.humanoid(id).state == state {
            self.enter_state(id, State::Running);
        }
    }
}
