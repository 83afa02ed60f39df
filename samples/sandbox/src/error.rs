use std::fmt;

/// Why a request to the sandbox changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// No behaviour in the arena has this param.
    UnknownParam {
        /// The name as it was given.
        name: String,
        /// The likely name, or else the choices. May be empty.
        hint: String,
    },
    /// Neither the arena nor any of its behaviours has this preset.
    UnknownPreset {
        /// The name as it was given.
        name: String,
        /// The likely name, or else the choices. May be empty.
        hint: String,
    },
    /// The bytes are not a whole, unaltered save.
    DamagedSave,
    /// The save was made with other arena files.
    OtherArena,
    /// The runtime turned the request down, with this message.
    Runtime(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownParam { name, hint } => {
                write!(f, "no behaviour in this arena has a param called {}", tropism_text::quoted(name))?;
                if hint.is_empty() { Ok(()) } else { write!(f, "; {hint}") }
            }
            Self::UnknownPreset { name, hint } => {
                let message = format!("nothing in this arena has a preset called {}", tropism_text::quoted(name));
                f.write_str(&tropism_text::with_hint(&message, hint))
            }
            Self::DamagedSave => f.write_str("the saved game is damaged, or from another version of Tropism"),
            Self::OtherArena => f.write_str("the game was saved with a different arena file"),
            Self::Runtime(message) => f.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

impl From<tropism::Error> for Error {
    fn from(error: tropism::Error) -> Self {
        Self::Runtime(error.to_string())
    }
}
