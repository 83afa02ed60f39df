//! Tropism as a GDExtension. The `///` comments on classes are their pages in Godot's help, so they are in its markup.

#![expect(
    clippy::disallowed_methods,
    reason = "these only make inputs, as Godot's own maths does, and inputs are recorded"
)]

mod body;
mod bot;
#[cfg(feature = "debugging")]
mod debugging;
mod level;
mod loader;
mod output;
mod params;
mod resource;
mod setup;
mod singleton;
mod stage;
mod values;

use godot::init::InitStage;
use godot::prelude::*;

struct Extension;

// SAFETY: the library touches Godot only through the bindings' safe calls.
#[gdextension]
unsafe impl ExtensionLibrary for Extension {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            loader::register();
            #[cfg(feature = "debugging")]
            debugging::declare_settings();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        match stage {
            InitStage::MainLoop => stage::close(),
            InitStage::Scene => loader::unregister(),
            _ => {}
        }
    }

    #[cfg(feature = "debugging")]
    fn on_main_loop_frame() {
        debugging::reload_saved_files();
    }
}
