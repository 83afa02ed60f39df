//! The window. Panels read the workbench and queue commands for it.

mod adding;
mod app;
mod breakpoints;
mod camera;
mod compare;
mod curves;
mod desk;
mod dialogs;
#[cfg(not(target_family = "wasm"))]
mod display;
mod docking;
mod faults;
mod files;
mod graph;
mod icons;
mod inspector;
mod keys;
mod lab;
mod level;
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page cannot listen for a game"))]
mod link;
mod outline;
#[cfg(target_family = "wasm")]
mod page;
mod palette;
mod panels;
mod params;
mod poking;
mod problems;
mod profile;
mod scene;
#[cfg_attr(target_family = "wasm", expect(dead_code, reason = "a page has no `--screenshot`"))]
mod screenshot;
mod settings;
mod shell;
mod sightings;
mod tabs;
mod text;
mod theme;
mod timeline;
mod toolbar;
mod transport_bar;
mod view;
mod why;
mod widgets;
#[cfg(not(target_family = "wasm"))]
mod window;

pub use app::Editor;
#[cfg(not(target_family = "wasm"))]
pub(crate) use settings::home;
#[cfg(not(target_family = "wasm"))]
pub use window::{Launch, open};

use desk::Desk;
use view::View;
