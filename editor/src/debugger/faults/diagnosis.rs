//! The costly part of fault finding: explaining one suspect, to clear it or to name the cause.

use glam::Vec2;
use tropism::trace::{Decision, Explanation, State, Term};
use tropism::{Place, Value, World};

use super::FaultKind;
use super::track::Symptom;
use crate::debugger::{Definition, steered_by};

/// Steps for which a shaking bot is watched, to see which terms swing.
const SHAKE_STEPS: usize = 20;
/// The longest wait for a dithering bot to show both of its states.
const SWITCH_STEPS: usize = 120;
/// Terms cancel when they come to less than this share of their lengths added up.
const CANCELLED: f32 = 0.1;
/// A term with less than this share of the pull is not named.
const MINOR: f32 = 0.15;

pub(super) struct Finding {
    pub kind: FaultKind,
    pub terms: Vec<String>,
    pub text: String,
    pub place: Option<Place>,
}

/// One suspect, and its explanations in consecutive steps.
#[derive(Clone)]
pub(super) struct Case {
    pub bot: u64,
    pub symptom: Symptom,
    pub steps: Vec<Explanation>,
}

impl Case {
    pub fn needs_more_steps(&self) -> bool {
        match &self.symptom {
            Symptom::Switching(states) => {
                self.steps.len() < SWITCH_STEPS && states.iter().any(|name| self.while_in(name).is_none())
            }
            Symptom::Shaking => self.steps.len() < SHAKE_STEPS,
            Symptom::Blocked | Symptom::Still => self.steps.is_empty(),
        }
    }

    /// `None` if the bot is doing what its behaviour means it to.
    pub fn conclude(&self, world: &World) -> Option<Finding> {
        let why = self.steps.last()?;
        match &self.symptom {
            Symptom::Switching(states) => self.dithering(states),
            _ if is_in_a_scuffle(world, why) => None,
            Symptom::Shaking => self.torn_between_targets().or_else(|| self.jitter(world)),
            Symptom::Blocked => stuck(world, why),
            Symptom::Still => cancelling(world, why),
        }
    }

    fn while_in(&self, name: &str) -> Option<(&Decision, &State)> {
        self.steps.iter().rev().find_map(|why| current(why).filter(|(_, state)| state.name == name))
    }

    fn dithering(&self, names: &[String; 2]) -> Option<Finding> {
        let mut stays = [self.while_in(&names[0])?, self.while_in(&names[1])?];
        stays.sort_by_key(|(decision, _)| decision.current);
        let is_meant = |(decision, state): &(&Decision, &State)| {
            decision.is_random || decision.ends_in.is_some() || state.then.is_some()
        };
        let terms = stays.map(|(_, state)| state.name.clone()).to_vec();
        let text =
            format!("It keeps switching between {}. A `margin` or a `min_time` would hold the choice.", listed(&terms));
        let place = Some(stays[0].1.place.clone());
        (!stays.iter().any(is_meant)).then_some(Finding { kind: FaultKind::Dithering, terms, text, place })
    }

    fn torn_between_targets(&self) -> Option<Finding> {
        let mut steering = steered_by(self.steps.last()?).into_iter().filter_map(|source| match source {
            Definition::Sense(sense) if sense.picks => Some(sense),
            _ => None,
        });
        let sense = steering.find(|sense| {
            let over_time = self.steps.iter().flat_map(|why| &why.senses).filter(|it| it.name == sense.name);
            let mut held: Vec<u64> = over_time.filter_map(|it| it.held.first()?.value.entity()).collect();
            held.dedup();
            held.windows(3).filter(|three| three[0] == three[2]).count() >= 2
        })?;
        let text = format!("`{}` keeps switching between two targets. A `margin` would hold the choice.", sense.name);
        Some(Finding {
            kind: FaultKind::Dithering,
            terms: vec![sense.name.clone()],
            text,
            place: Some(sense.place.clone()),
        })
    }

