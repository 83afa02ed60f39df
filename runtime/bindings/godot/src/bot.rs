//! The node that makes its parent a bot.

use godot::classes::Engine;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo, PropertyUsageFlags};
use tropism::{Behaviour, Intent, Value};

use crate::resource::{TropismBehaviour, is_bundle};
use crate::stage::{self, Role, SharedRole, Stage};
use crate::{output, params, values};

/// Makes its parent a bot.
///
/// Put it under a [CharacterBody2D], a [CharacterBody3D] or any other 2D or 3D node, and choose a [member behaviour]. Bots
/// think at the start of each physics tick. To them a node's groups are its tags and its properties are its attributes, and its
/// [code]team[/code] and [code]radius[/code] properties count if it has them. In 3D, a vector from a bot has a y of 0.
#[derive(GodotClass)]
#[class(tool, base = Node)]
pub struct TropismBot {
    base: Base<Node>,
    role: SharedRole,
    /// What it thinks by. Given another, it starts afresh.
    #[export]
    #[var(get = get_behaviour, set = set_behaviour)]
    behaviour: PhantomVar<Option<Gd<TropismBehaviour>>>,
    /// Which behaviour of a bundle.
    #[export]
    #[var(get = get_behaviour_name, set = set_behaviour_name)]
    behaviour_name: PhantomVar<GString>,
    /// Whether it moves its parent. Turn it off to do that yourself, from [method get_velocity].
    #[export]
    #[var(get = is_moving_parent, set = set_moves_parent)]
    moves_parent: PhantomVar<bool>,
    /// Whether it turns its parent to [method get_facing].
    #[export]
    #[var(get = is_turning_parent, set = set_turns_parent)]
    turns_parent: PhantomVar<bool>,
    /// It thinks in one physics tick of so many, and keeps its course in between.
    #[export(range = (1.0, 60.0, 1.0, or_greater))]
    #[var(get = get_think_interval, set = set_think_interval)]
    think_interval: PhantomVar<u32>,
    /// Draws its reasons in the running game. An exported release draws none.
    #[export]
    #[var(get = is_showing_reasons, set = set_show_reasons)]
    show_reasons: PhantomVar<bool>,
}

#[godot_api]
impl INode for TropismBot {
    fn init(base: Base<Node>) -> Self {
        Self {
            base,
            role: Role::shared(),
            behaviour: PhantomVar::default(),
            behaviour_name: PhantomVar::default(),
            moves_parent: PhantomVar::default(),
            turns_parent: PhantomVar::default(),
            think_interval: PhantomVar::default(),
            show_reasons: PhantomVar::default(),
        }
    }

    fn enter_tree(&mut self) {
        if !Engine::singleton().is_editor_hint() {
            if let Some(advice) = crate::setup::misplacement(self.base().get_parent()) {
                output::warning(format_args!("{}: {advice}", self.base().get_path()));
            }
            stage::enrol(self.to_gd().upcast(), &self.role);
        }
    }

    fn on_get_property_list(&mut self) -> Vec<PropertyInfo> {
        let (behaviour, overrides) = (self.chosen(), &self.role.borrow().params);
        let known = behaviour.as_ref().map_or(&[][..], Behaviour::params);
        // These are kept, as the file may only be broken for now.
        let unknown = overrides.keys().filter(|name| known.iter().all(|param| param.name != **name));
        let listed = known.iter().map(|it| params::property(&it.name, Some(it), overrides.contains_key(&it.name)));
        listed.chain(unknown.map(|name| params::property(name, None, true))).collect()
    }

    fn on_get(&self, property: StringName) -> Option<Variant> {
        let name = params::name(&property)?;
        let own = self.role.borrow().params.get(&name).copied();
        let behaviour = self.chosen();
        match behaviour.iter().flat_map(Behaviour::params).find(|param| param.name == name) {
            Some(param) => Some(params::variant(param, own.unwrap_or(param.value))),
            None => own.map(|value| params::widened(value).to_variant()),
        }
    }

    fn on_set(&mut self, property: StringName, value: Variant) -> bool {
        let Some(name) = params::name(&property) else { return false };
        // This is how the Inspector takes an override back.
        let is_reverted = Engine::singleton().is_editor_hint()
            && self.base().is_inside_tree()
            && self
                .on_property_get_revert(property)
                .is_some_and(|default| params::number(&default) == params::number(&value));
        match params::number(&value) {
            _ if value.is_nil() || is_reverted => self.edit(|role| _ = role.params.remove(&name)),
            Some(number) => self.edit(|role| _ = role.params.insert(name, number)),
            None => output::error(format_args!("the param `{name}` must be a number or a bool, but is {value}")),
        }
        true
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        let (name, behaviour) = (params::name(&property)?, self.chosen());
        let param = behaviour.iter().flat_map(Behaviour::params).find(|param| param.name == name);
        Some(param.map_or(Variant::nil(), |param| params::variant(param, param.value)))
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        if property.property_name == "behaviour_name" {
            let resource = self.role.borrow().resource.clone();
            match resource.as_ref().map(Gd::bind).filter(|it| is_bundle(&it.contents.path)) {
                Some(bundle) => {
                    let names = Vec::from_iter(bundle.contents.behaviours.iter().map(|(name, _)| name.as_str()));
                    property.hint_info =
                        PropertyHintInfo { hint: PropertyHint::ENUM, hint_string: names.join(",").as_str().into() };
                }
                None => property.usage = PropertyUsageFlags::STORAGE,
            }
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        crate::setup::mistakes(&self.role.borrow(), self.base().get_parent(), self.chosen())
            .iter()
            .map(GString::from)
            .collect()
    }
}

impl TropismBot {
    pub fn chosen(&self) -> Option<Behaviour> {
        let role = self.role.borrow();
        role.resource.as_ref()?.bind().contents.find(&role.name).map(|(_, behaviour)| behaviour.clone())
    }

