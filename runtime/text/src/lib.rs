//! Reads Tropism's RON files into a tree that remembers where everything was written, and
//! describes mistakes in a designer's words.
//!
//! Behaviours, arenas and checks share this reader. It is internal to Tropism and has no stable API:
//! games use the items that the `tropism` crate re-exports.

mod extend;
mod fields;
mod files;
pub mod formula;
mod node;
mod problem;
pub mod schema;
mod source;
mod suggest;
mod syntax;

pub use extend::{Document, DocumentKind};
pub use fields::Fields;
pub use files::{
    Disk, Files, LIBRARY, MAX_FILE_BYTES, MAX_MAP_BYTES, decode_text, is_map_file, normalise_path, resolve_path,
};
pub use node::{Entry, MAX_NAME, Node, NodeKind};
pub use problem::{Place, Problem, Problems, Report, Severity, unknown_format};
pub use source::{Literal, SourceFile, Span};
pub use suggest::{clipped, closest, did_you_mean, is_slip_for, quoted, quoted_list, suggested_by, with_hint};
pub use syntax::{Token, TokenKind, Tree, TreeState, skip_trivia, tokens};