    fn jitter(&self, world: &World) -> Option<Finding> {
        let why = self.steps.last()?;
        if self.steps.iter().all(|why| cancelling(world, why).is_some()) {
            return cancelling(world, why);
        }
        let state = |why: &Explanation| why.innermost().and_then(Decision::state).map(|it| it.name.clone());
        // A change of state accounts for a turn, and many of them are reported as dithering.
        let pairs = || self.steps.windows(2).filter(|pair| pair.iter().all(|it| state(it) == state(why)));
        let mut swings = vec![0.0; why.steering.terms.len()];
        for pair in pairs().filter(|pair| Vec2::from(pair[0].velocity).dot(pair[1].velocity.into()) < 0.0) {
            let terms = pair[0].steering.terms.iter().zip(&pair[1].steering.terms);
            swings
                .iter_mut()
                .zip(terms)
                .for_each(|(swing, (before, after))| *swing += pull(before).distance(pull(after)));
        }
        let least = swings.iter().sum::<f32>() * MINOR;
        let mut swinging: Vec<(f32, &Term)> =
            swings.into_iter().zip(&why.steering.terms).filter(|it| it.0 > least).collect();
        swinging.sort_by(|a, b| b.0.total_cmp(&a.0));
        let place = Some(swinging.first()?.1.formula.place.clone());
        let terms: Vec<String> = swinging.iter().map(|(_, term)| term.formula.name.clone()).collect();
        let text = format!(
            "Its velocity reverses many times a second, swung by {}. A term that fades out, or a limit on turning, \
             would calm it.",
            listed(&terms)
        );
        Some(Finding { kind: FaultKind::Jitter, terms, text, place })
    }
}

fn current(why: &Explanation) -> Option<(&Decision, &State)> {
    let decision = why.innermost()?;
    Some((decision, decision.states.get(decision.current?)?))
}

fn pull(term: &Term) -> Vec2 {
    term.vector.map_or(Vec2::ZERO, |vector| Vec2::from(vector) * term.share)
}

fn total_pull(why: &Explanation) -> f32 {
    why.steering.terms.iter().map(|term| pull(term).length()).sum()
}

fn main_terms(why: &Explanation) -> Vec<&Term> {
    let least = total_pull(why) * MINOR;
    why.steering.terms.iter().filter(|term| !term.is_danger && pull(term).length() > least).collect()
}

/// Whether the bot is at, or pressed against, something that a main term heads for.
fn has_arrived(world: &World, why: &Explanation) -> bool {
    let radius = |id: u64| world.entity(id).map_or(0.0, |entity| entity.radius);
    let held = || why.senses.iter().flat_map(|sense| &sense.held);
    main_terms(why).iter().filter_map(|term| term.goal).any(|goal| {
        let target = held().find(|found| found.position == Some(goal)).and_then(|found| found.value.entity());
        Vec2::from(goal).distance(why.position.into()) <= 2.0 * radius(why.id) + target.map_or(radius(why.id), radius)
    })
}

/// Whether it is up against another bot that it has picked out. Shoving is part of a fight.
fn is_in_a_scuffle(world: &World, why: &Explanation) -> bool {
    let picked = why.senses.iter().filter(|sense| sense.picks).filter_map(|sense| sense.held.first()?.value.entity());
    let own_radius = world.entity(why.id).map_or(0.0, |own| own.radius);
    picked
        .filter(|&id| world.intent(id).is_some())
        .filter_map(|id| world.entity(id))
        .any(|other| Vec2::from(other.position).distance(why.position.into()) <= 2.0 * own_radius + other.radius)
}

fn stuck(world: &World, why: &Explanation) -> Option<Finding> {
    let pushing = main_terms(why);
    let terms: Vec<String> = pushing.iter().map(|term| term.formula.name.clone()).collect();
    let place = Some(pushing.first()?.formula.place.clone());
    let speed = Value::Number(Vec2::from(why.velocity).length());
    let text =
        format!("It asks for a speed of {speed} under {}, and gets nowhere: something is in its way.", listed(&terms));
    (!has_arrived(world, why)).then_some(Finding { kind: FaultKind::Stuck, terms, text, place })
}

fn cancelling(world: &World, why: &Explanation) -> Option<Finding> {
    let opposed = main_terms(why);
    let sum: Vec2 = why.steering.terms.iter().map(pull).sum();
    let is_cancelled = opposed.len() > 1 && why.steering.ring.is_empty() && sum.length() < total_pull(why) * CANCELLED;
    if !is_cancelled || has_arrived(world, why) {
        return None;
    }
    let terms: Vec<String> = opposed.iter().map(|term| term.formula.name.clone()).collect();
    let text = format!(
        "{} cancel out, so it goes nowhere. Weaken one, or let `combine: Ring()` find a way round.",
        listed(&terms)
    );
    Some(Finding { kind: FaultKind::Cancelling, terms, text, place: Some(opposed[0].formula.place.clone()) })
}

/// "`a`, `b` and `c`".
fn listed(names: &[String]) -> String {
    let quoted: Vec<String> = names.iter().map(|name| format!("`{name}`")).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}
