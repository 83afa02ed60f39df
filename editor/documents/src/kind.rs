use tropism_text::schema::Form;
use tropism_text::{Node, TokenKind, closest, tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    Arena,
    Behaviour,
    Check,
}

impl FileKind {
    pub const ALL: [Self; 3] = [Self::Behaviour, Self::Arena, Self::Check];

    pub fn form(self) -> &'static Form {
        match self {
            Self::Arena => &tropism_sandbox::ARENA,
            Self::Behaviour => &tropism::schema::BEHAVIOUR,
            Self::Check => &crate::check_schema::CHECK,
        }
    }

    /// Goes by the first word, so it reads no further into a large file.
    pub fn declared_by(text: &str) -> Option<Self> {
        let mut is_in_header = false;
        let first = tokens(text).find(|token| {
            let was_in_header = is_in_header;
            is_in_header = token.kind == TokenKind::Mark('#') || was_in_header && token.kind != TokenKind::Mark(']');
            !was_in_header && !is_in_header && !matches!(token.kind, TokenKind::Space | TokenKind::Comment)
        });
        let word = &text[first?.bytes];
        Self::ALL.into_iter().find(|kind| kind.form().name == word).or((word == "Behavior").then_some(Self::Behaviour))
    }

    pub fn suggested_by(path: &str) -> Option<Self> {
        path.rsplit('/').find_map(|folder| match folder {
            "arenas" => Some(Self::Arena),
            "checks" => Some(Self::Check),
            "behaviours" | "behaviors" => Some(Self::Behaviour),
            _ => None,
        })
    }

    /// For a file whose first word is misspelt.
    pub fn meant_by(root: &Node) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| closest(root.name(), [kind.form().name]).is_some())
    }
}
