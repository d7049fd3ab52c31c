//! Judges one expectation while the run goes on.

use super::expectation::{Expectation, Fate, Mode, Sign};
use super::milestones::{History, SLACK};
use super::names::answers_to;
use super::report::{Culprit, Failure};
use super::roster::Roster;
use super::story::{Story, whereabouts};
use crate::sim::{Agent, DoorState, Event, EventKind, NavFailure, Simulation};

/// How many of those who failed an expectation have their timelines shown.
const CULPRITS_SHOWN: usize = 3;

/// What a watch can see in one tick.
pub struct View<'a> {
    sim: &'a Simulation,
    roster: &'a Roster<'a>,
    story: &'a Story,
    is_last_tick: bool,
    /// The tick's events by member, so that a watch on one NPC need not read everyone's.
    events: Vec<(usize, &'a EventKind)>,
}

impl<'a> View<'a> {
    /// The tick that `sim` has just made.
    pub fn new(sim: &'a Simulation, roster: &'a Roster, story: &'a Story, is_last_tick: bool) -> Self {
        let of_member = |event: &'a Event| Some((roster.member(event.agent?)?, &event.kind));
        let mut events: Vec<_> = sim.events().iter().filter_map(of_member).collect();
        events.sort_by_key(|(member, _)| *member);
        Self { sim, roster, story, is_last_tick, events }
    }
}

/// One expectation's progress.
pub struct Watch<'a> {
    pub expectation: &'a Expectation,
    /// Set once it is decided.
    pub outcome: Option<Result<f64, Failure>>,
    /// Those watched, in the cast's order.
    members: Vec<usize>,
    /// For each of them, how many of the signs have been seen.
    seen: Vec<usize>,
}

impl<'a> Watch<'a> {
    /// A watch that has seen nothing yet.
    pub fn new(expectation: &'a Expectation, roster: &Roster) -> Self {
        let mut members = expectation.who.clone().unwrap_or_else(|| roster.npcs().collect());
        members.sort_unstable();
        Self { expectation, outcome: None, seen: vec![0; members.len()], members }
    }

    /// Takes in one tick.
    pub fn observe(&mut self, view: &View, history: &mut History) {
        let (Expectation { after, within, mode, .. }, now) = (self.expectation, view.sim.time());
        if self.outcome.is_some() {
            return;
        }
        let Some(opened) = history.time_of(after.as_ref()) else {
            if let Some(after) = after.as_ref().filter(|_| view.is_last_tick) {
                let message = format!("\"{}\" never happened", after.name);
                self.outcome = Some(Err(Failure { time: now, message, culprits: Vec::new() }));
            }
            return;
        };
        let is_closing = view.is_last_tick || within.is_some_and(|seconds| now + SLACK >= opened + seconds);
        if *mode == Mode::AtEnd && !is_closing {
            return;
        }
        self.look(view);

        let holding = self.seen.iter().filter(|&&seen| self.holds(seen)).count();
        let is_met =
            holding >= self.expectation.at_least.unwrap_or(self.members.len()) && !self.members.is_empty();
        // Early on, something awaited can only come true and something forbidden can only fail.
        if is_closing || is_met == (*mode == Mode::InOrder) {
            if is_met {
                history.pass(&self.expectation.milestone, now);
            }
            self.outcome = Some(if is_met { Ok(now) } else { Err(self.failure(view)) });
        }
    }

    fn holds(&self, seen: usize) -> bool {
        match self.expectation.mode {
            Mode::InOrder => seen == self.expectation.signs.len(),
            Mode::Never => seen == 0,
            Mode::AtEnd => seen > 0,
        }
    }

    fn look(&mut self, view: &View) {
        let Expectation { mode, signs, distance, .. } = self.expectation;
        // In order, only the next sign counts. Otherwise any does, and `seen` keeps which, from 1.
        let note = |seen: &mut usize, shows: &dyn Fn(&Sign) -> bool| match mode {
            Mode::InOrder => *seen += usize::from(signs.get(*seen).is_some_and(shows)),
            _ => *seen = signs.iter().position(shows).map_or(*seen, |index| index + 1),
        };
        if *mode == Mode::AtEnd || matches!(signs[..], [Sign::At(..)]) {
            for (&member, seen) in self.members.iter().zip(&mut self.seen) {
                if let Some(agent) = view.roster.agent(member, view.sim) {
                    note(seen, &|sign| is_so(sign, agent, *distance, view));
                }
            }
            return;
        }
        let (first, last) = (self.members.first(), self.members.last());
        let from_first = &view.events[view.events.partition_point(|(member, _)| Some(member) < first)..];
        for (member, event) in from_first.iter().take_while(|(member, _)| Some(member) <= last) {
            if let Ok(slot) = self.members.binary_search(member) {
                note(&mut self.seen[slot], &|sign| is_shown_by(sign, event, view.sim));
            }
        }
    }

