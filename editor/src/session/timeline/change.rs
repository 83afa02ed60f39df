//! What a person can change in a game between two steps.

use std::collections::{BTreeMap, BTreeSet};

use tropism::{BehaviourId, World};
use tropism_sandbox::{Arena, Poke, Sandbox};

use crate::documents::file_name;

/// A change to the game. It is recorded, so that it happens again whenever its tick is replayed.
#[derive(Clone, Debug)]
pub enum Change {
    /// Swaps in whichever of the arena's files and behaviours differ from those running.
    Arena(Arena),
    /// Overrides a param for every bot of the behaviour at this path. `None` undoes that.
    Param {
        behaviour: String,
        name: String,
        value: Option<f32>,
    },
    Mute {
        bot: u64,
        term: String,
        is_muted: bool,
    },
    Preset(Option<String>),
    Poke(Poke),
}

impl Change {
    pub(super) fn apply(&self, sandbox: &mut Sandbox) {
        let arena = match self {
            Self::Arena(arena) => arena,
            Self::Preset(name) => return drop(sandbox.set_preset(name.as_deref())),
            Self::Poke(poke) => return drop(sandbox.poke(poke)),
            _ => return self.apply_to_world(sandbox.world_mut()),
        };
        if arena.sources().ne(sandbox.arena().sources()) {
            return sandbox.reload_arena(arena);
        }
        for behaviour in arena.behaviours() {
            if !sandbox.arena().behaviours().iter().any(|running| running.sources().eq(behaviour.sources())) {
                sandbox.reload_behaviour(behaviour);
            }
        }
    }

    /// In another future the bot, the term or the param may not be there, and then nothing happens.
    pub(super) fn apply_to_world(&self, world: &mut World) {
        match self {
            Self::Arena(arena) => {
                for behaviour in arena.behaviours() {
                    for id in ids_of(world, behaviour.path()) {
                        if world.behaviour(id).is_some_and(|running| running.sources().ne(behaviour.sources())) {
                            world.reload(id, behaviour).ok();
                        }
                    }
                }
            }
            Self::Param { behaviour, name, value } => {
                for id in ids_of(world, behaviour) {
                    match value {
                        Some(value) => world.set_param(id, name, *value).ok(),
                        None => world.clear_param(id, name).ok(),
                    };
                }
            }
            Self::Mute { bot, term, is_muted } => _ = world.set_muted(*bot, term, *is_muted),
            Self::Preset(name) => _ = world.set_preset(name.as_deref()),
            Self::Poke(poke) => _ = poke.apply_to_world(world),
        }
    }

    /// Whether both set the same thing, so that one makes the other pointless.
    pub(super) fn rivals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Arena(_), Self::Arena(_)) | (Self::Preset(_), Self::Preset(_)) => true,
            (Self::Param { behaviour, name, .. }, Self::Param { behaviour: theirs, name: their_name, .. }) => {
                (behaviour, name) == (theirs, their_name)
            }
            (Self::Mute { bot, term, .. }, Self::Mute { bot: theirs, term: their_term, .. }) => {
                (bot, term) == (theirs, their_term)
            }
            _ => false,
        }
    }

    /// `None` for the end of an override, which only hands a param back to its file.
    pub(super) fn describe(&self, running: &Arena) -> Option<String> {
        Some(match self {
            Self::Arena(arena) => {
                let changed = changed_files(running, arena);
                let names: Vec<&str> = changed.iter().map(|path| file_name(path)).collect();
                (!names.is_empty()).then(|| format!("edited {}{}", names.join(", "), changed_params(running, arena)))?
            }
            Self::Param { name, value, .. } => format!("set {name} to {}", tropism::Value::Number((*value)?)),
            Self::Mute { bot, term, is_muted: true } => format!("muted {term} in #{bot}"),
            Self::Mute { bot, term, is_muted: false } => format!("unmuted {term} in #{bot}"),
            Self::Poke(poke) => poke.to_string(),
            Self::Preset(name) => format!("switched to {}", name.as_deref().unwrap_or("no preset")),
        })
    }

    /// Takes from `running` what is the same there, and returns roughly what keeping the rest costs.
    pub(super) fn share_with(&mut self, running: &Arena) -> usize {
        /// A compiled file against its text.
        const COMPILED: usize = 12;
        let Self::Arena(arena) = self else { return 256 };
        let mut text: usize = arena.sources().map(|(_, text)| text.len()).sum();
        for behaviour in arena.clone().behaviours() {
            match running.behaviours().iter().find(|same| same.sources().eq(behaviour.sources())) {
                Some(same) => _ = arena.replace_behaviour(same),
                None => text += behaviour.sources().map(|(_, text)| text.len()).sum::<usize>(),
            }
        }
        text * COMPILED
    }
}

/// As in " (speed 130 → 120)", if a few params have new values.
fn changed_params(old: &Arena, new: &Arena) -> String {
    const MOST: usize = 3;
    let mut changes = BTreeSet::new();
    for (was, now) in old.behaviours().iter().zip(new.behaviours()).filter(|(was, now)| was.path() == now.path()) {
        for param in now.params() {
            let before = was.params().iter().find(|it| it.name == param.name && it.value != param.value);
            changes.extend(before.map(|before| format!("{} {} → {}", param.name, before.value, param.value)));
        }
    }
    match changes.len() {
        1..=MOST => format!(" ({})", Vec::from_iter(changes).join(", ")),
        _ => String::new(),
    }
}

fn ids_of(world: &World, path: &str) -> Vec<BehaviourId> {
    world.behaviours().filter(|(_, behaviour)| behaviour.path() == path).map(|(id, _)| id).collect()
}

/// The paths of the files of `new` that `old` lacks, or has with another text.
pub fn changed_files(old: &Arena, new: &Arena) -> Vec<String> {
    let (old, new): (BTreeMap<_, _>, BTreeMap<_, _>) = (old.all_sources().collect(), new.all_sources().collect());
    new.into_iter().filter(|(path, text)| old.get(path) != Some(text)).map(|(path, _)| path.to_owned()).collect()
}
