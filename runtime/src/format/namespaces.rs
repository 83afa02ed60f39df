//! What a name means in the file where it is written. A part's formulas keep their text, and their place says whose they are.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashSet;
use tropism_text::formula::{self, Dialect, Expr};
use tropism_text::{LIBRARY, Report, SourceFile, Span};

use crate::hashing::mix_text;
use crate::sorted_map::SortedMap;

/// One use of a part.
pub(super) struct Namespace {
    /// Read afresh for each use.
    pub files: Vec<Arc<SourceFile>>,
    /// What its names get in front.
    pub prefix: String,
    /// For one that a state `is`: the name of its one state, and the full name of the state that takes its place.
    pub sole_state: Option<(String, String)>,
    /// The needs that stand for names of its user, each with where that is written.
    pub aliases: SortedMap<String, (String, Span)>,
}

/// Something that a part has been given, for checking against what it needs.
pub(crate) struct Need {
    /// As the part would write it.
    pub name: Expr,
    /// The word for its type.
    pub kind: &'static str,
    pub given_at: Span,
}

#[derive(Default)]
pub(crate) struct Parts {
    pub(super) namespaces: Vec<Namespace>,
    /// The full names of all that they define.
    pub(super) names: FxHashSet<String>,
    pub needs: Vec<Need>,
}

impl Parts {
    fn at(&self, span: &Span) -> Option<&Namespace> {
        self.namespaces.iter().find(|part| part.files.iter().any(|file| Arc::ptr_eq(file, span.file())))
    }

    pub fn is_in_part(&self, span: &Span) -> bool {
        self.at(span).is_some()
    }

    /// The name that a definition has in its own file.
    pub fn own_name<'a>(&self, full: &'a str) -> &'a str {
        full.rsplit('.').next().filter(|_| self.names.contains(full)).unwrap_or(full)
    }

    /// The full name of what is written there.
    pub fn qualify<'a>(&'a self, name: &'a str, span: &Span) -> Cow<'a, str> {
        match self.at(span).map(|part| (part, part.aliases.get(name))) {
            Some((_, Some((outer, given_at)))) => self.qualify(outer, given_at),
            Some((part, None)) => format!("{}{name}", part.prefix).into(),
            None => name.into(),
        }
    }

    pub fn qualify_state<'a>(&self, name: &'a str, span: &Span) -> Cow<'a, str> {
        match self.at(span) {
            Some(Namespace { sole_state: Some((sole, full)), .. }) => {
                let rest = name.strip_prefix(sole).filter(|rest| rest.is_empty() || rest.starts_with('.'));
                rest.map_or_else(|| format!("{full}.{name}"), |rest| format!("{full}{rest}")).into()
            }
            Some(part) => format!("{}{name}", part.prefix).into(),
            None => name.into(),
        }
    }

    pub fn parse(&self, source: &str, literal: &Span, report: &Report) -> Expr {
        formula::parse_among(source, literal, Dialect::Behaviour, report, &|name| {
            self.names.contains(&*self.qualify(name, literal))
        })
    }

    /// In the order that they were read. Those of the library are part of the runtime.
    pub(super) fn sources(&self) -> impl Iterator<Item = Arc<SourceFile>> {
        self.namespaces.iter().flat_map(|part| &part.files).filter(|file| !file.path().starts_with(LIBRARY)).cloned()
    }

    /// What the merged tree does not show.
    pub(super) fn mixed_into(&self, hash: u64) -> u64 {
        let aliases = self
            .namespaces
            .iter()
            .flat_map(|part| part.aliases.iter().map(|(name, (outer, _))| [&part.prefix, name, outer]));
        let texts = self.namespaces.iter().flat_map(|part| &part.files).map(|file| file.text());
        aliases.flatten().map(String::as_str).chain(texts).fold(hash, mix_text)
    }
}
