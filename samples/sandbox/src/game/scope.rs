//! Working out formulas in a running game.

use glam::Vec2;

use super::{Body, Game, Handle, State};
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
        let (scope, counting_left) = (scope.into(), &mut self.counting_left);
        formula.evaluate(&mut Facts { setup: self.setup, state: self.state, scope, counted: None, counting_left })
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
    counted: Option<Handle>,
    counting_left: &'a mut usize,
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

    fn count_where(&mut self, kinds: &KindSet, passes: impl Fn(&mut Self) -> bool) -> f32 {
        let mut count = 0u32;
        for kind in kinds.iter() {
            for handle in self.state.bodies.handles(kind).take(*self.counting_left) {
                *self.counting_left -= 1;
                self.counted = Some(handle);
                count += u32::from(passes(self));
                if *self.counting_left == 0 {
                    stats::add(&mut self.state.totals.counters, "ticks_over_budget", 1.0);
                }
            }
        }
        count as f32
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
