//! The one world of a running game, and the tick that keeps it in step with the scene tree.
//!
//! A script that a signal or a moving body calls may call back in. So those wait until the stage is no longer borrowed.

mod cast;
mod library;
mod moment;
mod news;
mod roster;

use std::cell::RefCell;
use std::collections::BTreeMap;

use godot::classes::Engine;
use godot::prelude::*;
use tropism::{Order, Value, World};

pub use self::cast::{Actor, Role, SELDOMEST, SharedRole};
use self::library::Library;
pub use self::moment::Moment;
use self::news::News;
pub use self::roster::Roster;
use crate::level::Scenery;
use crate::{output, values};

#[derive(Default)]
pub struct Stage {
    pub world: World,
    pub roster: Roster,
    pub library: Library,
    pub scenery: Scenery,
    pub actors: Vec<Actor>,
    /// Of the last step.
    pub dt: f32,
    seed: u64,
    /// Each with what was last written of it.
    globals: BTreeMap<String, (Variant, Option<Value>)>,
    scene: Option<InstanceId>,
    #[cfg(feature = "debugging")]
    debugger: crate::debugging::Debugger,
}

thread_local!(static STAGE: RefCell<Option<Stage>> = const { RefCell::new(None) });

pub fn tree() -> Option<Gd<SceneTree>> {
    Engine::singleton().get_main_loop()?.try_cast().ok()
}

pub fn name_of(node: &Gd<Node>) -> String {
    if node.is_inside_tree() { node.get_path().to_string() } else { node.get_name().to_string() }
}

/// `None`, with an error, where the stage cannot be had.
pub fn with<T>(work: impl FnOnce(&mut Stage) -> T) -> Option<T> {
    let result = STAGE.with(|slot| {
        let mut slot =
            slot.try_borrow_mut().map_err(|_| "a property's getter cannot call Tropism while bots are reading it")?;
        if slot.is_none() {
            let is_game = godot::sys::is_main_thread() && !Engine::singleton().is_editor_hint();
            let mut tree = tree().filter(|_| is_game).ok_or("bots run only in a game, on its main thread")?;
            tree.connect("physics_frame", &Callable::from_fn("Tropism", |_| on_physics_frame()));
        }
        Ok::<T, &str>(work(slot.get_or_insert_with(|| Stage { dt: 1.0 / 60.0, ..Stage::default() })))
    });
    output::checked(result)
}

/// For tidying up, which must not start it again.
pub fn if_open(work: impl FnOnce(&mut Stage)) {
    STAGE.with(|slot| slot.try_borrow_mut().ok().and_then(|mut slot| slot.as_mut().map(work)));
}

/// It holds Godot's objects, so it must go before the engine does.
pub fn close() {
    STAGE.take();
}

pub fn enrol(bot: Gd<Node>, role: &SharedRole) {
    with(|stage| {
        if !std::mem::replace(&mut role.borrow_mut().is_enrolled, true) {
            stage.actors.push(Actor::new(bot, role));
        }
    });
}

fn on_physics_frame() {
    #[cfg(feature = "debugging")]
    if let Some((pauses, mut tree)) = with(|stage| stage.debugger.before_tick(&mut stage.world)).flatten().zip(tree()) {
        tree.set_pause(pauses);
    }
    if let Some(root) = tree().and_then(|tree| tree.get_root()) {
        step(root.get_physics_process_delta_time() as f32);
    }
}

pub fn step(dt: f32) {
    with(|stage| stage.step(dt)).flatten().into_iter().for_each(|news| news.deliver(dt));
}

