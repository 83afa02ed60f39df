//! One thing that a check expects, and watching a run for it.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tropism::{Place, Query, Value};
use tropism_text::{Report, Span, quoted};

use crate::lab::bots::{Bots, Who};
use crate::lab::rounded;

#[derive(Clone)]
pub(super) struct Expectation {
    pub name: String,
    pub place: Place,
    /// Of the seeds, how many must pass.
    pub share: f64,
    pub rule: Rule,
}

#[derive(Clone)]
pub(super) enum Rule {
    Watch(Box<Watch>),
    Bounds { statistic: String, span: Span, least: Option<f64>, most: Option<f64> },
}

/// A formula that is put to some bots after every step.
#[derive(Clone)]
pub(super) struct Watch {
    pub who: Who,
    pub who_span: Span,
    pub that: Condition,
    pub when: Option<Condition>,
    pub after: f64,
    pub timing: Timing,
}

#[derive(Clone, Copy)]
pub(super) enum Timing {
    Always,
    Never,
    Within { seconds: f64, is_one_enough: bool },
}

#[derive(Clone)]
pub(super) struct Condition {
    pub query: Query,
    pub span: Span,
}

type FindStatistic<'a> = dyn Fn(&str) -> Result<usize, (String, String)> + 'a;

impl Expectation {
    /// Reports the names in it that mean nothing in this game.
    pub fn prepare(&mut self, scene: Bots<'_>, find_statistic: &FindStatistic<'_>, report: &Report) {
        match &mut self.rule {
            Rule::Bounds { statistic, span, .. } => {
                find_statistic(statistic).map_or_else(|(message, hint)| report.error(span, message, hint), drop);
            }
            Rule::Watch(watch) => match scene.behaviours_of(&watch.who) {
                Ok(behaviours) => {
                    let conditions = watch.when.iter_mut().chain([&mut watch.that]);
                    conditions.for_each(|condition| condition.prepare(scene, &behaviours, report));
                }
                Err((message, hint)) => report.error(&watch.who_span, message, hint),
            },
        }
    }
}

impl Condition {
    fn prepare(&mut self, scene: Bots<'_>, behaviours: &BTreeSet<&str>, report: &Report) {
        match scene.try_out(&mut self.query, behaviours) {
            Ok(values) if values.iter().all(is_truth) => {}
            Ok(_) => report.error(&self.span, "this does not give true or false", "compare it, as in `self.hp > 0`"),
            Err(problem) => {
                let (text, Place { line, column, .. }) = (self.query.text(), &problem.place);
                let line_start: usize = text.split_inclusive('\n').take(*line as usize - 1).map(str::len).sum();
                let mut offsets = text[line_start..].char_indices().map(|(at, _)| line_start + at);
                let start = offsets.nth(*column as usize - 1).unwrap_or(text.len());
                let end = offsets.nth(problem.marked.len().saturating_sub(1)).unwrap_or(text.len());
                report.error(&self.span.inside_string(start..end), problem.message, problem.hint.unwrap_or_default());
            }
        }
    }

    /// A formula whose type showed only once it had a value is an error, so that `Never` cannot pass by it.
    fn holds(&mut self, scene: Bots<'_>, bot: u64) -> Result<bool, Miss> {
        let cause = match self.query.evaluate(scene.world, bot, scene.dt) {
            Ok(value) if is_truth(&value) => return Ok(value.is_true()),
            Ok(value) => format!("gives {value}, not true or false"),
            Err(error) => format!("cannot be worked out: {error}"),
        };
        Err(Miss::of(scene, bot, format!("{self} {cause}")))
    }
}

impl std::fmt::Display for Condition {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "`{}`", self.query.text().split_whitespace().collect::<Vec<_>>().join(" "))
    }
}

fn is_truth(value: &Value) -> bool {
    matches!(value, Value::Bool(_) | Value::Nothing)
}

/// The first time in one run that an expectation was not met.
#[derive(Clone, Debug)]
pub(super) struct Miss {
    pub tick: u64,
    /// Its id, and its kind or behaviour.
    pub bot: Option<(u64, String)>,
    pub what: String,
}

