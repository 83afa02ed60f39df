//! Reads a behaviour again when any of its files is saved.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use godot::prelude::*;

use crate::output;
use crate::resource::{Contents, TropismBehaviour, read_bytes};

/// Godot tells a file's time only to the second, so the bytes are compared.
const LOOK_EVERY: Duration = Duration::from_millis(300);

static WATCHED: Mutex<(Vec<InstanceId>, Option<Instant>)> = Mutex::new((Vec::new(), None));

pub fn watch(resource: &Gd<TropismBehaviour>) {
    WATCHED.lock().unwrap_or_else(PoisonError::into_inner).0.push(resource.instance_id());
}

pub fn reload_saved_files() {
    let mut watched = WATCHED.lock().unwrap_or_else(PoisonError::into_inner);
    if watched.1.is_some_and(|looked| looked.elapsed() < LOOK_EVERY) {
        return;
    }
    let resources =
        Vec::from_iter(watched.0.iter().filter_map(|&id| Gd::<TropismBehaviour>::try_from_instance_id(id).ok()));
    *watched = (resources.iter().map(Gd::instance_id).collect(), Some(Instant::now()));
    drop(watched);
    let mut on_disk = HashMap::new();
    for mut resource in resources {
        let is_same =
            |(path, bytes): &(String, _)| on_disk.entry(path.clone()).or_insert_with(|| read_bytes(path)) == bytes;
        if resource.bind().contents.reads.iter().all(is_same) {
            continue;
        }
        let old = std::mem::take(&mut resource.bind_mut().contents);
        let mut new = Contents::read(&old.path);
        new.problems.iter().for_each(output::problem);
        if new.behaviours.is_empty() {
            new.behaviours = old.behaviours;
        } else {
            godot_print!("Tropism: reloaded {}", new.path);
        }
        resource.bind_mut().contents = new;
        resource.upcast::<Resource>().emit_changed();
    }
}
