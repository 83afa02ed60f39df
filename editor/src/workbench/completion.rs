//! The names that could be written at a place in a file, even one that does not parse.

use std::ops::Range;

use tropism::library::{self, Builtin, Family};
use tropism_text::{formula, resolve_path};

use super::syntax::{self, Level, Token, TokenKind};
use super::vocabulary::{self, Offer};
use super::{FileKind, Workbench};

const MAX_ANCESTORS: usize = 16;

pub struct Completions {
    /// The part of a name that is already typed.
    pub word: Range<usize>,
    /// Those that start with it come first.
    pub choices: Vec<Choice>,
}

pub struct Choice {
    pub name: String,
    /// What sort of thing it is.
    pub kind: &'static str,
    pub doc: String,
}

impl Completions {
    /// Whether a list would be in the way: nothing has been begun, or the word is already whole.
    pub fn is_unprompted(&self, text: &str) -> bool {
        let word = &text[self.word.clone()];
        (word.is_empty() && !text[..self.word.start].ends_with('.')) || self.choices.iter().any(|it| it.name == word)
    }
}

fn choice(name: &str, kind: &'static str, doc: &str) -> Choice {
    Choice { name: name.to_owned(), kind, doc: doc.to_owned() }
}

fn builtins(family: Family, kind: &'static str) -> impl Iterator<Item = Choice> {
    let described = move |builtin: &Builtin| {
        let settings: Vec<&str> = builtin.params().iter().map(|param| param.name).collect();
        let takes = if settings.is_empty() { String::new() } else { format!(" Takes {}.", settings.join(", ")) };
        choice(builtin.name(), kind, &format!("{}{takes}", builtin.doc()))
    };
    library::all().filter(move |it| it.family() == family && !it.doc().is_empty()).map(described)
}

