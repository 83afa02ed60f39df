//! Reads Tropism's RON files into a tree that remembers where everything was written, and
//! describes mistakes in a designer's words.
//!
//! Behaviours and arenas share this reader. It is internal to Tropism and has no stable API:
//! games use the items that the `tropism` crate re-exports.

mod extend;
mod fields;
mod files;
pub mod formula;
mod node;
mod parse;
mod problem;
mod source;
mod suggest;
mod syntax_error;

pub use extend::{Document, DocumentKind};
pub use fields::Fields;
pub use files::{Disk, Files, MAX_FILE_BYTES, MAX_MAP_BYTES, decode_text, is_map_file, normalise_path, resolve_path};
pub use node::{Entry, MAX_NAME, Node, NodeKind};
pub use parse::{parse, skip_trivia};
pub use problem::{Place, Problem, Problems, Report, Severity, unknown_format};
pub use source::{Literal, SourceFile, Span};
pub use suggest::{clipped, closest, did_you_mean, quoted, quoted_list, with_hint};
pub use syntax_error::string_length;
