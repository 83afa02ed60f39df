//! Conditions to stop on. They go by name, so they outlive reloads and restarts.

use std::collections::BTreeSet;
use std::fmt;

use tropism::{Behaviour, Error, Intent, Query, Value, World};
use tropism_text::{did_you_mean, with_hint};

/// The most hits that one breakpoint remembers.
const MAX_HITS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// A bot enters the state of this name.
    Enters(String),
    /// A bot fires the action of this name.
    Fires(String),
    /// This formula turns true for a bot.
    Becomes(String),
}

impl fmt::Display for Trigger {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enters(state) => write!(f, "enters `{state}`"),
            Self::Fires(action) => write!(f, "fires `{action}`"),
            Self::Becomes(formula) => write!(f, "meets `{formula}`"),
        }
    }
}

/// A step to look at, and the bot to look at in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sighting {
    pub tick: u64,
    pub bot: u64,
}

#[derive(Clone, Debug)]
pub struct Breakpoint {
    trigger: Trigger,
    bot: Option<u64>,
    query: Query,
    pub(super) is_enabled: bool,
    /// The tick that was last looked at, and the bots that met the trigger then.
    last_look: Option<(u64, BTreeSet<u64>)>,
    problem: Option<String>,
    hits: BTreeSet<Sighting>,
}

impl Breakpoint {
    /// For one bot, or with `None` for all.
    pub fn new(trigger: Trigger, bot: Option<u64>) -> Self {
        let query = Query::new(if let Trigger::Becomes(formula) = &trigger { formula } else { "" });
        Self { trigger, bot, query, is_enabled: true, last_look: None, problem: None, hits: BTreeSet::new() }
    }

    pub fn trigger(&self) -> &Trigger {
        &self.trigger
    }

    pub fn bot(&self) -> Option<u64> {
        self.bot
    }

    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Why it cannot be hit as things stand.
    pub fn problem(&self) -> Option<&str> {
        self.problem.as_deref()
    }

    /// In order of time. Each is the tick at which explaining the bot shows the cause.
    pub fn hits(&self) -> &BTreeSet<Sighting> {
        &self.hits
    }

    /// Looks at a world between steps. If the last look was one tick earlier, returns what the
    /// step between them set off.
    pub fn look(&mut self, world: &World, dt: f32) -> Vec<Sighting> {
        let (tick, meeting) = (world.tick(), self.meeting(world, dt));
        let before = self.last_look.take().filter(|(last, _)| last + 1 == tick);
        let hits: Vec<Sighting> = before.map_or(Vec::new(), |(last, met)| {
            let is_new = |bot: &&u64| matches!(self.trigger, Trigger::Fires(_)) || !met.contains(bot);
            // States and actions are read from the intents, which come from the step before.
            let tick = if matches!(self.trigger, Trigger::Becomes(_)) { tick } else { last };
            meeting.iter().filter(is_new).map(|&bot| Sighting { tick, bot }).collect()
        });
        self.last_look = Some((tick, meeting));
        self.remember(hits.iter().copied());
        hits
    }

    /// A linked game's writes can arrive after the look at their tick. Returns what they have set off since.
    pub(super) fn look_at_late_writes(&mut self, world: &World, dt: f32) -> Vec<Sighting> {
        let is_due = matches!(self.trigger, Trigger::Becomes(_)) && self.has_looked_at(world);
        let Some((tick, met)) = self.last_look.take_if(|_| is_due) else { return Vec::new() };
        let meeting = self.meeting(world, dt);
        let hits: Vec<Sighting> = meeting.difference(&met).map(|&bot| Sighting { tick, bot }).collect();
        self.last_look = Some((tick, meeting));
        self.remember(hits.iter().copied());
        hits
    }

    /// Notes how things stand, as after a jump in time, and hits nothing.
    pub(super) fn glance(&mut self, world: &World, dt: f32) {
        self.last_look = Some((world.tick(), self.meeting(world, dt)));
    }

    pub(super) fn has_looked_at(&self, world: &World) -> bool {
        self.last_look.as_ref().is_some_and(|(tick, _)| *tick == world.tick())
    }

    pub(super) fn remember(&mut self, hits: impl Iterator<Item = Sighting>) {
        self.hits.extend(hits);
        while self.hits.len() > MAX_HITS {
            self.hits.pop_first();
        }
    }

    pub(super) fn forget(&mut self, is_gone: impl Fn(u64) -> bool) {
        self.hits.retain(|hit| !is_gone(hit.tick));
        self.last_look.take_if(|(tick, _)| is_gone(*tick));
    }

    fn meeting(&mut self, world: &World, dt: f32) -> BTreeSet<u64> {
        let intents: Vec<Intent<'_>> = match self.bot {
            Some(bot) => world.intent(bot).into_iter().collect(),
            None => world.intents().collect(),
        };
        let own = self.bot.and_then(|bot| world.intent(bot)).map(|intent| intent.behaviour());
        let behaviours = || world.behaviours().filter(|(id, _)| own.is_none_or(|own| own == *id)).map(|it| it.1);
        let those = |test: &dyn Fn(&Intent<'_>) -> bool| intents.iter().filter(|it| test(it)).map(Intent::id).collect();
        let (meeting, problem) = match &self.trigger {
            Trigger::Enters(state) => (
                those(&|intent| intent.states().any(|it| it == state)),
                unknown("state", state, behaviours().flat_map(Behaviour::states).collect()),
            ),
            Trigger::Fires(action) => (
                those(&|intent| intent.actions().any(|fired| fired.name() == action)),
                unknown("action", action, behaviours().flat_map(Behaviour::actions).collect()),
            ),
            Trigger::Becomes(_) => evaluate(&mut self.query, world, dt, &intents),
        };
        let absent = self.bot.filter(|_| own.is_none()).map(|bot| format!("There is no bot #{bot} at this tick"));
        self.problem = absent.or(problem);
        meeting
    }
}

impl fmt::Display for Breakpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.bot {
            Some(bot) => write!(f, "#{bot} {}", self.trigger),
            None => write!(f, "Any bot {}", self.trigger),
        }
    }
}

fn unknown(kind: &str, name: &str, known: BTreeSet<&str>) -> Option<String> {
    (!known.contains(name))
        .then(|| with_hint(&format!("There is no {kind} called `{name}`"), &did_you_mean(name, known)))
}

/// A formula need not fit every behaviour. It has a problem if it fits none.
fn evaluate(query: &mut Query, world: &World, dt: f32, intents: &[Intent<'_>]) -> (BTreeSet<u64>, Option<String>) {
    let (mut meeting, mut problem, mut fits) = (BTreeSet::new(), None, false);
    let mut misfits = Vec::new();
    for intent in intents {
        if misfits.contains(&intent.behaviour()) {
            continue;
        }
        let complaint = match query.evaluate(world, intent.id(), dt) {
            Ok(value @ (Value::Bool(_) | Value::Nothing)) => {
                meeting.extend(value.is_true().then_some(intent.id()));
                fits = true;
                continue;
            }
            Ok(value) => format!("It gives {value}, and must give true or false: compare it with something"),
            Err(Error::Formula(problems)) => match problems.iter().next() {
                Some(first) => with_hint(&first.message, first.hint.as_deref().unwrap_or_default()),
                None => problems.to_string(),
            },
            Err(error) => error.to_string(),
        };
        problem.get_or_insert(complaint);
        misfits.push(intent.behaviour());
    }
    (meeting, problem.filter(|_| !fits))
}