    fn edit(&self, change: impl FnOnce(&mut Role)) {
        let mut role = self.role.borrow_mut();
        change(&mut role);
        role.is_changed = true;
    }

    /// Runs a call that needs it to be thinking already, as it may not be in `_ready`.
    fn command<T>(&self, call: impl FnOnce(&mut Stage, u64) -> Result<T, tropism::Error>) -> Option<T> {
        let result = stage::with(|stage| stage.seat(&self.role).map(|id| call(stage, id)))?;
        let result = result
            .ok_or("it must be in the tree, under a 2D or 3D node that is not disabled, with a behaviour".to_owned());
        let named = |cause: String| format!("{}: {cause}", stage::name_of(&self.to_gd().upcast()));
        output::checked(result.and_then(|result| result.map_err(|error| error.to_string())).map_err(named))
    }

    fn read<T>(&self, read: impl FnOnce(Intent, &Stage) -> T) -> Option<T> {
        let id = self.role.borrow().id?;
        stage::with(|stage| stage.world.intent(id).map(|intent| read(intent, stage)))?
    }

    fn is_solid(&self) -> bool {
        self.base().get_parent().is_some_and(|parent| parent.try_cast::<Node3D>().is_ok())
    }

    fn value(&self, read: impl FnOnce(Intent) -> Value) -> Variant {
        self.read(|intent, stage| values::variant(read(intent), self.is_solid(), |id| stage.roster.node(id)))
            .unwrap_or_default()
    }
}

#[godot_api]
impl TropismBot {
    /// Its innermost state has changed. Each name is in full, as in [code]fight.circle[/code]. The first is empty at first.
    #[signal]
    fn state_changed(from: StringName, to: StringName);
    /// For each state that it enters, outer ones first, and for those of its tracks.
    #[signal]
    fn state_entered(state: StringName);
    /// For each state that it leaves, inner ones first.
    #[signal]
    fn state_exited(state: StringName);
    /// It wants something done. [param values] are those under the action's [code]with[/code], in which an entity is its node.
    #[signal]
    fn action_fired(action: StringName, values: VarDictionary);
    /// It has given up an action that takes time, which the game should stop.
    #[signal]
    fn action_cancelled(action: StringName);
    /// An order has ended. [param number] is what [method order] gave.
    #[signal]
    fn order_ended(number: u32, has_succeeded: bool);
    /// Its route takes a [NavigationLink2D]. It heads straight for [param exit] until it is there, or the game puts it there.
    #[signal]
    fn link_reached(link: Gd<Node>, exit: Vector2);

    /// Reports how an action that [code]takes_time[/code] went. If the bot may have fired it again since, pass what
    /// [method get_attempt] gave when it began.
    #[func]
    fn finish(&self, action: StringName, #[opt(default = true)] has_succeeded: bool, #[opt(default = 0)] attempt: u32) {
        let attempt = if attempt == 0 { self.get_attempt(action.clone()) } else { attempt };
        // A timer may well outlast its bot's turn in the game.
        if self.read(|_, _| ()).is_some() {
            self.command(|stage, id| stage.world.finish(id, &action.to_string(), attempt, has_succeeded));
        }
    }

    /// The number of its last attempt at an action that takes time, or 0.
    #[func]
    fn get_attempt(&self, action: StringName) -> u32 {
        self.role.borrow().told.attempts.get(&action.to_string()).copied().unwrap_or(0)
    }

    /// Says that the game did not carry out an action that has just fired, so that it costs no cooldown.
    #[func]
    fn refuse(&self, action: StringName) {
        self.command(|stage, id| stage.world.refuse(id, &action.to_string()));
    }

    /// Gives it one of its behaviour's [code]orders[/code], and returns the order's number, or 0 if it is refused. Unless it is
    /// queued, it replaces all others.
    #[func]
    fn order(&self, name: StringName, values: AnyDictionary, #[opt(default = false)] is_queued: bool) -> u32 {
        let given = Vec::from_iter(values.iter_shared().map(|(key, value)| (key.to_string(), value)));
        self.command(|stage, id| stage.order(id, &name.to_string(), &given, is_queued)).unwrap_or(0)
    }

    /// Takes back all its orders. They get no [signal order_ended].
    #[func]
    fn clear_orders(&self) {
        self.command(|stage, id| stage.world.clear_orders(id));
    }

