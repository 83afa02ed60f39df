//! Decides whether an effect that was set off happens, and to whom.

use glam::Vec2;
use tropism::level::Blocks;

use super::deeds;
use crate::format::{Effect, Search, Side, Trigger, Who};
use crate::game::{Game, Handle, Scope};
use crate::stats;

/// What one step costs, against a visit to a body in a search.
const STEP_WORK: usize = 8;
/// The same for looking along a line.
const LOOK_WORK: usize = 8;

/// Who sets an effect off, at whom and which way.
#[derive(Clone, Copy)]
pub struct Occasion {
    pub own: Handle,
    pub target: Option<Handle>,
    /// A target that is a place rather than a body.
    pub point: Option<Vec2>,
    pub direction: Option<Vec2>,
}

impl Occasion {
    pub fn new(own: Handle, target: Option<Handle>) -> Self {
        Self { own, target, point: None, direction: None }
    }

    /// The direction that was given, or else toward the target, or else straight ahead.
    pub fn aim(&self, game: &Game) -> Vec2 {
        let own = &game.state.bodies[self.own];
        let to_target = || (game.state.bodies[self.target?].position - own.position).try_normalize();
        self.direction.or_else(to_target).unwrap_or(own.facing)
    }
}

impl From<Occasion> for Scope {
    fn from(occasion: Occasion) -> Self {
        Self { own: Some(occasion.own), target: occasion.target }
    }
}

/// Tries each of a body's effects whose trigger matches. `None` if there are none, or else whether
/// any happened.
pub fn set_off(game: &mut Game, occasion: Occasion, matches: impl Fn(&Trigger) -> bool) -> Option<bool> {
    let mut outcome = None;
    for (slot, &effect) in game.kind(occasion.own).effects.iter().enumerate() {
        if matches(&game.setup.effects[effect].on) {
            *outcome.get_or_insert(false) |= attempt(game, slot, occasion);
        }
    }
    outcome
}

/// `slot` counts among the effects of the body's kind.
pub fn attempt(game: &mut Game, slot: usize, mut occasion: Occasion) -> bool {
    let own = occasion.own;
    let effect = &game.setup.effects[game.kind(own).effects[slot]];
    if game.state.tick < game.state.bodies[own].timers[slot].ready_at || !game.spend(STEP_WORK) {
        return false;
    }
    if let Some(search) = &effect.target {
        let found = find(game, search, occasion);
        let asked_for = occasion.target.filter(|target| found.contains(target));
        occasion.target = asked_for.or_else(|| game.nearest(game.state.bodies[own].position, found));
        if occasion.target.is_none() {
            return false;
        }
    }
    if !game.holds(&effect.when, occasion) {
        return false;
    }
    let cost: Vec<_> = effect.cost.iter().map(|(id, amount)| (*id, game.number(amount, occasion))).collect();
    if cost.iter().any(|&(id, amount)| game.state.bodies[own].value(id).is_none_or(|has| has < amount)) {
        return false;
    }
    for (id, amount) in cost {
        game.change_attribute(own, id, -amount, None);
    }
    let cooldown = game.measure(&effect.cooldown, occasion);
    game.state.bodies.without_waking(own).timers[slot].ready_at = game.after(cooldown);
    if effect.takes.is_some() || effect.fails_when.is_some() {
        super::timed::begin(game, effect, occasion);
    } else {
        take_steps(game, effect, occasion);
    }
    true
}

pub fn take_steps(game: &mut Game, effect: &Effect, occasion: Occasion) {
    stats::add(&mut game.state.totals.effects, &effect.name, 1);
    for step in &effect.steps {
        for subject in subjects(game, &step.who, occasion) {
            if game.spend(STEP_WORK) {
                deeds::perform(game, &step.deed, subject, occasion);
            }
        }
    }
}

fn subjects(game: &mut Game, who: &Who, occasion: Occasion) -> Vec<Handle> {
    let own = &game.state.bodies[occasion.own];
    let position = own.position;
    Vec::from_iter(match who {
        Who::Own => Some(occasion.own),
        Who::Target => occasion.target,
        Who::Owner => own.owner.and_then(|id| game.state.bodies.find(id)),
        Who::Nearest(search) => {
            let found = find(game, search, occasion);
            game.nearest(position, found)
        }
        Who::Everyone(search) => return find(game, search, occasion),
    })
}

fn find(game: &mut Game, search: &Search, occasion: Occasion) -> Vec<Handle> {
    let (within, center) = (game.measure(&search.within, occasion.own), game.state.bodies[occasion.own].position);
    let mut found = game.touching(search.kinds.iter(), center, within);
    if !search.through_walls && !game.spend(found.len() * LOOK_WORK) {
        return Vec::new();
    }
    let (own, aim) = (&game.state.bodies[occasion.own], occasion.aim(game));
    found.retain(|&handle| {
        let other = &game.state.bodies[handle];
        handle != occasion.own
            && (search.side == Side::Any || (search.side == Side::Friends) == own.is_friend_of(other))
            && search.cone.is_none_or(|cosine| (other.position - center).normalize_or(aim).dot(aim) >= cosine)
            && (search.through_walls
                || game.state.terrain.solids(game.world, Blocks::SHOTS).is_clear(center, other.position))
    });
    if let Some(condition) = &search.condition {
        found.retain(|&other| game.holds(condition, Scope { own: Some(occasion.own), target: Some(other) }));
    }
    found
}
