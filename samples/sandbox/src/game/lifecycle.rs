//! Birth, harm and death.

use glam::Vec2;
use tropism::Value;

use super::body::{Attribute, Timer};
use super::{Body, Game, Handle, News, Origin, Scope};
use crate::FlashShape;
use crate::format::{AttributeId, Formula, MAX_BODIES};
use crate::space::{greater, lesser};

/// How a new body differs from its kind.
#[derive(Default)]
pub struct Birth {
    pub team: u16,
    pub facing: Option<Vec2>,
    pub drive: Option<Vec2>,
    pub origin: Option<Origin>,
    pub owner: Option<u64>,
}

impl<'a> Game<'a> {
    /// `place` is asked where the body goes once its size is known. `None` if the arena is full.
    pub fn spawn(&mut self, kind: usize, birth: Birth, place: impl FnOnce(&mut Self, f32) -> Vec2) -> Option<Handle> {
        if self.state.bodies.total() >= MAX_BODIES {
            return None;
        }
        self.state.last_id += 1;
        let body = Body {
            id: self.state.last_id,
            team: birth.team,
            origin: birth.origin,
            owner: birth.owner,
            drive: birth.drive.unwrap_or_default(),
            timers: vec![Timer::default(); self.setup.kinds[kind].effects.len()],
            ..Body::default()
        };
        let handle = self.state.bodies.add(kind, body);
        let kind = self.kind(handle);
        for &(id, ref usual) in &kind.attributes {
            let base = self.number(starting_value(self.setup, birth.origin, id, usual), handle);
            self.state.bodies.without_waking(handle).attributes.push(Attribute::new(id, base));
        }
        let radius = self.measure(&kind.radius, handle);
        let position = place(self, radius);
        let facing = birth.facing.unwrap_or_else(|| self.state.random.direction());
        let drift = kind.drift.as_ref().map(|speed| facing * self.measure(speed, handle));
        let expires = self.end_of_life(handle);
        let body = self.state.bodies.without_waking(handle);
        body.drive = birth.drive.or(drift).unwrap_or_default();
        (body.radius, body.position, body.facing, body.velocity, body.expires) =
            (radius, position, facing, body.drive, expires);

        if let Some(origin) = birth.origin {
            self.state.spawners[usize::from(origin.spawn)].alive += 1;
        }
        if let Some(tally) = self.tally(handle) {
            tally.spawns += 1;
        }
        self.enrol(handle);
        self.introduce(handle);
        Some(handle)
    }

    pub(super) fn end_of_life(&mut self, handle: Handle) -> Option<u64> {
        let seconds = self.measure(self.kind(handle).lasts.as_ref()?, handle);
        Some(self.after(seconds))
    }

    /// Gives a new body to the runtime.
    fn introduce(&mut self, handle: Handle) {
        let kind = self.kind(handle);
        let behaviour = kind.behaviour.map(|index| self.state.behaviours[index]);
        let body = self.state.bodies.without_waking(handle);
        body.reported = body.to_report();
        let (id, owner) = (body.id, body.owner);
        let tags: Vec<&str> = kind.tags.iter().map(String::as_str).collect();
        let mut spawn =
            tropism::Spawn { tags: &tags, team: body.team, radius: body.radius, behaviour, ..Default::default() };
        (spawn.position, spawn.velocity, spawn.heading) =
            (body.position.into(), body.velocity.into(), body.facing.into());
        let result = self.world.spawn(id, spawn);
        self.check(result);
        if let Some(owner) = owner {
            let result = self.world.set_attribute(id, self.cache.owner, Value::Entity(owner));
            self.check(result);
        }
        self.report_settings(handle);
        self.report_attributes(handle);
    }

    /// Keeps `x` between 0 and `max_x` in a body that has both. With no `hp` left, it dies.
    pub fn set_attribute(&mut self, handle: Handle, id: AttributeId, base: f32, cause: Option<Handle>) {
        let body = &self.state.bodies[handle];
        let ceiling = self.setup.ceilings[id.index()].and_then(|ceiling| body.value(ceiling));
        let base = ceiling.map_or(base, |ceiling| greater(lesser(base, ceiling), 0.0));
        if body.base(id).is_some_and(|old| old != base) {
            self.state.bodies[handle].set_base(id, base);
        }
        if id == AttributeId::HP && self.state.bodies[handle].value(id).is_some_and(|hp| hp <= 0.0) {
            self.kill(handle, cause);
        }
    }

