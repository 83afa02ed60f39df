//! Tropism's C ABI. `include/tropism.h` is generated from this crate, and its opening comment has the
//! rules that make each call safe.
//!
//! The ABI grows by gaining functions. A struct or a signature changes only with `TROPISM_ABI_VERSION`.

#![allow(unsafe_code, clippy::missing_safety_doc, reason = "the header states the rules once, for every call")]

mod status;
mod types;
mod worlds;

mod entities;
mod errands;
mod surroundings;

mod deciding;
mod overrides;

mod asking;
mod level;

mod debugging;
mod outline;
mod saving;

/// cbindgen:ignore
#[cfg(feature = "link")]
mod link;
mod pointers;
#[cfg(target_arch = "wasm32")]
mod wasm;