impl Miss {
    fn of(scene: Bots<'_>, bot: u64, what: String) -> Self {
        Self { tick: scene.world.tick(), bot: Some((bot, scene.name_of(bot).to_owned())), what }
    }
}

/// A bot that owes a `Within`.
struct Debt {
    since: f64,
    name: String,
    is_paid: bool,
}

/// What became of the times that a `Within`'s `when` turned true.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cases {
    pub held: usize,
    /// Those of `held` that were true already when the clock started.
    pub at_once: usize,
    /// The bot died, or the `when` turned false, with time still left.
    pub let_off: usize,
}

impl Cases {
    pub(super) fn plus(self, other: Self) -> Self {
        Self {
            held: self.held + other.held,
            at_once: self.at_once + other.at_once,
            let_off: self.let_off + other.let_off,
        }
    }
}

impl std::fmt::Display for Cases {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { held, at_once, let_off } = *self;
        write!(f, "{held} {} held", if held == 1 { "case" } else { "cases" })?;
        if at_once > 0 {
            write!(f, ", {at_once} of them at once")?;
        }
        write!(f, "; {let_off} let off")
    }
}

/// A [`Watch`] during one run.
pub(super) struct Watcher {
    watch: Watch,
    debts: BTreeMap<u64, Debt>,
    cases: Cases,
    /// The bots that a moment found doing what is asked, and that have not decided since.
    coasting: BTreeSet<u64>,
    /// Whether any bot has been put to the test.
    pub is_tested: bool,
    pub miss: Option<Miss>,
}

impl Watcher {
    pub fn new(watch: &Watch) -> Self {
        Self {
            watch: watch.clone(),
            debts: BTreeMap::new(),
            cases: Cases::default(),
            coasting: BTreeSet::new(),
            is_tested: false,
            miss: None,
        }
    }

    /// What a bot was doing already is the recording's doing, and says nothing about today's files.
    pub fn begin_in_moment(&mut self, scene: Bots<'_>) {
        let Watch { who, that, when: None, timing: Timing::Within { .. }, .. } = &mut self.watch else { return };
        let has_state = |&bot: &u64| scene.world.intent(bot).is_some_and(|intent| intent.state().is_some());
        let bots = scene.bots(who).into_iter().filter(has_state);
        self.coasting = bots.filter(|&bot| that.holds(scene, bot).unwrap_or(false)).collect();
    }

    /// `None` unless it is of the kind that lets bots off.
    pub fn cases(&self) -> Option<Cases> {
        (self.watch.when.is_some() && matches!(self.watch.timing, Timing::Within { .. })).then_some(self.cases)
    }

    /// Whether the rest of the run cannot change its result.
    pub fn is_settled(&self) -> bool {
        let Watch { who, when, timing, .. } = &self.watch;
        let is_once = |is_one_enough| when.is_none() && (is_one_enough || matches!(who, Who::Bot(_)));
        self.miss.is_some()
            || self.is_tested && matches!(*timing, Timing::Within { is_one_enough, .. } if is_once(is_one_enough))
    }

    /// To be called after each step, `elapsed` seconds into the run.
    pub fn observe(&mut self, scene: Bots<'_>, elapsed: f64) {
        if !self.is_settled() && elapsed >= self.watch.after {
            self.miss = self.look(scene, elapsed).err();
        }
    }

