//! What each step of an effect does.

use glam::Vec2;
use tropism::contract::ValueType;
use tropism::{Event, Order, Value};

use super::effects::Occasion;
use super::ground;
use super::placing::{self, Request};
use crate::FlashShape;
use crate::format::{Deed, Errand, Formula, Launch};
use crate::game::{Birth, Buff, Game, Handle, Scope, Shove};
use crate::space::{FARTHEST, unit_at};

const MOST_LAUNCHED: u32 = 1000;
/// What a new body or an event costs, against a visit to a body in a search.
const CREATION_WORK: usize = 400;

pub fn perform(game: &mut Game, deed: &Deed, subject: Handle, occasion: Occasion) {
    let own = occasion.own;
    // In a step's formulas, `target` is whoever else the step acts on.
    let scope = Scope { own: Some(own), target: if subject == own { occasion.target } else { Some(subject) } };
    let position = game.state.bodies[subject].position;
    match deed {
        Deed::Damage(amount) => {
            let amount = game.measure(amount, scope);
            game.damage(subject, amount, own);
        }
        Deed::Change(id, by) => {
            let by = game.number(by, scope);
            game.change_attribute(subject, *id, by, Some(own));
        }
        Deed::Set(id, to) => {
            let to = game.number(to, scope);
            game.set_attribute(subject, *id, to, Some(own));
        }
        Deed::Buff { name, lasts, changes } => {
            let changes = changes.iter().map(|(id, how, amount)| (*id, *how, game.number(amount, scope))).collect();
            let lasts = game.measure(lasts, scope);
            let buff = Buff { name: name.clone(), until: game.after(lasts), changes };
            game.state.bodies[subject].add_buff(buff);
        }
        Deed::Push { distance, over } => {
            let source = if subject == own { occasion.target } else { Some(own) };
            let is_carried = game.kind(own).hits.is_some();
            let away = source.and_then(|source| (position - game.state.bodies[source].position).try_normalize());
            let direction = if is_carried { game.state.bodies[own].facing } else { away.unwrap_or(occasion.aim(game)) };
            shove(game, subject, direction, distance, *over, scope);
        }
        Deed::Dash { distance, over } => shove(game, subject, occasion.aim(game), distance, *over, scope),
        Deed::Teleport(place) => {
            let request = Request { radius: game.state.bodies[subject].radius, ..around(game, occasion) };
            let to = placing::choose(game, place, request);
            game.state.bodies[subject].position = to;
            game.flash(subject, FlashShape::Line { from: position.into(), to: to.into() });
        }
        Deed::Turn(degrees) => {
            let turn = unit_at(game.number(degrees, scope).to_radians());
            let body = &mut game.state.bodies[subject];
            body.facing = turn.rotate(body.facing).normalize_or(body.facing);
        }
        Deed::Order(errand) => order(game, errand, subject, occasion),
        Deed::Destroy => game.kill(subject, Some(own)),
        Deed::Spawn(what) => launch(game, what, occasion),
        Deed::Emit { event, range, value } => {
            let (range, value) = (game.measure(range, scope), game.number(value, scope));
            let place = around(game, occasion).target.map(Into::into);
            let body = &game.state.bodies[subject];
            let (name, position, source, team) = (event.clone(), position.into(), Some(body.id), body.team);
            let result =
                game.world.emit(Event { name, position, range, source, team, value, place, ..Default::default() });
            game.check(result);
            game.spend(CREATION_WORK);
            game.flash(subject, FlashShape::Noise { center: position, radius: range, name: event.clone() });
        }
        Deed::Score(points) => {
            let points = game.number(points, scope);
            game.score(game.state.bodies[subject].team, points);
        }
        Deed::Switch { piece, on } => {
            let is_on = game.holds(on, scope);
            ground::switch(game, piece, is_on);
        }
        Deed::Flash(radius) => {
            let radius = game.measure(radius, scope);
            game.flash(own, FlashShape::Ring { center: position.into(), radius });
        }
    }
}

fn around(game: &Game, occasion: Occasion) -> Request<'static> {
    Request {
        here: game.state.bodies[occasion.own].position,
        direction: occasion.aim(game),
        target: occasion.target.map(|target| game.state.bodies[target].position).or(occasion.point),
        ..Request::default()
    }
}

fn order(game: &mut Game, errand: &Errand, subject: Handle, occasion: Occasion) {
    let (id, radius) = (game.state.bodies[subject].id, game.state.bodies[subject].radius);
    let behaviour = game.world.intent(id).and_then(|intent| game.world.behaviour(intent.behaviour()));
    let mut orders = behaviour.into_iter().flat_map(|behaviour| behaviour.contract().orders);
    let Some((name, declared)) = orders.find(|(name, _)| *name == errand.name) else { return };
    let mut values = Vec::new();
    for (key, kind) in &declared {
        let number = errand.numbers.iter().find(|it| it.0 == *key).map(|(_, formula)| game.number(formula, occasion));
        let value = match kind {
            ValueType::Vector => Some(Value::Vector(
                placing::choose(game, &errand.at, Request { radius, ..around(game, occasion) }).into(),
            )),
            ValueType::Entity => occasion.target.map(|target| Value::Entity(game.state.bodies[target].id)),
            ValueType::Bool => number.map(|number| Value::Bool(number != 0.0)),
            _ => number.map(Value::Number),
        };
        values.extend(value.map(|value| (key.as_str(), value)));
    }
    game.spend(CREATION_WORK);
    // A bot whose queue is full lets it pass.
    game.world.order(id, Order { name: &name, values: &values, is_queued: errand.is_queued, ..Order::default() }).ok();
}

fn shove(game: &mut Game, subject: Handle, direction: Vec2, distance: &Formula, over: f32, scope: Scope) {
    let distance = game.number(distance, scope).clamp(-FARTHEST, FARTHEST);
    let ticks = game.setup.ticks(over).max(1);
    let velocity = direction * distance / (ticks as f32 * game.setup.dt());
    game.state.bodies[subject].shove = Some(Shove { velocity, until: game.state.tick + ticks });
}

/// One body strays at random within the spread, and several fan out evenly across it.
fn launch(game: &mut Game, what: &Launch, occasion: Occasion) {
    let count = (game.measure(&what.count, occasion) as u32).min(MOST_LAUNCHED);
    let (request, parent) = (around(game, occasion), &game.state.bodies[occasion.own]);
    let (owner, team) = (Some(parent.id), game.setup.kinds[what.kind].team.unwrap_or(parent.team));
    let flies = game.setup.kinds[what.kind].hits.is_some();
    for member in 0..count {
        if !game.spend(CREATION_WORK) {
            break;
        }
        let share = if count == 1 { game.state.random.share() } else { (member as f32 + 0.5) / count as f32 };
        let direction = unit_at((share - 0.5) * what.spread).rotate(request.direction);
        let speed = game.measure(&what.speed, occasion);
        let drive = (speed > 0.0).then_some(direction * speed);
        let birth = Birth { team, facing: Some(direction), drive, owner, origin: None };
        game.spawn(what.kind, birth, |game, radius| {
            placing::choose(game, &what.at, Request { radius, member, direction, flies, ..request })
        });
    }
}
