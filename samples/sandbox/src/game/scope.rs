//! Working out formulas in a running game.

use super::{Body, Game, Handle, State};
use crate::format::{AttributeId, Formula, Inputs, KindSet, Role, Setup};
use crate::space::FARTHEST;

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
        formula.evaluate(&mut Facts { setup: self.setup, state: self.state, scope: scope.into() })
    }

    /// A length, speed or time: never negative and never huge.
    pub fn measure(&mut self, formula: &Formula, scope: impl Into<Scope>) -> f32 {
        self.number(formula, scope).clamp(0.0, FARTHEST)
    }

    pub fn holds(&mut self, formula: &Formula, scope: impl Into<Scope>) -> bool {
        self.number(formula, scope) != 0.0
    }
}

struct Facts<'a> {
    setup: &'a Setup,
    state: &'a mut State,
    scope: Scope,
}

impl Facts<'_> {
    fn body(&self, role: Role) -> Option<&Body> {
        let handle = if role == Role::Own { self.scope.own } else { self.scope.target };
        handle.map(|handle| &self.state.bodies[handle])
    }
}

impl Inputs for Facts<'_> {
    fn attribute(&self, role: Role, id: AttributeId) -> f32 {
        self.body(role).and_then(|body| body.value(id)).unwrap_or(0.0)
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