impl Stage {
    fn step(&mut self, dt: f32) -> Option<News> {
        let tree = tree()?;
        let is_paused = tree.is_paused();
        self.roster.drop_the_gone(&mut self.world, is_paused);
        let scene = tree.get_current_scene().map(|scene| scene.instance_id());
        // What bots left on layers, and the time, belong to the last scene, unless a bot has come along from it.
        if std::mem::replace(&mut self.scene, scene).is_some_and(|old| Some(old) != scene)
            && self.world.intents().next().is_none()
        {
            self.reset(self.seed);
        }
        self.library.follow_reloads(&mut self.world);
        self.actors.retain_mut(|actor| actor.keep_up(&mut self.world, &mut self.roster, &mut self.library));
        self.scenery.update(&mut self.world);
        if dt <= 0.0 || !self.actors.iter().any(Actor::is_thinking) {
            return None;
        }
        self.dt = dt;
        self.library.update(&mut self.world);
        self.roster.write(&mut self.world, &tree, &self.library.inputs, dt);
        self.write_globals();
        #[cfg(feature = "debugging")]
        self.debugger.before_step(&self.world, &self.actors, &self.roster, dt);
        output::checked(self.world.step(dt))?;
        #[cfg(feature = "debugging")]
        self.debugger.after_step(&self.world, &self.roster);
        self.scenery.answer(&mut self.world, &self.roster);
        let mut news = News::default();
        self.actors.iter().for_each(|actor| news.gather(actor, &mut self.world, &mut self.roster, &self.scenery));
        Some(news)
    }

    /// The node's id, which it is given if it has none.
    pub fn track(&mut self, node: Gd<Node>) -> Option<u64> {
        self.roster.track(&mut self.world, node)
    }

    /// The bot's id, once all that has been set on its node has taken effect.
    pub fn seat(&mut self, role: &SharedRole) -> Option<u64> {
        if role.borrow().is_changed || role.borrow().id.is_none() {
            let actor = self.actors.iter_mut().rfind(|actor| actor.plays(role))?;
            actor.keep_up(&mut self.world, &mut self.roster, &mut self.library);
        }
        role.borrow().id
    }

    pub fn order(
        &mut self,
        id: u64,
        name: &str,
        given: &[(String, Variant)],
        is_queued: bool,
    ) -> Result<u32, tropism::Error> {
        let behaviour = self.world.intent(id).and_then(|intent| self.world.behaviour(intent.behaviour()));
        let wanted = behaviour
            .and_then(|it| it.contract().orders.into_iter().find(|order| order.0 == name))
            .unwrap_or_default()
            .1;
        let values = Vec::from_iter(given.iter().map(|(key, variant)| {
            let kind = wanted.iter().find(|(other, _)| other == key).map(|it| it.1);
            (key.as_str(), values::value(variant, kind, |node| self.track(node)))
        }));
        self.world.order(id, Order { name, values: &values, is_queued, ..Order::default() })
    }

    pub fn set_global(&mut self, name: String, value: Variant) {
        self.globals.entry(name).or_default().0 = value;
    }

    fn write_globals(&mut self) {
        for (name, (variant, written)) in &mut self.globals {
            let kind = self.library.inputs.globals.get(name).copied();
            let value = Some(values::value(variant, kind, |node| self.roster.track(&mut self.world, node)));
            if value != *written {
                let result = self.world.set_global(name, value.clone().unwrap_or_default());
                output::checked(result.map_err(|error| format!("the global `{name}`: {error}")));
                *written = value;
            }
        }
    }

    pub fn reset(&mut self, seed: u64) {
        self.seed = seed;
        self.roll_back(&Moment::blank(seed, self.globals()));
        self.actors.iter().for_each(|actor| actor.role().borrow_mut().must_restart = true);
    }

    fn globals(&self) -> Vec<(String, Variant)> {
        self.globals.iter().map(|(name, (value, _))| (name.clone(), value.clone())).collect()
    }

    pub fn keep(&self) -> Moment {
        Moment {
            world: self.world.clone(),
            nodes: self.roster.names(),
            behaviours: self.library.names(),
            globals: self.globals(),
        }
    }

    pub fn roll_back(&mut self, moment: &Moment) {
        self.world.copy_from(&moment.world);
        self.roster.adopt(&mut self.world, &moment.nodes);
        self.library.adopt(&mut self.world, &moment.behaviours);
        self.actors.iter_mut().for_each(|actor| actor.adopt(&self.world, &self.roster));
        self.globals = moment.globals.iter().map(|(name, value)| (name.clone(), (value.clone(), None))).collect();
        self.scenery.forget_what_was_sent();
    }
}
