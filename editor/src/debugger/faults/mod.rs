//! Faults found without being asked for. Every bot is tracked by its intents, and at most one
//! suspect is explained in each step, so the cost stays small in a crowd.

mod diagnosis;
mod track;

use std::collections::{BTreeMap, HashMap};

use tropism::{Behaviour, BehaviourId, Notice, NoticeKind, Place, World};

use super::Sighting;
use diagnosis::{Case, Finding};
use track::Track;

/// A fault that goes on, or that many bots share, is marked once in this many seconds.
const QUIET_SECONDS: f32 = 3.0;
const MAX_SIGHTINGS: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    Dithering,
    Stuck,
    Cancelling,
    Jitter,
    NonFinite,
    OverBudget,
}

impl FaultKind {
    pub fn title(self) -> &'static str {
        match self {
            Self::Dithering => "Dithering",
            Self::Stuck => "Stuck",
            Self::Cancelling => "Forces cancel",
            Self::Jitter => "Jitter",
            Self::NonFinite => "Not finite",
            Self::OverBudget => "Over budget",
        }
    }
}

/// One thing that is wrong with one behaviour, however many bots show it.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub kind: FaultKind,
    /// The behaviour's path.
    pub behaviour: String,
    /// The states, senses or steering terms involved.
    pub terms: Vec<String>,
    /// A sentence or two, with names in `backticks`.
    pub text: String,
    pub place: Option<Place>,
    /// In order of time, and never empty.
    pub sightings: Vec<Sighting>,
}

/// The states of one behaviour that no bot has entered.
#[derive(Clone, Debug)]
pub struct NeverWon<'w> {
    pub id: BehaviourId,
    pub behaviour: &'w Behaviour,
    pub states: Vec<&'w str>,
}

#[derive(Clone, Default)]
pub struct Faults {
    found: Vec<Fault>,
    /// In the order of the world's intents, which seldom changes.
    tracks: Vec<Track>,
    case: Option<Case>,
    /// For each behaviour that has had a bot, by index, the tick at which each state first won.
    wins: BTreeMap<usize, BTreeMap<String, u64>>,
    /// The newest tick that has been observed. Playing the past again finds nothing new.
    reached: u64,
}

impl Faults {
    /// In the order that they were first seen.
    pub fn found(&self) -> &[Fault] {
        &self.found
    }

