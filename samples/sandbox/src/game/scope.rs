//! Working out formulas in a running game.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use tropism::Value;

use super::{Body, Cause, Game, Handle, State};
use crate::format::{AttributeId, Formula, Inputs, KindSet, Role, Setup};
use crate::space::FARTHEST;
use crate::stats;

/// Whom `self` and `target` mean.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub own: Option<Handle>,
    pub target: Option<Handle>,
}

impl From<Handle> for Scope {
    fn from(own: Handle) -> Self {
        Self { own: Some(own), target: None }
    }
}

impl Game<'_> {
    pub fn number(&mut self, formula: &Formula, scope: impl Into<Scope>) -> f32 {
        let (scope, counting) = (scope.into(), &mut self.counting);
        formula.evaluate(&mut Facts {
            setup: self.setup,
            state: self.state,
            scope,
            cause: &self.cause,
            counted: None,
            counting,
        })
    }

    /// A length, speed or time: never negative and never huge.
    pub fn measure(&mut self, formula: &Formula, scope: impl Into<Scope>) -> f32 {
        self.number(formula, scope).clamp(0.0, FARTHEST)
    }

    pub fn holds(&mut self, formula: &Formula, scope: impl Into<Scope>) -> bool {
        self.number(formula, scope) != 0.0
    }
}

/// What `count(… where …)` has found in this tick.
pub(super) struct Counting {
    /// The bodies that it may still ask.
    pub left: usize,
    pub known: BTreeMap<usize, Tally>,
}

/// The bodies that pass a test which is about nothing but themselves.
#[derive(Default)]
pub(super) struct Tally {
    passing: BTreeSet<Handle>,
    /// How many of the changes to bodies it has taken in.
    changes: usize,
}

struct Facts<'a> {
    setup: &'a Setup,
    state: &'a mut State,
    scope: Scope,
    cause: &'a Cause,
    counted: Option<Handle>,
    counting: &'a mut Counting,
}

impl Facts<'_> {
    fn body(&self, role: Role) -> Option<&Body> {
        let handle = match role {
            Role::Own => self.scope.own,
            Role::Target => self.scope.target,
            Role::Counted => self.counted,
        };
        handle.map(|handle| &self.state.bodies[handle])
    }

    /// `None` once this tick's counting is used up.
    fn ask(&mut self, handle: Handle, passes: &impl Fn(&mut Self) -> bool) -> Option<bool> {
        self.counting.left = self.counting.left.checked_sub(1)?;
        if self.counting.left == 0 {
            stats::add(&mut self.state.totals.counters, "ticks_over_budget", 1.0);
        }
        self.counted = Some(handle);
        Some(passes(self))
    }
}

impl Inputs for Facts<'_> {
    fn attribute(&self, role: Role, id: AttributeId) -> f32 {
        self.body(role).and_then(|body| body.value(id)).unwrap_or(0.0)
    }

    fn param(&self, index: usize) -> f32 {
        self.state.tuning.value(self.setup, index)
    }

    fn carried(&self, name: &str, axis: Option<usize>) -> f32 {
        match (self.cause.get(name), axis) {
            (Some(&Value::Number(number)), None) => number,
            (Some(&Value::Bool(is_true)), None) => is_true.into(),
            (Some(Value::Vector(point)), Some(axis)) => point[axis],
            _ => 0.0,
        }
    }

    fn radius(&self, role: Role) -> f32 {
        self.body(role).map_or(0.0, |body| body.radius)
    }

    fn distance(&self) -> f32 {
        let both = self.body(Role::Own).zip(self.body(Role::Target));
        both.map_or(0.0, |(own, target)| own.position.distance(target.position))
    }

    fn speed(&self, role: Role) -> f32 {
        self.body(role).map_or(0.0, |body| body.velocity.length())
    }

    fn count(&self, kinds: &KindSet) -> f32 {
        kinds.iter().map(|kind| self.state.bodies.of(kind).len()).sum::<usize>() as f32
    }

    fn count_where(&mut self, kinds: &KindSet, key: Option<usize>, passes: impl Fn(&mut Self) -> bool) -> f32 {
        let bodies = &mut self.state.bodies;
        let all = || kinds.iter().map(|kind| bodies.handles(kind)).collect::<Vec<_>>().into_iter().flatten();
        let Some(key) = key else {
            return all().map_while(|handle| self.ask(handle, &passes)).filter(|&passed| passed).count() as f32;
        };
        if bodies.changed.is_none() {
            self.counting.known.clear();
        }
        let (mut tally, stale): (_, Vec<_>) = match self.counting.known.remove(&key).zip(bodies.changed.as_ref()) {
            Some((tally, changed)) => {
                let stale = changed[tally.changes..].iter().copied().filter(|handle| kinds.contains(handle.kind()));
                (tally, stale.collect())
            }
            None => (Tally::default(), all().take(self.counting.left).collect()),
        };
        tally.changes = bodies.changed.get_or_insert_default().len();
        for handle in stale {
            _ = if self.ask(handle, &passes) == Some(true) {
                tally.passing.insert(handle)
            } else {
                tally.passing.remove(&handle)
            };
        }
        self.counting.known.entry(key).or_insert(tally).passing.len() as f32
    }

    fn position(&self, role: Role) -> Vec2 {
        self.body(role).map_or(Vec2::ZERO, |body| body.position)
    }

    fn is_inside(&self, role: Role, zone: usize) -> bool {
        self.body(role).is_some_and(|body| self.setup.zones[zone].contains(body.position))
    }

    fn score(&self, team: u16) -> f32 {
        self.state.totals.score.get(&team).map_or(0.0, |&points| points as f32)
    }

    fn time(&self) -> f32 {
        self.state.round_time(self.setup)
    }

    fn dt(&self) -> f32 {
        self.setup.dt()
    }

    fn wave(&self) -> f32 {
        self.state.wave.number as f32
    }

    fn round(&self) -> f32 {
        self.state.round.number as f32
    }

    fn random(&mut self) -> f32 {
        self.state.random.share()
    }
}
