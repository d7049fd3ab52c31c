//! Sitting, which is a weld named SeatWeld.

use glam::Vec3;

use super::State;
use crate::data::{Datum, Frame};
use crate::game::Game;
use crate::schedule::frames_in;
use crate::tree::Id;

/// How long a seat ignores the touch of whoever has just left it, in seconds.
const COOLDOWN: f64 = 3.0;

impl Game {
    pub fn is_seat(&self, part: Id) -> bool {
        matches!(self[part].class.name, "Seat" | "VehicleSeat")
    }

    /// Seats a Humanoid that has touched a seat.
    pub fn try_seat(&mut self, seat: Id, humanoid: Id) {
        let left = self.characters.seats_left.get(&seat).filter(|left| left.0 == humanoid);
        let is_cooling = left.is_some_and(|left| self.clock.frame < left.1 + frames_in(COOLDOWN));
        if !is_cooling && !self.humanoid(humanoid).is_puppet && self.link(humanoid, "SeatPart").is_none() {
            self.seat(seat, humanoid);
        }
    }

    pub fn seat(&mut self, seat: Id, humanoid: Id) {
        let Some(root) = self.root_part(humanoid) else { return };
        let is_free = !self.get::<bool>(seat, "Disabled") && self.link(seat, "Occupant").is_none();
        let is_able = self.humanoid(humanoid).state != State::Dead
            && self.is_state_enabled(humanoid, State::Seated as u32);
        if !(is_free && is_able && self[seat].in_workspace && self[humanoid].in_workspace) {
            return;
        }
        self.unseat(humanoid);
        let top = Frame::from_translation(Vec3::Y * self.part(seat).size.y / 2.0);
        let weld = self.weld(
            "Weld",
            "SeatWeld",
            seat,
            [(seat, top), (root, Frame::from_translation(Vec3::Y * -1.5))],
        );
        self.characters.seat_welds.insert(seat, weld);
        self.store(seat, "Occupant", humanoid);
        self.store(humanoid, "SeatPart", seat);
        self.store(humanoid, "Sit", true);
        self.enter_state(humanoid, State::Seated);
        self.fire(humanoid, "Seated", &[true.into(), seat.into()]);
    }

    pub fn unseat(&mut self, humanoid: Id) {
        let seat = self.link(humanoid, "SeatPart");
        if let Some(seat) = seat {
            self.store(seat, "Occupant", Datum::Nil);
            self.store(humanoid, "SeatPart", Datum::Nil);
            self.characters.seats_left.insert(seat, (humanoid, self.clock.frame));
            if let Some(weld) = self.characters.seat_welds.remove(&seat) {
                // Its signals may be what is being handled, so it is switched off now and destroyed later.
                self.store(weld, "Enabled", false);
                self.refresh_joint(weld);
                self.after_handlers(weld, Self::destroy);
            }
            self.fire(humanoid, "Seated", &[false.into(), Datum::Nil]);
        }
        self.store(humanoid, "Sit", false);
        self.hold_state(humanoid, "Sit", State::Seated);
    }

    /// Unseats the occupant if a seat's weld no longer holds.
    pub fn seat_weld_changed(&mut self, weld: Id) {
        let seat = self.characters.seat_welds.iter().find(|held| *held.1 == weld).map(|held| *held.0);
        if let Some(occupant) =
            seat.and_then(|seat| self.link(seat, "Occupant")).filter(|_| !self.is_joint_active(weld))
        {
            self.unseat(occupant);
        }
    }
}
