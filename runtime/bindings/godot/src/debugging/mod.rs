//! What only Godot's editor and a debug export have.

mod inspector;
mod link;
mod reasons;
mod reloading;

use std::collections::BTreeSet;

use godot::classes::{Json, ProjectSettings};
use godot::prelude::*;
use tropism::contract::{InputKind, MismatchKind};
use tropism::trace::Explanation;
use tropism::{NoticeKind, World};

pub use self::reloading::{reload_saved_files, watch};
use crate::output;
use crate::stage::{self, Actor, Roster};

const SHOW_REASONS: &str = "tropism/debug/show_reasons";
const LINK_TO_EDITOR: &str = "tropism/debug/link_to_editor";
/// Seconds of play after which what bots read should all have been supplied.
const AUDIT_AFTER: f64 = 2.0;

pub fn declare_settings() {
    let mut settings = ProjectSettings::singleton();
    for name in [SHOW_REASONS, LINK_TO_EDITOR] {
        if !settings.has_setting(name) {
            settings.set_setting(name, &false.to_variant());
        }
        settings.set_initial_value(name, &false.to_variant());
        settings.set_as_basic(name, true);
    }
}

fn is_on(setting: &str) -> bool {
    ProjectSettings::singleton().get_setting(setting).booleanize()
}

pub fn dictionary(why: &Explanation) -> VarDictionary {
    Json::parse_string(&serde_json::to_string(why).unwrap_or_default()).try_to().unwrap_or_default()
}

#[derive(Default)]
pub struct Debugger {
    link: link::EditorLink,
    reasons: reasons::Reasons,
    /// Each is said once.
    said: BTreeSet<(NoticeKind, String)>,
    /// How many behaviours the world has, and since when.
    cast: (usize, f64),
    audited_at: f64,
    findings: BTreeSet<String>,
}

impl Debugger {
    /// Whether the tree should now be paused or run, if the Tropism editor has a say in that.
    pub fn before_tick(&mut self, world: &mut World) -> Option<bool> {
        self.link.update(world, is_on(LINK_TO_EDITOR))
    }

    pub fn before_step(&mut self, world: &World, actors: &[Actor], roster: &Roster, dt: f32) {
        self.reasons.draw(world, actors, roster, dt, is_on(SHOW_REASONS));
    }

    pub fn after_step(&mut self, world: &World, roster: &Roster) {
        for notice in world.notices() {
            if self.said.insert((notice.kind, notice.subject.to_string())) {
                let who = notice
                    .bot
                    .and_then(|id| roster.node(id))
                    .map(|node| format!(" That is {}.", stage::name_of(&node)));
                output::warning(format_args!("{notice}.{}", who.unwrap_or_default()));
            }
        }
        let (now, behaviours) = (world.time(), world.behaviours().count());
        let before = std::mem::replace(&mut self.audited_at, now);
        if behaviours != self.cast.0 || now < before {
            self.cast = (behaviours, now);
        }
        if (before..now).contains(&(self.cast.1 + AUDIT_AFTER)) {
            audit(world).into_iter().filter(|it| self.findings.insert(it.clone())).for_each(output::warning);
        }
    }
}

/// A group, an event or a list may be yet to come, so those are mentioned only where something else looks wrong.
fn audit(world: &World) -> Vec<String> {
    let nodes =
        stage::tree().and_then(|tree| tree.get_root()).map(|root| root.find_children_ex("*").owned(false).done());
    let groups =
        nodes.iter().flat_map(Array::iter_shared).flat_map(|node| Vec::from_iter(node.get_groups().iter_shared()));
    let groups = BTreeSet::from_iter(groups.map(|group| group.to_string()));
    let is_any_sensed = world.entities().any(|entity| !entity.tags.is_empty());
    let findings = world.check_inputs().into_iter().filter_map(|mismatch| {
        let name = &mismatch.name;
        Some(match (mismatch.input, mismatch.kind) {
            (InputKind::Tag, _) => match tropism_text::closest(name, groups.iter().map(String::as_str)) {
                Some(same) if same == name => {
                    format!("bots sense only 2D and 3D nodes, and the group `{name}` has none")
                }
                Some(slip) => format!("bots look for the group `{name}`, but the scene's is called `{slip}`"),
                None if is_any_sensed => return None,
                None => format!("bots look for the group `{name}`, and no node is in it"),
            },
            (InputKind::Event | InputKind::List, MismatchKind::NeverSupplied) => return None,
            (InputKind::Attribute, MismatchKind::NeverSupplied) => {
                format!("the behaviour {mismatch}. Add `var {name}` to the script of the node that has it")
            }
            _ => format!("the behaviour {mismatch}"),
        })
    });
    findings.collect()
}