impl Workbench {
    /// For the caret at the byte `at` of `text`, which may be newer than the file's.
    pub fn completions(&self, path: &str, text: &str, at: usize) -> Completions {
        let word = text[..at].trim_end_matches(formula::continues_name).len()..at;
        let (mut last, mut levels): (Option<Token<'_>>, _) = (None, Vec::new());
        syntax::scan(&text[..word.start], |token, open| (last, levels) = (Some(token), open.to_vec()));
        let unfinished = last.filter(|token| token.bytes().end == word.start);
        let is_arena = FileKind::declared_by(text) == Some(FileKind::Arena);
        let mut choices = match unfinished {
            Some(token) if token.kind == TokenKind::Comment && !token.text.ends_with("*/") => Vec::new(),
            Some(token) if token.kind == TokenKind::Text && (token.text.len() == 1 || !token.text.ends_with('"')) => {
                self.names_in_quotes(path, text, &levels, token.inside().1, is_arena)
            }
            _ => words(&levels, is_arena),
        };
        let typed = text[word.clone()].to_lowercase();
        let mut seen = std::collections::BTreeSet::new();
        choices.retain(|it| it.name.to_lowercase().contains(&typed) && seen.insert(it.name.clone()));
        choices.retain(|_| !typed.starts_with(|c: char| c.is_ascii_digit()));
        choices.sort_by_key(|it| !it.name.to_lowercase().starts_with(&typed));
        Completions { word, choices }
    }

    /// `before` is what stands between the quote and the word.
    fn names_in_quotes(
        &self,
        path: &str,
        text: &str,
        levels: &[Level<'_>],
        before: &str,
        is_arena: bool,
    ) -> Vec<Choice> {
        let declared = self.declared(path, text);
        let under = |sections: &[&str]| {
            let wanted = declared.iter().filter(|(section, _)| sections.contains(&section.as_str()));
            wanted.map(|(section, name)| choice(name, vocabulary::singular(section), "")).collect::<Vec<_>>()
        };
        let is_label = levels.last().is_some_and(|level| level.bracket == '{' && level.key.is_none());
        match Level::setting(levels).unwrap_or_default() {
            _ if is_label => under(&Level::keys(levels).last_chunk::<1>().copied().unwrap_or_default()),
            "doc" | "extends" | "behaviour" | "colour" | "label" | "event" | "list" => Vec::new(),
            "tag" | "tags" => self.tags().iter().map(|tag| choice(tag, "tag", "")).collect(),
            "route" => under(&["routes"]),
            _ if is_arena => under(&["kinds", "routes", "spawns"]),
            "then" | "during" | "interrupts" => under(&["states"]),
            "without" => under(&["steering"]),
            "claim" => under(&["claims"]),
            "like" => under(&["senses"]),
            _ if before.matches('\'').count() % 2 == 1 => under(&["states"]),
            _ if before.ends_with('.') => {
                let details = vocabulary::DETAILS.split(' ').map(|name| choice(name, "detail", ""));
                under(&["reads"]).into_iter().chain(details).collect()
            }
            _ => {
                let own = under(&[
                    "params",
                    "senses",
                    "values",
                    "memory",
                    "fields",
                    "curves",
                    "functions",
                    "layers",
                    "globals",
                    "claims",
                ]);
                let keywords = formula::KEYWORDS.into_iter().chain(["it"]).map(|word| choice(word, "keyword", ""));
                let stock = builtins(Family::Constant, "built in").chain(builtins(Family::Function, "function"));
                own.into_iter().chain(stock).chain(keywords).collect()
            }
        }
    }

    /// The section and name of each entry of a file and of its ancestors.
    fn declared(&self, path: &str, text: &str) -> Vec<(String, String)> {
        let (mut declared, mut next) = (Vec::new(), Some((path.to_owned(), text.to_owned())));
        for _ in 0..MAX_ANCESTORS {
            let Some((path, text)) = next.take() else { break };
            syntax::scan(&text, |token, levels| match (token.kind, &Level::keys(levels)[..]) {
                (TokenKind::Label, &[section, name]) => {
                    declared.push((section.to_owned(), name.split('(').next().unwrap_or(name).to_owned()));
                }
                (TokenKind::Text, ["extends"]) => {
                    let parent = resolve_path(&path, token.inside().1);
                    next = self.text(&parent).map(|text| (parent.clone(), text.to_owned()));
                }
                _ => {}
            });
        }
        declared
    }

    /// Those that the open arena gives things, then those of the other arenas.
    pub fn tags(&self) -> Vec<String> {
        let mut tags = Vec::new();
        let others = self.library().files(FileKind::Arena).map(|(path, _)| path);
        for text in self.arena_path().into_iter().chain(others).filter_map(|path| self.text(path)) {
            syntax::scan(text, |token, levels| {
                let tag = token.inside().1.to_owned();
                if token.kind == TokenKind::Text && Level::setting(levels) == Some("tags") && !tags.contains(&tag) {
                    tags.push(tag);
                }
            });
        }
        tags
    }
}

/// What goes outside quotes: the name of a setting, or a value that starts with a capital.
fn words(levels: &[Level<'_>], is_arena: bool) -> Vec<Choice> {
    let Some(level) = levels.last() else { return ["Behaviour", "Arena"].map(|it| choice(it, "file", "")).into() };
    let keys = Level::keys(levels);
    if level.bracket == '(' && level.key.is_none() {
        let stock =
            library::all().filter(|builtin| builtin.name() == level.head && !is_arena).flat_map(Builtin::params);
        let default = |param: &library::Param| param.default.map(|it| format!("Without it: {it}")).unwrap_or_default();
        let stock = stock.map(|param| choice(param.name, "setting", &default(param)));
        let listed = vocabulary::settings(is_arena, &keys, level.head).split_whitespace();
        return stock.chain(listed.map(|name| choice(name, "setting", ""))).collect();
    }
    match vocabulary::values(is_arena, &keys) {
        Offer::Family(family, kind) => builtins(family, kind).collect(),
        Offer::Words(words) => words.split_whitespace().map(|word| choice(word, "", "")).collect(),
    }
}