    /// Leaves out behaviours that no bot has run.
    pub fn never_won<'w>(&self, world: &'w World) -> Vec<NeverWon<'w>> {
        let of = |(id, behaviour): (BehaviourId, &'w Behaviour)| {
            let wins = self.wins.get(&id.index())?;
            let states: Vec<&str> = behaviour.states().filter(|&state| !wins.contains_key(state)).collect();
            (!states.is_empty()).then_some(NeverWon { id, behaviour, states })
        };
        world.behaviours().filter_map(of).collect()
    }

    /// Takes in the step of `dt` seconds that the world has just taken. `puppet` is a bot whose
    /// intents the game is not following, as when a person has taken it over.
    pub fn observe(&mut self, world: &World, dt: f32, puppet: Option<u64>) {
        if world.tick() <= self.reached {
            return;
        }
        if std::mem::replace(&mut self.reached, world.tick()) + 1 != world.tick() {
            (self.tracks, self.case) = Default::default();
        }
        self.track(world, dt, puppet);
        self.examine(world, dt);
        let mut last = None;
        for notice in world.notices() {
            let behaviour = notice.bot.and_then(|bot| world.intent(bot)).map(|intent| intent.behaviour());
            let key = Some((notice.kind, &notice.subject, behaviour));
            if std::mem::replace(&mut last, key) != key
                && let Some((bot, finding)) = notice.bot.zip(finding_of(notice))
            {
                self.report(world, dt, Sighting { tick: world.tick() - 1, bot }, finding);
            }
        }
    }

    /// Drops what was seen at `tick` and after, as that is about to be played differently.
    pub fn forget_from(&mut self, tick: u64) {
        self.forget(|seen| seen >= tick);
        self.wins.retain(|_, _| tick > 0);
        self.wins.values_mut().for_each(|wins| wins.retain(|_, first| *first < tick));
        (self.tracks, self.case, self.reached) = (Vec::new(), None, self.reached.min(tick));
    }

    pub(super) fn forget_before(&mut self, tick: u64) {
        self.forget(|seen| seen < tick);
    }

    pub(super) fn reached(&self) -> u64 {
        self.reached
    }

    /// Gives up on ticks that cannot be played.
    pub(super) fn skip_to(&mut self, tick: u64) {
        if tick > self.reached {
            (self.tracks, self.case, self.reached) = (Vec::new(), None, tick);
        }
    }

    fn forget(&mut self, is_gone: impl Fn(u64) -> bool) {
        self.found.iter_mut().for_each(|fault| fault.sightings.retain(|seen| !is_gone(seen.tick)));
        self.found.retain(|fault| !fault.sightings.is_empty());
    }

    fn track(&mut self, world: &World, dt: f32, puppet: Option<u64>) {
        // Tracks that are out of place, after a spawn or a death.
        let mut displaced: HashMap<u64, Track> = HashMap::new();
        let mut count = 0;
        for intent in world.intents().filter(|intent| Some(intent.id()) != puppet) {
            let fits = |track: &Track| track.id == intent.id() && track.behaviour == intent.behaviour();
            if !self.tracks.get(count).is_some_and(fits) {
                displaced.extend(self.tracks.drain(count..).map(|track| (track.id, track)));
                self.tracks.push(displaced.remove(&intent.id()).filter(fits).unwrap_or_else(|| {
                    self.wins.entry(intent.behaviour().index()).or_default();
                    Track::new(world, &intent)
                }));
            }
            let track = &mut self.tracks[count];
            if track.follow(world, &intent, dt) || intent.states().any(|state| state != track.state) {
                let wins = self.wins.entry(track.behaviour.index()).or_default();
                for state in intent.states() {
                    if !wins.contains_key(state) {
                        wins.insert(state.to_owned(), world.tick() - 1);
                    }
                }
            }
            count += 1;
        }
        self.tracks.truncate(count);
    }

    fn examine(&mut self, world: &World, dt: f32) {
        let next_case = || {
            let suspects = self.tracks.iter_mut().filter(|track| track.symptom.is_some());
            let track = suspects.min_by_key(|track| track.examined_at)?;
            track.examined_at = Some(world.tick());
            Some(Case { bot: track.id, symptom: track.take_symptom(world)?, steps: Vec::new() })
        };
        let Some(mut case) = self.case.take().or_else(next_case) else { return };
        let Ok(why) = world.explain(case.bot, dt) else { return };
        case.steps.push(why);
        if case.needs_more_steps() {
            self.case = Some(case);
        } else if let Some(finding) = case.conclude(world) {
            self.report(world, dt, Sighting { tick: world.tick(), bot: case.bot }, finding);
        }
    }

    fn report(&mut self, world: &World, dt: f32, sighting: Sighting, finding: Finding) {
        let Some(behaviour) = world.intent(sighting.bot).and_then(|it| world.behaviour(it.behaviour())) else { return };
        let Finding { kind, terms, text, place } = finding;
        // In jitter the lesser terms come and go, and it is one fault all the same.
        let is_alike =
            |known: &[String]| if kind == FaultKind::Jitter { known.first() == terms.first() } else { known == terms };
        let is_same =
            |fault: &&mut Fault| fault.kind == kind && is_alike(&fault.terms) && fault.behaviour == behaviour.path();
        let Some(fault) = self.found.iter_mut().find(is_same) else {
            let behaviour = behaviour.path().to_owned();
            return self.found.push(Fault { kind, behaviour, terms, text, place, sightings: vec![sighting] });
        };
        if fault
            .sightings
            .last()
            .is_none_or(|last| sighting.tick.saturating_sub(last.tick) as f32 * dt >= QUIET_SECONDS)
        {
            fault.sightings.drain(..fault.sightings.len().saturating_sub(MAX_SIGHTINGS - 1));
            fault.sightings.push(sighting);
            (fault.text, fault.place) = (text, place);
        }
    }
}

fn finding_of(notice: &Notice) -> Option<Finding> {
    let (kind, what) = match notice.kind {
        NoticeKind::NonFinite => {
            (FaultKind::NonFinite, "is not a finite number, and counts as nothing. Look for a division by zero")
        }
        NoticeKind::OverBudget => {
            (FaultKind::OverBudget, "has too many candidates, and some were skipped. A `within` would thin them out")
        }
        _ => return None,
    };
    let terms = notice.subject.split('`').skip(1).step_by(2).map(str::to_owned).collect();
    let article = if notice.subject.starts_with('`') { "" } else { "The " };
    Some(Finding { kind, terms, text: format!("{article}{} {what}.", notice.subject), place: None })
}
