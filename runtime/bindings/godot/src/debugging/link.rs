//! The link to the Tropism editor. Its key is the editor's token, which only this user can read, so none is copied.

use std::path::PathBuf;

use godot::classes::{Os, ProjectSettings};
use godot::prelude::*;
use tropism::World;
use tropism_link::{Link, Status};

use crate::output;

/// Ticks between looks for the token, which the editor makes when it first listens.
const LOOK_EVERY: u32 = 30;

#[derive(Default)]
pub struct EditorLink {
    link: Link,
    key: String,
    ticks: u32,
    status: Status,
    holds_pause: bool,
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn own_token() -> Option<String> {
    let usual = || PathBuf::from(Os::singleton().get_config_dir().to_string()).join("tropism");
    std::fs::read_to_string(variable("TROPISM_HOME").map_or_else(usual, PathBuf::from).join("link-token")).ok()
}

impl EditorLink {
    /// Whether the tree is to be paused, when that changes.
    pub fn update(&mut self, world: &mut World, is_switched_on: bool) -> Option<bool> {
        if self.ticks.is_multiple_of(LOOK_EVERY) && !(is_switched_on && self.status == Status::Linked) {
            let key = variable("TROPISM_LINK").or_else(|| is_switched_on.then(own_token).flatten()).unwrap_or_default();
            if key != self.key {
                let name = ProjectSettings::singleton().get_setting("application/config/name").to_string();
                let link = (!key.is_empty()).then(|| output::checked(Link::new(&name, &key)));
                (self.link, self.key) = (link.flatten().unwrap_or_default(), key);
            }
        }
        self.ticks = self.ticks.wrapping_add(1);
        let pauses = !self.link.update(world);
        if std::mem::replace(&mut self.status, self.link.status()) != self.status {
            godot_print!("Tropism: {}", self.status);
        }
        (std::mem::replace(&mut self.holds_pause, pauses) != pauses).then_some(pauses)
    }
}
