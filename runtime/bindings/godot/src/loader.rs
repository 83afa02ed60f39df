//! Lets Godot load behaviours and bundles, and so also export them with what they extend and use.

use std::cell::RefCell;

use godot::classes::{IResourceFormatLoader, ResourceLoader};
use godot::prelude::*;

use crate::resource::{BUNDLE_EXTENSION, Contents, TropismBehaviour, is_bundle, read_bytes};

const CLASS: &str = "TropismBehaviour";

#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct TropismLoader;

thread_local!(static LOADER: RefCell<Option<Gd<TropismLoader>>> = const { RefCell::new(None) });

pub fn register() {
    let loader = TropismLoader::new_gd();
    ResourceLoader::singleton().add_resource_format_loader(&loader);
    LOADER.set(Some(loader));
}

pub fn unregister() {
    if let Some(loader) = LOADER.take() {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

/// One that is damaged counts, so that it can say what is wrong. An arena or a check does not.
fn is_behaviour(path: &str) -> bool {
    let text = || read_bytes(path).and_then(|bytes| tropism_text::decode_text(&bytes).ok()).unwrap_or_default();
    let is_other = |text: &str| ["Arena", "Check"].iter().any(|kind| tropism_text::skip_trivia(text).starts_with(kind));
    is_bundle(path) || (path.to_ascii_lowercase().ends_with(".ron") && !is_other(&text()))
}

#[godot_api]
impl IResourceFormatLoader for TropismLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        ["ron", BUNDLE_EXTENSION].into_iter().map(GString::from).collect()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == CLASS
    }

    fn get_resource_type(&self, path: GString) -> GString {
        (if is_behaviour(&path.to_string()) { CLASS } else { "" }).into()
    }

    fn get_dependencies(&self, path: GString, _: bool) -> PackedStringArray {
        let reads = is_behaviour(&path.to_string()).then(|| Contents::read(&path.to_string()).reads);
        reads.iter().flatten().skip(1).map(|(path, _)| GString::from(path)).collect()
    }

    fn load(&self, path: GString, _: GString, _: bool, _: i32) -> Variant {
        TropismBehaviour::load(&path.to_string()).to_variant()
    }
}
