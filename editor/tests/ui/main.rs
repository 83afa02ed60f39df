//! The workbench, tested directly, and the window over it, driven as a person would.

mod controls;
mod opening;
mod reloading;
mod support;
mod window;