    fn look(&mut self, scene: Bots<'_>, elapsed: f64) -> Result<(), Miss> {
        let Watch { who, that, when, timing, .. } = &mut self.watch;
        let (mut answers, mut excused) = (Vec::new(), Vec::new());
        for bot in scene.bots(who) {
            let is_paid = self.debts.get(&bot).is_some_and(|debt| debt.is_paid);
            let applies = when.as_mut().map_or(Ok(true), |when| when.holds(scene, bot))?;
            // Doing what was asked may itself end the `when`, so a debt gets one last look.
            if applies || self.debts.contains_key(&bot) {
                answers.push((bot, is_paid || that.holds(scene, bot)?));
            }
            excused.extend((!applies).then_some(bot));
        }
        let (wanted, what) = match *timing {
            Timing::Always => (true, "is false"),
            Timing::Never => (false, "is true"),
            Timing::Within { seconds, is_one_enough } => {
                let is_last = elapsed - self.watch.after + 1.5 * f64::from(scene.dt) > seconds;
                self.coasting.retain(|&bot| !is_last && scene.world.intent(bot).is_some_and(|it| !it.decided()));
                for (bot, holds) in &mut answers {
                    if !*holds {
                        self.coasting.remove(bot);
                    }
                    *holds &= !self.coasting.contains(bot);
                }
                let is_met = is_one_enough && answers.iter().any(|&(_, holds)| holds);
                for (bot, holds) in answers {
                    let owe = || Debt { since: elapsed, name: scene.name_of(bot).to_owned(), is_paid: false };
                    let (was_paid, is_paid) = (self.debts.get(&bot).map(|debt| debt.is_paid), holds || is_met);
                    self.cases.held += usize::from(is_paid && was_paid != Some(true));
                    self.cases.at_once += usize::from(is_paid && was_paid.is_none());
                    self.debts.entry(bot).or_insert_with(owe).is_paid = is_paid;
                    self.is_tested |= holds;
                }
                let dropped = excused.iter().filter_map(|bot| self.debts.remove(bot));
                self.cases.let_off += dropped.filter(|debt| !debt.is_paid).count();
                return self.collect_debts(scene, elapsed, seconds, is_one_enough);
            }
        };
        self.is_tested |= !answers.is_empty();
        let Some(&(bot, _)) = answers.iter().find(|&&(_, holds)| holds != wanted) else { return Ok(()) };
        let circumstance = when.as_ref().map_or(String::new(), |when| format!(" while {when}"));
        Err(Miss::of(scene, bot, format!("{that} {what}{circumstance}")))
    }

    fn collect_debts(&mut self, scene: Bots<'_>, elapsed: f64, seconds: f64, is_one_enough: bool) -> Result<(), Miss> {
        let Watch { that, when, .. } = &self.watch;
        let (tick, is_here) = (scene.world.tick(), |bot: u64| scene.world.intent(bot).is_some());
        // The clock started a step before the first look.
        let is_late = |debt: &Debt| elapsed - debt.since + 1.5 * f64::from(scene.dt) > seconds;
        for (&bot, debt) in self.debts.iter().filter(|(_, debt)| !debt.is_paid) {
            let (tick, what) = if !is_here(bot) && when.is_none() && !is_one_enough {
                (tick - 1, format!("it is gone before {that}"))
            } else if is_late(debt) && (is_here(bot) || when.is_none()) {
                let whom = if is_one_enough { " for everyone" } else { "" };
                let since = when.as_ref().map_or(String::new(), |when| format!(" of {when}"));
                (tick, format!("{that} is still false{whom} after {} s{since}", rounded(seconds)))
            } else {
                continue;
            };
            return Err(Miss { tick, bot: Some((bot, debt.name.clone())), what });
        }
        self.cases.let_off += self.debts.iter().filter(|&(&bot, debt)| !debt.is_paid && !is_here(bot)).count();
        self.debts.retain(|&bot, debt| is_here(bot) || when.is_none() && !debt.is_paid);
        Ok(())
    }
}

impl Watch {
    /// Why it says nothing, if no run put it to the test.
    pub fn why_untested(&self) -> String {
        match (&self.when, self.timing) {
            (Some(when), Timing::Within { .. }) => format!("{when} never held for long enough to tell"),
            (Some(when), _) => format!("{when} never held for any {}", self.who),
            (None, _) => format!("no {} was there for long enough to tell", self.who),
        }
    }
}

/// What is wrong with a statistic's value, if anything.
pub(super) fn out_of_bounds(name: &str, value: Option<f64>, least: Option<f64>, most: Option<f64>) -> Option<String> {
    let Some(value) = value else { return Some(format!("{} has no value", quoted(name))) };
    let below = least.filter(|&least| value < least).map(|least| format!("below {least}"));
    let beyond = below.or(most.filter(|&most| value > most).map(|most| format!("above {most}")))?;
    Some(format!("{} is {}, which is {beyond}", quoted(name), rounded(value)))
}
