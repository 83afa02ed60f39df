//! What a step has in store for nodes: moves, and signals.

use std::collections::BTreeMap;

use godot::prelude::*;
use tropism::{Intent, World};

use super::{Actor, Roster};
use crate::body::Body;
use crate::level::Scenery;
use crate::values;

/// What a bot's node has been told so far.
#[derive(Default)]
pub struct Told {
    state: String,
    states: Vec<String>,
    link: Option<String>,
    /// The last of each action.
    pub attempts: BTreeMap<String, u32>,
}

impl Told {
    pub fn skip_to(&mut self, intent: Option<Intent>) {
        self.state = intent.and_then(|it| it.state()).unwrap_or_default().to_owned();
        self.states = intent.iter().flat_map(Intent::states).map(str::to_owned).collect();
    }
}

#[derive(Default)]
pub struct News {
    moves: Vec<Move>,
    signals: Vec<(Gd<Node>, &'static str, Vec<Variant>)>,
}

struct Move {
    node: Gd<Node>,
    body: Body,
    velocity: Option<Vector2>,
    facing: Option<Vector2>,
}

fn name(text: &str) -> Variant {
    StringName::from(text).to_variant()
}

impl News {
    pub fn gather(&mut self, actor: &Actor, world: &mut World, roster: &mut Roster, scenery: &Scenery) {
        let role = &mut *actor.role().borrow_mut();
        let Some((id, intent)) = role.id.and_then(|id| Some((id, world.intent(id)?))) else { return };
        if !actor.is_running() {
            let fired = Vec::from_iter(intent.actions().map(|action| action.name().to_owned()));
            return fired.iter().for_each(|action| _ = world.refuse(id, action));
        }
        let Some(member) = roster.member_mut(id) else { return };
        let [velocity, facing] = [(role.moves, intent.velocity()), (role.turns, intent.facing())]
            .map(|(is_wanted, vector)| is_wanted.then(|| Vector2::from_array(vector)));
        member.driven = velocity;
        self.moves.extend((role.moves || role.turns).then(|| Move {
            node: member.node.clone(),
            body: member.body.clone(),
            velocity,
            facing,
        }));

        let (is_solid, told) = (member.body.is_solid(), &mut role.told);
        let mut signal = |signal, arguments| self.signals.push((actor.node.clone(), signal, arguments));
        intent.cancelled().for_each(|attempt| signal("action_cancelled", vec![name(attempt.action)]));
        if !intent.states().eq(&told.states) {
            let (old, state) = (std::mem::take(&mut told.states), std::mem::take(&mut told.state));
            told.skip_to(Some(intent));
            old.iter()
                .rev()
                .filter(|it| !told.states.contains(it))
                .for_each(|it| signal("state_exited", vec![name(it)]));
            told.states.iter().filter(|it| !old.contains(it)).for_each(|it| signal("state_entered", vec![name(it)]));
            if state != told.state {
                signal("state_changed", vec![name(&state), name(&told.state)]);
            }
        }
        for action in intent.actions() {
            told.attempts.extend(action.attempt().map(|attempt| (action.name().to_owned(), attempt)));
            let mut payload = VarDictionary::new();
            action
                .payload()
                .for_each(|(key, value)| payload.set(key, &values::variant(value, is_solid, |id| roster.node(id))));
            signal("action_fired", vec![name(action.name()), payload.to_variant()]);
        }
        if let Some(report) = intent.order_report() {
            signal("order_ended", vec![report.number.to_variant(), report.has_succeeded.to_variant()]);
        }
        let crossing = intent.crossing();
        if crossing.map(|it| it.link) != told.link.as_deref() {
            told.link = crossing.map(|it| it.link.to_owned());
            if let Some((crossing, link)) = crossing.and_then(|it| Some((it, scenery.link(it.link)?))) {
                signal("link_reached", vec![link.to_variant(), values::vector(crossing.to, false)]);
            }
        }
    }

    /// A script that hears of one may free the node that the next is for.
    pub fn deliver(self, dt: f32) {
        for Move { node, mut body, velocity, facing } in self.moves {
            if node.is_instance_valid() {
                velocity.into_iter().for_each(|velocity| body.travel(velocity, dt));
                facing.into_iter().for_each(|facing| body.face(facing));
            }
        }
        for (mut node, signal, arguments) in self.signals {
            if node.is_instance_valid() {
                node.emit_signal(signal, &arguments);
            }
        }
    }
}
