//! The Tropism editor. `docs/architecture.md` says what each module is for.
//!
//! The library is there for the program's own tests, and has no stable API.

#[cfg(not(target_family = "wasm"))]
pub mod cli;
pub mod debugger;
pub mod documents;
pub mod lab;
#[cfg(not(target_family = "wasm"))]
mod lsp;
pub mod platform;
pub mod session;
pub mod ui;
pub mod workbench;
