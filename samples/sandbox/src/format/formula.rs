//! Amounts and conditions that are worked out while the game runs.

use glam::Vec2;

use super::{AttributeId, KindSet};

/// Results are kept within this, so that nothing downstream overflows.
const LARGEST: f32 = 1e9;

/// What a formula may mention, given where it is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Knows {
    Arena,
    Body,
    BodyAndTarget,
}

/// Whose attribute is meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Own,
    Target,
    /// The body that a `count` is looking at.
    Counted,
}

/// What the game tells a formula.
pub trait Inputs {
    fn attribute(&self, role: Role, id: AttributeId) -> f32;
    fn param(&self, index: usize) -> f32;
    /// Of the action that set the effect off: a number, or one coordinate of a point.
    fn carried(&self, name: &str, axis: Option<usize>) -> f32;
    fn radius(&self, role: Role) -> f32;
    fn distance(&self) -> f32;
    fn speed(&self, role: Role) -> f32;
    fn position(&self, role: Role) -> Vec2;
    fn is_inside(&self, role: Role, zone: usize) -> bool;
    fn count(&self, kinds: &KindSet) -> f32;
    /// `passes` is asked once for each body, which is then [`Role::Counted`]. A test that is about
    /// nothing else has a `key`, and need not be asked again until the body changes.
    fn count_where(&mut self, kinds: &KindSet, key: Option<usize>, passes: impl Fn(&mut Self) -> bool) -> f32;
    fn score(&self, team: u16) -> f32;
    /// Seconds since the round began.
    fn time(&self) -> f32;
    fn dt(&self) -> f32;
    fn wave(&self) -> f32;
    fn round(&self) -> f32;
    /// From 0 up to 1.
    fn random(&mut self) -> f32;
}

#[derive(Clone, Debug)]
pub struct Formula {
    /// As written, and then the values of its params, to tell whether a reload changed it.
    pub text: String,
    pub(super) term: Term,
}

#[derive(Clone, Debug)]
pub(super) enum Term {
    Number(f32),
    Attribute(Role, AttributeId),
    Param(usize),
    Carried(String, Option<usize>),
    Radius(Role),
    Moving(Role),
    /// 0 is x and 1 is y.
    Coordinate(Role, usize),
    Inside(Role, usize),
    Count(KindSet),
    CountWhere(KindSet, Box<Term>),
    Distance,
    Time,
    Dt,
    Wave,
    Round,
    Score(Box<Term>),
    Random(Box<[Term; 2]>),
    Unary(fn(f32) -> f32, Box<Term>),
    Binary(Operation, Box<[Term; 2]>),
}

pub(super) type Operation = fn(f32, f32) -> f32;

impl Formula {
    pub fn constant(number: f32) -> Self {
        Self { text: number.to_string(), term: Term::Number(number) }
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.term, Term::Number(_))
    }

    /// Whether two evaluations with the same inputs can differ.
    pub fn is_random(&self) -> bool {
        self.term.is_random()
    }

    /// What it usually comes to, if the file tells.
    pub fn typical(&self, params: &[tropism::Param]) -> Option<f32> {
        self.term.typical(params)
    }

    /// Always finite: what has no value counts as 0. True is 1 and false is 0.
    pub fn evaluate(&self, inputs: &mut impl Inputs) -> f32 {
        match self.term {
            Term::Number(number) if number.abs() <= LARGEST => number,
            _ => self.term.evaluate(inputs),
        }
    }
}

impl Term {
    fn typical(&self, params: &[tropism::Param]) -> Option<f32> {
        Some(match self {
            Self::Number(number) => *number,
            Self::Param(index) => params.get(*index)?.value,
            Self::Random(ends) => ends[0].typical(params)?.midpoint(ends[1].typical(params)?),
            Self::Binary(operation, sides) => operation(sides[0].typical(params)?, sides[1].typical(params)?),
            _ => return None,
        })
    }

    fn is_random(&self) -> bool {
        match self {
            Self::Random(_) => true,
            Self::Score(term) | Self::CountWhere(_, term) | Self::Unary(_, term) => term.is_random(),
            Self::Binary(_, terms) => terms.iter().any(Self::is_random),
            _ => false,
        }
    }

    fn is_only_about_counted(&self) -> bool {
        match self {
            Self::Number(_) | Self::Param(_) | Self::Dt => true,
            Self::Attribute(role, _)
            | Self::Radius(role)
            | Self::Moving(role)
            | Self::Coordinate(role, _)
            | Self::Inside(role, _) => matches!(role, Role::Counted),
            Self::Unary(_, term) => term.is_only_about_counted(),
            Self::Binary(_, terms) => terms.iter().all(Self::is_only_about_counted),
            _ => false,
        }
    }

    fn evaluate(&self, inputs: &mut impl Inputs) -> f32 {
        let value = match self {
            Self::Number(number) => *number,
            Self::Attribute(role, id) => inputs.attribute(*role, *id),
            Self::Param(index) => inputs.param(*index),
            Self::Carried(name, axis) => inputs.carried(name, *axis),
            Self::Radius(role) => inputs.radius(*role),
            Self::Moving(role) => inputs.speed(*role),
            Self::Count(kinds) => inputs.count(kinds),
            Self::CountWhere(kinds, test) => {
                let key = test.is_only_about_counted().then(|| std::ptr::from_ref(self).addr());
                inputs.count_where(kinds, key, |inputs| test.evaluate(inputs) != 0.0)
            }
            Self::Coordinate(role, axis) => inputs.position(*role)[*axis],
            Self::Inside(role, zone) => f32::from(inputs.is_inside(*role, *zone)),
            Self::Distance => inputs.distance(),
            Self::Time => inputs.time(),
            Self::Dt => inputs.dt(),
            Self::Wave => inputs.wave(),
            Self::Round => inputs.round(),
            Self::Score(team) => {
                let team = team.evaluate(inputs);
                inputs.score(team as u16)
            }
            Self::Random(ends) => {
                let (low, high) = (ends[0].evaluate(inputs), ends[1].evaluate(inputs));
                low + (high - low) * inputs.random()
            }
            Self::Unary(operation, term) => operation(term.evaluate(inputs)),
            Self::Binary(operation, terms) => operation(terms[0].evaluate(inputs), terms[1].evaluate(inputs)),
        };
        if value.is_finite() { value.clamp(-LARGEST, LARGEST) } else { 0.0 }
    }
}