    fn failure(&self, view: &View) -> Failure {
        let failing: Vec<_> =
            self.members.iter().zip(&self.seen).filter(|(_, seen)| !self.holds(**seen)).collect();
        let culprit = |&(&member, &seen): &(&usize, &usize)| Culprit {
            name: view.roster.name(member).clone(),
            agent: view.roster.id(member),
            fault: self.fault(view.roster.agent(member, view.sim), seen, view),
            timeline: view.story.timeline(member),
        };
        let culprits: Vec<_> = failing.iter().take(CULPRITS_SHOWN).map(culprit).collect();
        let message = match (&culprits[..], self.members.len()) {
            ([], watched) => format!("there are only {watched} NPCs to watch"),
            ([only], _) => format!("{} {}", only.name, only.fault),
            (_, watched) => format!("it does not hold for {} of {watched}", failing.len()),
        };
        Failure { time: view.sim.time(), message, culprits }
    }

    /// What one actor did wrong, and how it stands.
    fn fault(&self, agent: Option<&Agent>, seen: usize, view: &View) -> String {
        let signs = &self.expectation.signs;
        let deed = match self.expectation.mode {
            Mode::InOrder => format!("has not {}", deed(&signs[seen])),
            Mode::Never => format!("has {}", deed(&signs[seen - 1])),
            Mode::AtEnd => missed_ending(signs),
        };
        let Some(agent) = agent else { return format!("{deed}, and is not in the world") };
        let state = match agent.state().as_str() {
            _ if !agent.is_alive() => "dead ".into(),
            "" => String::new(),
            state => format!("in {state} "),
        };
        format!("{deed}; it is {state}{}", whereabouts(view.sim.world(), agent.position()))
    }
}

fn missed_ending(signs: &[Sign]) -> String {
    let (_, verb) = signs.first().map(|sign| sign.verb(Mode::AtEnd)).unwrap_or_default();
    format!("does not {verb} {}", signs.iter().map(Sign::to_string).collect::<Vec<_>>().join(" or "))
}

fn deed(sign: &Sign) -> String {
    let verb = match sign {
        Sign::State(_) => "entered",
        Sign::At(..) | Sign::Near(..) => "reached",
        Sign::Emits(_) => "emitted",
        Sign::Opens(_) => "opened",
        Sign::Fate(Fate::Arrived | Fate::Fallen) => return sign.to_string(),
        Sign::Fate(Fate::Dead) => return "died".into(),
        Sign::Fate(_) => "been",
    };
    format!("{verb} {sign}")
}

fn is_so(sign: &Sign, agent: &Agent, distance: f32, view: &View) -> bool {
    match sign {
        Sign::State(state) => agent.is_alive() && agent.mind().is_some_and(|mind| mind.is_in(state)),
        Sign::At(point, _) => agent.position().distance(*point) <= distance,
        Sign::Near(others, _) => others
            .iter()
            .filter_map(|&other| view.roster.agent(other, view.sim))
            .any(|other| other.id() != agent.id() && other.position().distance(agent.position()) <= distance),
        _ => false,
    }
}

fn is_shown_by(sign: &Sign, event: &EventKind, sim: &Simulation) -> bool {
    match (sign, event) {
        (Sign::State(state), EventKind::StateChanged { to, .. }) => to == state,
        (Sign::Emits(awaited), EventKind::Custom { name, .. }) => name == awaited,
        (Sign::Opens(name), EventKind::DoorChanged { door, state: DoorState::Open }) => {
            sim.world().solid(*door).is_some_and(|solid| answers_to(solid, name))
        }
        (Sign::Fate(fate), event) => fate_in(event) == Some(*fate),
        _ => false,
    }
}

/// What `event` does to its agent.
pub fn fate_in(event: &EventKind) -> Option<Fate> {
    Some(match event {
        EventKind::Arrived => Fate::Arrived,
        EventKind::MoveFailed(NavFailure::Stuck { .. }) => Fate::Stuck,
        EventKind::MoveFailed(_) => Fate::Lost,
        EventKind::Fell { .. } => Fate::Fallen,
        EventKind::Damaged { .. } => Fate::Hurt,
        EventKind::Died { .. } => Fate::Dead,
        _ => return None,
    })
}
