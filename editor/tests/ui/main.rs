//! The workbench, tested directly, and the window over it, driven as a person would.

mod authoring;
mod controls;
mod correcting;
mod debugger;
mod home;
mod lab;
mod link;
mod opening;
mod recordings;
mod reloading;
mod sharing;
#[cfg(target_os = "linux")]
mod soak;
mod support;
mod timeline;
mod what_if;
mod window;