    pub fn change_attribute(&mut self, handle: Handle, id: AttributeId, by: f32, cause: Option<Handle>) {
        if let Some(base) = self.state.bodies[handle].base(id) {
            self.set_attribute(handle, id, base + by, cause);
        }
    }

    /// Who answers for what a body does: whoever fired it, if it is a projectile.
    fn culprit(&self, handle: Handle) -> Handle {
        let shooter = self.state.bodies[handle].owner.filter(|_| self.kind(handle).hits.is_some());
        shooter.and_then(|id| self.state.bodies.find(id)).unwrap_or(handle)
    }

    pub fn damage(&mut self, victim: Handle, amount: f32, by: Handle) {
        let body = &self.state.bodies[victim];
        if body.is_dead || body.value(AttributeId::HP).is_none() {
            return;
        }
        if body.is(AttributeId::INVULNERABLE) {
            return self.count("hits_avoided", 1);
        }
        let lost = f64::from(lesser(amount, greater(body.value(AttributeId::HP).unwrap_or_default(), 0.0)));
        self.flash(by, FlashShape::Line { from: self.state.bodies[by].position.into(), to: body.position.into() });
        let attacker = self.culprit(by);
        self.tally(attacker).into_iter().for_each(|tally| tally.damage_dealt += lost);
        self.tally(victim).into_iter().for_each(|tally| tally.damage_taken += lost);
        self.announce(News::Hit, attacker, Some(victim));
        self.announce(News::Hurt, victim, Some(attacker));
        self.change_attribute(victim, AttributeId::HP, -amount, Some(by));
    }

    pub fn kill(&mut self, victim: Handle, by: Option<Handle>) {
        if std::mem::replace(&mut self.state.bodies.without_waking(victim).is_dead, true) {
            return;
        }
        self.dead.push(victim);
        let killer = by.map(|by| self.culprit(by)).filter(|&killer| killer != victim);
        self.announce(News::Death, victim, killer);
        if let Some(killer) = killer {
            self.announce(News::Kill, killer, Some(victim));
            let was_alive = self.kind(victim).is_driven() || self.state.bodies[victim].value(AttributeId::HP).is_some();
            if let Some(tally) = self.tally(killer).filter(|_| was_alive) {
                tally.kills += 1;
            }
        }
        if let Some(tally) = self.tally(victim) {
            tally.deaths += 1;
            let body = &self.state.bodies[victim];
            self.flash(victim, FlashShape::Ring { center: body.position.into(), radius: 2.0 * body.radius });
        }
    }

    fn announce(&mut self, news: News, to: Handle, other: Option<Handle>) {
        if !self.kind(to).effects.is_empty() {
            self.news.push((news, to, other));
        }
    }

    /// Takes away this tick's dead and books their respawns. Handles are stale afterwards.
    pub fn clear_dead(&mut self) {
        let mut dead = std::mem::take(&mut self.dead);
        dead.sort_unstable();
        for handle in dead.into_iter().rev() {
            let Some(Origin { spawn, member }) = self.remove(handle).origin else { continue };
            if let Some(delay) = &self.setup.spawns[usize::from(spawn)].respawn {
                let delay = self.measure(delay, Scope::default());
                let due = self.after(delay);
                self.state.spawners[usize::from(spawn)].waiting.insert((due, member));
            }
        }
    }

    /// Takes a body away without its dying.
    pub fn remove(&mut self, handle: Handle) -> Body {
        let body = self.state.bodies.remove(handle);
        if let Some(origin) = body.origin {
            self.state.spawners[usize::from(origin.spawn)].alive -= 1;
        }
        let result = self.world.despawn(body.id);
        self.check(result);
        body
    }
}

/// The formula for an attribute at birth: the spawn's, or else the kind's `usual`.
pub(super) fn starting_value<'a>(
    setup: &'a crate::format::Setup,
    origin: Option<Origin>,
    id: AttributeId,
    usual: &'a Formula,
) -> &'a Formula {
    let overrides = origin.map_or(&[][..], |origin| &setup.spawns[usize::from(origin.spawn)].attributes);
    overrides.iter().find(|&&(other, _)| other == id).map_or(usual, |(_, formula)| formula)
}
