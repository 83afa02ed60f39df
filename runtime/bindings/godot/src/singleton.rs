//! What a game tells all bots at once.

use godot::prelude::*;
use tropism::record::{Options, Recording};
use tropism::{Event, Grid};

use crate::stage::{self, Moment};
use crate::{output, values};

/// What all bots share: globals, events, presets, saves and recordings.
///
/// It is a singleton, so call it by name, as in [code]Tropism.set_global("alarm", true)[/code].
#[derive(GodotClass)]
#[class(init, singleton)]
pub struct Tropism {
    base: Base<Object>,
}

/// Every bot's mind at one physics tick, from [method Tropism.keep].
#[derive(GodotClass)]
#[class(no_init)]
pub struct TropismMoment {
    moment: Moment,
}

#[godot_api]
impl Tropism {
    /// Sets something that behaviours list under [code]globals[/code]. It outlasts a change of scene.
    #[func]
    fn set_global(&self, name: StringName, value: Variant) {
        stage::with(|stage| stage.set_global(name.to_string(), value));
    }

    /// Makes something heard in the next tick, by bots within [param range] of [param at]. That is a position, or the node
    /// that makes it, which does not hear it. [param value] is any number, such as loudness.
    #[func]
    fn emit_event(&self, name: StringName, at: Variant, range: f32, #[opt(default = 0.0)] value: f32) {
        let Some(position) = values::point(&at) else {
            return output::error(format_args!(
                "the event `{name}` must be at a position or a 2D or 3D node, but is at {at}"
            ));
        };
        stage::with(|stage| {
            let source = at.try_to().ok().and_then(|node| stage.track(node));
            let team = source.and_then(|id| stage.world.entity(id)).map_or(0, |entity| entity.team);
            let (name, position) = (name.to_string(), position.to_array());
            output::checked(stage.world.emit(Event { name, position, range, source, team, value, ..Event::default() }))
        });
    }

    /// Gives the cells of a layer that behaviours declare as [code]Supplied[/code], row after row, for one team or for all.
    #[func]
    fn set_layer(
        &self,
        name: StringName,
        origin: Vector2,
        cell: f32,
        columns: u32,
        values: PackedFloat32Array,
        #[opt(default = -1)] team: i32,
    ) {
        let grid = Grid { origin: origin.to_array(), cell, columns, values: values.to_vec() };
        stage::with(|stage| output::checked(stage.world.set_layer(&name.to_string(), team.try_into().ok(), grid)));
    }

    /// Gives every behaviour, present and future, the params of its preset of this name. With none, they are its file's.
    #[func]
    fn set_preset(&self, name: StringName) {
        stage::with(|stage| stage.library.choose_preset(Some(name.to_string()).filter(|name| !name.is_empty())));
    }

    /// Starts every bot afresh. The same seed and the same game give the same decisions.
    #[func]
    fn reset(&self, #[opt(default = 0)] seed: i64) {
        stage::with(|stage| stage.reset(seed as u64));
    }

    /// Keeps every bot's mind as it is now, for [method roll_back]. It is quick enough for every tick.
    #[func]
    fn keep(&self) -> Option<Gd<TropismMoment>> {
        stage::with(|stage| Gd::from_object(TropismMoment { moment: stage.keep() }))
    }

    /// Gives bots back the minds that they had. Putting their nodes back is up to the game.
    #[func]
    fn roll_back(&self, moment: Option<Gd<TropismMoment>>) {
        let Some(moment) = moment else { return output::error("`roll_back` needs what `keep` gave, and got null") };
        stage::with(|stage| stage.roll_back(&moment.bind().moment));
    }

    /// Takes a step now, besides those of the physics ticks, as for catching up after [method roll_back].
    #[func]
    fn step(&self, delta: f32) {
        stage::step(delta);
    }

    /// Every bot's mind and the globals, for a saved game. It holds no objects.
    #[func]
    fn save(&self) -> VarDictionary {
        stage::with(|stage| stage.keep().to_dictionary()).unwrap_or_default()
    }

    /// Gives each bot the mind that [method save] found at its node's path, so call it once the nodes are in the tree.
    /// Returns [code]false[/code] if the save is damaged.
    #[func]
    fn restore(&self, save: AnyDictionary) -> bool {
        output::checked(Moment::from_dictionary(&save))
            .and_then(|it| stage::with(|stage| stage.roll_back(&it)))
            .is_some()
    }

    /// Keeps about the last [param seconds] of play, or with 0, all of it.
    #[func]
    fn start_recording(&self, #[opt(default = 30.0)] seconds: f32) {
        let max_seconds = if seconds > 0.0 { seconds } else { f32::INFINITY };
        stage::with(|stage| stage.world.start_recording(Options { max_seconds, ..Options::default() }));
    }

    /// What has been kept. Save it as a [code].trec[/code] file, and open that in the Tropism editor.
    #[func]
    fn get_recording(&self) -> PackedByteArray {
        stage::with(|stage| stage.world.recording()).unwrap_or_default().into()
    }

    /// Works a recording out again. Returns the hash that [code]tropism replay[/code] prints, or nothing if any tick differs.
    #[func]
    fn replay(&self, recording: PackedByteArray) -> GString {
        let verdict = output::checked(Recording::read(recording.as_slice()).and_then(|it| it.verify()));
        let hash = verdict.filter(|it| it.differing.is_empty()).map(|it| format!("{:016x}", it.hash.0));
        GString::from(&hash.unwrap_or_default())
    }
}
