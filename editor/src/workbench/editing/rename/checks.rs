//! Carrying a rename into check files.

use std::ops::Range;

use tropism::Files;
use tropism_text::resolve_path;

use super::{Role, Subject, behaviours_of};
use crate::workbench::syntax::{self, Level, Lineage, TokenKind};

/// The paths of the behaviours that a check names, or that its arena runs.
pub(super) fn behaviours_under_test(files: &dyn Files, path: &str, text: &str) -> Vec<String> {
    let mut found = Vec::new();
    syntax::scan(text, |token, levels| {
        let named = || resolve_path(path, token.inside().1);
        match (token.kind, &Level::keys(levels)[..]) {
            (TokenKind::Text, ["arena"]) => {
                found.extend(Lineage::load(files, &named()).iter().flat_map(behaviours_of).map(|(_, path)| path));
            }
            (TokenKind::Text, ["behaviours"] | ["use", _]) => found.push(named()),
            _ => {}
        }
    });
    found
}

impl Subject<'_> {
    pub(super) fn uses_in_check(&self, text: &str) -> Vec<Range<usize>> {
        let mut uses = Vec::new();
        syntax::scan(text, |token, levels| {
            let (start, inside) = token.inside();
            let in_formula = |from: usize| {
                let found = self.uses_in_formula(&inside[from..]).into_iter();
                found.map(|bytes| start + from + bytes.start..start + from + bytes.end).collect()
            };
            let at_end = |is_use: bool| {
                let end = start + inside.len();
                Vec::from_iter(is_use.then(|| end - self.name.len()..end))
            };
            let follows = |part: &str| inside.strip_suffix(self.name).is_some_and(|rest| rest.ends_with(part));
            uses.extend(match (token.kind, &Level::keys(levels)[..], self.role) {
                (TokenKind::Text, ["expect", _, "that" | "when"], _) => in_formula(0),
                (TokenKind::Text, ["measures", _], _) => in_formula(formula_start(inside)),
                (TokenKind::Text, ["expect", _, "name"], Role::State) => at_end(follows(".state.")),
                (TokenKind::Text, ["expect", _, "name"], Role::Action) => at_end(follows(".action.")),
                (TokenKind::Label, ["set", _], _) if self.keys[0] == "params" => {
                    at_end(inside == self.name || follows("."))
                }
                _ => Vec::new(),
            });
        });
        uses
    }
}

/// In a measure, which is written `max(who: formula)` or `max(formula)`.
fn formula_start(measure: &str) -> usize {
    let inner = measure.find('(').map_or(0, |bracket| bracket + 1);
    let who = measure[inner..].split_once(':').map(|(who, _)| who).filter(|who| !who.contains('('));
    inner + who.map_or(0, |who| who.len() + 1)
}
