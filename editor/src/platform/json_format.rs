//! The `format` of the JSON that the editor reads: scenes, settings and copies of unsaved text.

use serde::{Deserialize, Serialize};
use tropism_text::unknown_format;

/// Of an object that has no `format`, too.
const FORMAT: u64 = 1;

/// A `format` that this release reads. By default, the one that it writes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct JsonFormat(u64);

impl Default for JsonFormat {
    fn default() -> Self {
        Self(FORMAT)
    }
}

impl TryFrom<f64> for JsonFormat {
    type Error = String;

    fn try_from(found: f64) -> Result<Self, String> {
        if found == FORMAT as f64 { Ok(Self::default()) } else { Err(format!("`format` must be {FORMAT}")) }
    }
}

impl JsonFormat {
    /// If the first object here is from a newer release, the end of a sentence that says so. Its
    /// other keys may be anything.
    pub fn newer(json: &[u8]) -> Option<String> {
        #[derive(Deserialize)]
        struct Stamped {
            format: u64,
        }
        let Stamped { format } = serde_json::Deserializer::from_slice(json).into_iter().next()?.ok()?;
        (format > FORMAT).then(|| unknown_format(format, FORMAT))
    }
}
