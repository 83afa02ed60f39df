use std::fmt;

use tropism_text::{clipped, with_hint};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// Why a map was refused.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The file, the place in it, and the cause.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
}

impl Error {
    pub(crate) fn new(cause: impl AsRef<str>) -> Self {
        Self { message: clipped(cause.as_ref()), hint: None }
    }

    /// The hint may be empty.
    pub(crate) fn with_hint(self, hint: impl AsRef<str>) -> Self {
        Self { hint: Some(clipped(hint.as_ref())).filter(|hint| !hint.is_empty()), ..self }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&with_hint(&self.message, self.hint.as_deref().unwrap_or("")))
    }
}

impl std::error::Error for Error {}

/// Lets each caller put its own place before a cause, from the innermost outwards.
pub(crate) trait Within {
    fn within(self, place: impl FnOnce() -> String) -> Self;
}

impl<T> Within for Result<T> {
    fn within(self, place: impl FnOnce() -> String) -> Self {
        self.map_err(|error| Error { message: clipped(&format!("{}: {}", place(), error.message)), ..error })
    }
}

/// What was imported in a way that may surprise, each said once.
#[derive(Default)]
pub(crate) struct Warnings(Vec<String>);

impl Warnings {
    const MAX: usize = 40;

    pub fn add(&mut self, warning: String) {
        if self.0.len() > Self::MAX || self.0.contains(&warning) {
            return;
        }
        self.0.push(if self.0.len() < Self::MAX { warning } else { "further warnings are left out".to_owned() });
    }

    pub fn into_list(self) -> Vec<String> {
        self.0
    }
}