    /// Gives it the nodes that its behaviour reads as [code]Supplied(list: …)[/code]. They stand until they are supplied again.
    #[func]
    fn supply(&self, list: StringName, nodes: AnyArray) {
        self.command(|stage, id| {
            let ids = Vec::from_iter(nodes.iter_shared().filter_map(|node| stage.track(node.try_to().ok()?)));
            stage.world.supply(id, &list.to_string(), &ids)
        });
    }

    /// Makes it forget everything. It does so by itself after a physics tick out of the tree or disabled, as in a pool.
    #[func]
    fn restart(&self) {
        self.edit(|role| role.must_restart = true);
    }

    /// Its innermost state, in full.
    #[func]
    fn get_state(&self) -> StringName {
        self.read(|intent, _| intent.state().map(StringName::from)).flatten().unwrap_or_default()
    }

    /// Whether it is in a state at any level, or on any track.
    #[func]
    fn is_in_state(&self, state: StringName) -> bool {
        self.read(|intent, _| intent.states().any(|it| state == it)).unwrap_or(false)
    }

    /// The velocity that it wants, as a [Vector2] or a [Vector3].
    #[func]
    fn get_velocity(&self) -> Variant {
        values::vector(self.read(|intent, _| intent.velocity()).unwrap_or_default(), self.is_solid())
    }

    /// The way that it wants to look, as a unit [Vector2] or [Vector3].
    #[func]
    fn get_facing(&self) -> Variant {
        values::vector(self.read(|intent, _| intent.facing()).unwrap_or([1.0, 0.0]), self.is_solid())
    }

    /// Where it is going, or [code]null[/code].
    #[func]
    fn get_destination(&self) -> Variant {
        self.value(|intent| intent.destination().map_or(Value::Nothing, Value::Vector))
    }

    /// The points that are left of its route.
    #[func]
    fn get_route(&self) -> Variant {
        self.value(|intent| Value::Path(intent.route().collect()))
    }

    /// What a sense that picks holds: a node, a point or [code]null[/code].
    #[func]
    fn get_target(&self, sense: StringName) -> Variant {
        self.value(|intent| intent.target(&sense.to_string()))
    }

    /// For a bot that moves by [code]Drive[/code]: its throttle in x and its steering in y, each from -1 to 1.
    #[func]
    fn get_pedals(&self) -> Vector2 {
        Vector2::from_array(self.read(|intent, _| intent.pedals()).flatten().unwrap_or_default())
    }

    /// All that it would sense, weigh and do in a step now. It is empty in an exported release.
    #[func]
    fn explain(&self) -> VarDictionary {
        #[cfg(feature = "debugging")]
        if let Some(why) = self.command(|stage, id| stage.world.explain(id, stage.dt)) {
            return crate::debugging::dictionary(&why);
        }
        VarDictionary::new()
    }

    #[func]
    fn get_behaviour(&self) -> Option<Gd<TropismBehaviour>> {
        self.role.borrow().resource.clone()
    }

    #[func]
    fn set_behaviour(&mut self, behaviour: Option<Gd<TropismBehaviour>>) {
        let old = self.get_behaviour();
        self.edit(|role| role.resource.clone_from(&behaviour));
        if Engine::singleton().is_editor_hint() && old != behaviour {
            for refresh in ["notify_property_list_changed", "update_configuration_warnings"] {
                let refresh = self.base().callable(refresh);
                old.iter().for_each(|old| old.clone().disconnect("changed", &refresh));
                behaviour.iter().for_each(|new| _ = new.clone().connect("changed", &refresh));
                refresh.call_deferred(&[]);
            }
        }
    }

    #[func]
    fn get_behaviour_name(&self) -> GString {
        GString::from(&self.role.borrow().name)
    }

    #[func]
    fn set_behaviour_name(&mut self, name: GString) {
        self.edit(|role| role.name = name.to_string());
        if Engine::singleton().is_editor_hint() {
            self.base_mut().notify_property_list_changed();
            self.base_mut().update_configuration_warnings();
        }
    }

    #[func]
    fn is_moving_parent(&self) -> bool {
        self.role.borrow().moves
    }

    #[func]
    fn set_moves_parent(&mut self, moves: bool) {
        self.edit(|role| role.moves = moves);
    }

    #[func]
    fn is_turning_parent(&self) -> bool {
        self.role.borrow().turns
    }

    #[func]
    fn set_turns_parent(&mut self, turns: bool) {
        self.edit(|role| role.turns = turns);
    }

    #[func]
    fn get_think_interval(&self) -> u32 {
        self.role.borrow().think_interval
    }

    #[func]
    fn set_think_interval(&mut self, ticks: u32) {
        self.edit(|role| role.think_interval = ticks.clamp(1, stage::SELDOMEST));
    }

    #[func]
    fn is_showing_reasons(&self) -> bool {
        self.role.borrow().shows_reasons
    }

    #[func]
    fn set_show_reasons(&mut self, shows: bool) {
        self.edit(|role| role.shows_reasons = shows);
    }
}
