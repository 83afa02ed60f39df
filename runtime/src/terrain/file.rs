use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use tropism_text::quoted;

use super::Piece;
use crate::hashing::{checksum, is_intact};
use crate::{Bounds, Error};

/// The zero makes version control treat the file as binary.
const MAGIC: &[u8; 9] = b"TROPLEVL\0";
const VERSION: u8 = 1;
const MAX_PIECES: usize = 1_000_000;

/// A whole level, as `tropism export` writes it. Write `..Level::default()` for the rest, as fields may be added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Level {
    /// The edge of the world.
    pub bounds: Option<Bounds>,
    /// No two may have the same name.
    pub pieces: Vec<Piece>,
    #[serde(skip)]
    #[doc(hidden)]
    pub _non_exhaustive: (),
}

impl Level {
    /// The contents of a level file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = postcard::to_extend(self, [&MAGIC[..], &[VERSION]].concat()).unwrap_or_default();
        bytes.extend(checksum(&bytes).to_le_bytes());
        bytes
    }

    /// Reads what [`Level::to_bytes`] gave, in this release or an earlier one.
    pub fn read(bytes: &[u8]) -> Result<Self, Error> {
        let damaged = |cause: &dyn std::fmt::Display| Error::Damaged(format!("the level cannot be read: {cause}"));
        let (checked, sum) = bytes.split_last_chunk::<8>().ok_or_else(|| damaged(&"it is too short"))?;
        let body = match checked.strip_prefix(MAGIC) {
            Some([VERSION, body @ ..]) => body,
            Some([version, ..]) => {
                return Err(damaged(&format_args!("it {}", tropism_text::unknown_format(*version, VERSION))));
            }
            _ => return Err(damaged(&"it is some other kind of data; `tropism export` makes a level from a map")),
        };
        if !is_intact(sum, checksum(checked)) {
            return Err(damaged(&"it is cut short or has been changed"));
        }
        let level: Self = postcard::from_bytes(body).map_err(|cause| damaged(&cause))?;
        level
            .bounds
            .map_or(Ok(()), Bounds::check)
            .and_then(|()| Self::check(&level.pieces))
            .map_err(|cause| damaged(&cause))?;
        Ok(level)
    }

    pub(crate) fn check(pieces: &[Piece]) -> Result<(), Error> {
        if pieces.len() > MAX_PIECES {
            return Err(Error::InvalidInput(format!(
                "there are {} pieces, and the most is {MAX_PIECES}",
                pieces.len()
            )));
        }
        pieces.iter().try_for_each(Piece::check)?;
        let mut names = FxHashSet::default();
        match pieces.iter().find(|piece| !piece.name.is_empty() && !names.insert(&piece.name)) {
            Some(again) => Err(Error::InvalidInput(format!("two pieces are called {}", quoted(&again.name)))),
            None => Ok(()),
        }
    }
}
