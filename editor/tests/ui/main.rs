//! The workbench, tested directly, and the window over it, driven as a person would.

mod authoring;
mod controls;
mod debugger;
mod lab;
mod link;
mod opening;
mod recordings;
mod reloading;
mod support;
mod timeline;
mod what_if;
mod window;
