use std::fmt;

use tropism_text::{clipped, did_you_mean, quoted, with_hint};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No entity has this id.
    UnknownEntity(u64),
    /// An entity with this id already exists.
    DuplicateEntity(u64),
    /// This entity has no behaviour.
    NotABot(u64),
    /// The behaviour or attribute handle is from another world.
    ForeignHandle,
    /// The behaviour has no such param, term, field or action.
    UnknownName {
        /// The kind of thing that was looked for.
        kind: &'static str,
        /// The name that was given.
        name: String,
        /// The likely name or the choices, in a sentence. May be empty.
        hint: String,
    },
    /// An input is not finite, or is outside its limits.
    InvalidInput(String),
    /// A bundle, a level, a snapshot or a recording cannot be read.
    Damaged(String),
    /// A [`Query`](crate::Query) does not fit the bot's behaviour.
    Formula(crate::Problems),
}

impl Error {
    pub(crate) fn unknown<'a>(kind: &'static str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        Self::UnknownName { kind, name: name.to_owned(), hint: did_you_mean(name, known) }
    }

    pub(crate) fn check_finite<'a>(what: &str, numbers: impl IntoIterator<Item = &'a f32>) -> Result<(), Self> {
        match numbers.into_iter().find(|number| !number.is_finite()) {
            Some(number) => Err(Self::InvalidInput(format!("{what} must be finite, but has {number}"))),
            None => Ok(()),
        }
    }

    pub(crate) fn check_size(what: &str, size: f32) -> Result<(), Self> {
        Self::check_finite(what, [&size])?;
        if size < 0.0 { Err(Self::InvalidInput(format!("{what} must not be negative, but is {size}"))) } else { Ok(()) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownEntity(id) => write!(f, "there is no entity {id}"),
            Self::DuplicateEntity(id) => write!(f, "there is already an entity {id}"),
            Self::NotABot(id) => write!(f, "entity {id} has no behaviour"),
            Self::ForeignHandle => f.write_str("the handle belongs to another world"),
            Self::UnknownName { kind, name, hint } => {
                f.write_str(&with_hint(&format!("there is no {kind} called {}", quoted(name)), hint))
            }
            Self::Formula(problems) => problems.fmt(f),
            Self::InvalidInput(cause) | Self::Damaged(cause) => f.write_str(&clipped(cause)),
        }
    }
}

impl std::error::Error for Error {}

/// Something that went wrong in a step without stopping it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Notice {
    /// The bot that it happened to, if it was just one.
    pub bot: Option<u64>,
    /// What happened.
    pub kind: NoticeKind,
    /// The term, sense or state involved, as in ``steering `flee` ``.
    pub subject: std::sync::Arc<str>,
}

/// The kinds of [`Notice`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum NoticeKind {
    /// A formula gave infinity or NaN, which counted as nothing.
    NonFinite,
    /// There were more candidates than the work budget allows, and the rest were skipped.
    OverBudget,
    /// A reload removed the state that the bot was in, so it decided again.
    StateRemoved,
    /// The host flushes tiny numbers to zero, so results may differ from other machines'.
    FlushToZero,
    /// The game refused an action that the bot had not fired in the step before, which changed nothing.
    LateRefusal,
    /// The host does not round to the nearest number, so results may differ from other machines'.
    RoundingMode,
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(bot) = self.bot {
            write!(f, "bot {bot}: ")?;
        }
        let what = match self.kind {
            NoticeKind::NonFinite => "is not a finite number (a division by zero?), and counts as nothing",
            NoticeKind::OverBudget => "has too many candidates, and some were skipped",
            NoticeKind::StateRemoved => "was removed by a reload, so the bot decided again",
            NoticeKind::FlushToZero => "flushes tiny numbers to zero, so results may differ from other machines'",
            NoticeKind::RoundingMode => {
                "does not round to the nearest number, so results may differ from other machines'"
            }
            NoticeKind::LateRefusal => "was refused, but had not been fired in the step before, so its cooldown stands",
        };
        write!(f, "{} {what}", self.subject)
    }
}
