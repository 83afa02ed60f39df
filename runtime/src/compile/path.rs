//! Where a definition is in a behaviour.

/// Its [key](Path::key) seeds the definition's random draws, names its slots in snapshots, and is the subject of its notices.
#[derive(Clone, Copy)]
pub(super) enum Path<'a> {
    Value(&'a str),
    Sense(&'a str),
    Memory(&'a str),
    Field(&'a str),
    Claim(&'a str),
    State(&'a str),
    Track(&'a str),
    Action(&'a str),
    Term(&'a str),
    TermOfState {
        term: &'a str,
        state: &'a str,
    },
    /// A setting or an entry, and the key of what it is in.
    Within(&'a str, &'a str),
}

impl Path<'_> {
    /// A stored format, however much it reads like English: with another spelling, saved bots would forget and draw anew.
    pub fn key(self) -> String {
        match self {
            Self::Value(name) => format!("value `{name}`"),
            Self::Sense(name) => format!("sense `{name}`"),
            Self::Memory(name) => format!("memory `{name}`"),
            Self::Field(name) => format!("field `{name}`"),
            Self::Claim(name) => format!("claim `{name}`"),
            Self::State(name) => format!("state `{name}`"),
            Self::Track(name) => format!("track `{name}`"),
            Self::Action(name) => format!("action `{name}`"),
            Self::Term(name) => format!("steering `{name}`"),
            Self::TermOfState { term, state } => format!("steering `{term}` of state `{state}`"),
            Self::Within(name, outer) => format!("`{name}` of {outer}"),
        }
    }
}
