//! Each `TropismBot` in the tree, and making its parent's entity the bot that it asks for.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use godot::prelude::*;
use tropism::{BehaviourId, World};

use super::library::Library;
use super::news::Told;
use super::roster::Roster;
use crate::output;
use crate::resource::TropismBehaviour;

/// The longest think interval that there is.
pub const SELDOMEST: u32 = 3600;

/// What a bot's node and the stage both know. The stage cannot ask the node, which may be the one that is calling it.
pub type SharedRole = Rc<RefCell<Role>>;

#[derive(Default)]
pub struct Role {
    pub resource: Option<Gd<TropismBehaviour>>,
    pub name: String,
    pub params: BTreeMap<String, f32>,
    pub moves: bool,
    pub turns: bool,
    pub think_interval: u32,
    pub shows_reasons: bool,
    pub is_changed: bool,
    pub must_restart: bool,
    pub is_enrolled: bool,
    /// Its parent's entity, while that is this bot.
    pub id: Option<u64>,
    pub told: Told,
}

impl Role {
    pub fn shared() -> SharedRole {
        Rc::new(RefCell::new(Self { moves: true, think_interval: 1, ..Self::default() }))
    }
}

pub struct Actor {
    pub node: Gd<Node>,
    role: SharedRole,
    /// What the world has been told.
    behaviour: Option<BehaviourId>,
    params: BTreeMap<String, f32>,
    is_paused: bool,
}

impl Actor {
    pub fn new(node: Gd<Node>, role: &SharedRole) -> Self {
        Self { node, role: role.clone(), behaviour: None, params: BTreeMap::new(), is_paused: false }
    }

    pub fn role(&self) -> &SharedRole {
        &self.role
    }

    pub fn plays(&self, role: &SharedRole) -> bool {
        Rc::ptr_eq(&self.role, role)
    }

    pub fn is_thinking(&self) -> bool {
        self.role.borrow().id.is_some() && self.is_running()
    }

    pub fn is_running(&self) -> bool {
        !self.is_paused
    }

    /// False once its node has left the tree.
    pub fn keep_up(&mut self, world: &mut World, roster: &mut Roster, library: &mut Library) -> bool {
        let role = self.role.clone();
        let role = &mut *role.borrow_mut();
        let is_in_tree = self.node.is_instance_valid() && self.node.is_inside_tree();
        let parent = is_in_tree.then(|| self.node.get_parent()).flatten().filter(|_| role.resource.is_some());
        let id = parent.and_then(|parent| roster.track(world, parent));
        if let Some(old) = role.id.filter(|&old| Some(old) != id) {
            world.set_behaviour(old, None).ok();
            (role.id, self.behaviour) = (None, None);
        }
        role.is_enrolled &= is_in_tree;
        let Some(id) = id else { return is_in_tree };
        let is_paused = !self.node.can_process();
        if role.id.is_none() || role.is_changed || role.must_restart || is_paused != self.is_paused {
            self.is_paused = is_paused;
            self.apply(id, role, world, library);
            let radius = self.behaviour.and_then(|it| world.behaviour(it)).map_or(0.0, |it| it.body_radius());
            roster
                .member_mut(id)
                .filter(|it| it.stock_radius == 0.0)
                .into_iter()
                .for_each(|it| it.stock_radius = radius);
        }
        true
    }

    fn apply(&mut self, id: u64, role: &mut Role, world: &mut World, library: &mut Library) {
        let behaviour = role.resource.as_ref().and_then(|resource| library.find(world, resource, &role.name));
        let (was_changed, restarts) = (std::mem::take(&mut role.is_changed), std::mem::take(&mut role.must_restart));
        let complain =
            |cause: &dyn std::fmt::Display| output::error(format_args!("{}: {cause}", super::name_of(&self.node)));
        if role.id.is_none() && world.intent(id).is_some() {
            if was_changed {
                complain(&"its parent already has a TropismBot");
            }
            return;
        }
        if behaviour.is_none()
            && was_changed
            && role.resource.iter().any(|it| !it.bind().contents.behaviours.is_empty())
        {
            complain(&format_args!("its bundle has no behaviour called `{}`", role.name));
        }
        if behaviour != self.behaviour || restarts {
            output::checked(world.set_behaviour(id, behaviour));
            (self.behaviour, role.told) = (behaviour, Told::default());
            self.params.clear();
        }
        role.id = behaviour.map(|_| id);
        if role.id.is_none() {
            return;
        }
        for name in self.params.keys().filter(|name| !role.params.contains_key(*name)) {
            output::checked(world.clear_bot_param(id, name));
        }
        for (name, &value) in role.params.iter().filter(|&(name, value)| self.params.get(name) != Some(value)) {
            world.set_bot_param(id, name, value).unwrap_or_else(|error| complain(&error));
        }
        self.params.clone_from(&role.params);
        // It is still there to be sensed while others play on.
        output::checked(world.set_think_interval(id, if self.is_paused { SELDOMEST } else { role.think_interval }));
    }

    /// For a world that has been rolled back.
    pub fn adopt(&mut self, world: &World, roster: &Roster) {
        let role = &mut *self.role.borrow_mut();
        let parent = self.node.is_instance_valid().then(|| self.node.get_parent()).flatten();
        let intent = parent.and_then(|parent| world.intent(roster.id_of(&parent)?));
        (role.id, self.behaviour) = (intent.map(|it| it.id()), intent.map(|it| it.behaviour()));
        role.told.skip_to(intent);
        role.is_changed = true;
        // Params are the node's, so each is then set or cleared again.
        let params = self.behaviour.and_then(|it| world.behaviour(it)).map_or(&[][..], |it| it.params());
        self.params = params.iter().map(|param| (param.name.clone(), f32::NAN)).collect();
    }
}
