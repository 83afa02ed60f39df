//! A project's files as their author sees them: what each word refers to, what is probably a mistake, what could be
//! typed next, and edits that leave every other byte alone. Nothing here touches a disk or runs a game.
//!
//! It is internal to Tropism and has no stable API.

mod analysis;
pub mod catalogue;
pub mod check_schema;
mod completion;
mod describe;
mod edit;
mod highlight;
mod index;
mod kind;
mod mentions;
pub mod navigation;
mod outline;
mod rename;
mod signature;
pub mod syntax;
mod walk;
mod warnings;

pub use analysis::{Analysis, ArenaLoader, Check, CheckLoader, ProjectFile};
pub use completion::{Choice, Completions, completions};
pub use describe::{Description, describe};
pub use edit::{Edit, Rewrite};
pub use highlight::{Style, highlight};
pub use index::{Index, Reading};
pub use kind::FileKind;
pub use mentions::Mention;
pub use outline::{Symbol, outline};
pub use signature::{Signature, signature};
pub use tropism_text::schema::{Role, Space};

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The last part of a path, without `.ron`.
pub fn file_stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}
