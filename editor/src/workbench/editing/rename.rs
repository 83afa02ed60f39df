//! Renaming an entry of a behaviour in every file that knows it by that name.

mod checks;

use std::collections::BTreeMap;
use std::ops::Range;

use tropism::Files;
use tropism_text::formula::{self, Token as Word};
use tropism_text::{quoted, resolve_path};

use crate::workbench::syntax::{self, Key, Level, Lineage, Splice, Token, TokenKind};
use crate::workbench::{FileKind, file_name};

/// Their entries share one set of names, which formulas use bare.
pub const DEFINING: [&str; 8] = ["params", "curves", "functions", "senses", "values", "memory", "fields", "layers"];

/// How the thing that is renamed gets referred to.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Definition,
    State,
    Action,
    Claim,
    /// A term for every state, which a state can go `without`.
    SharedTerm,
    Label,
}

struct Subject<'a> {
    /// They end with its name.
    keys: Vec<&'a str>,
    name: &'a str,
    role: Role,
}

/// The new text of each file that changes.
pub fn texts(
    files: &dyn Files,
    project: &[String],
    lineage: &Lineage,
    keys: &[Key],
    to: &str,
) -> Result<BTreeMap<String, String>, String> {
    let old = Subject::at(keys.iter().map(Key::text).collect());
    let new = Subject::at([&old.keys[..old.keys.len().saturating_sub(1)], &[to]].concat());
    if lineage.get(keys).is_none() {
        return Err(format!("{} has nothing called {}", file_name(lineage.path()), quoted(old.name)));
    }
    let is_in_formulas = matches!(old.role, Role::Definition | Role::Claim);
    if to.is_empty() || to.contains(['"', '\'', '\\', '\n']) || (is_in_formulas && !formula::is_name(to)) {
        return Err(format!(
            "{} cannot be a name here; use letters, digits and `_`, and start with a letter",
            quoted(to)
        ));
    }
    let text_of = |path: &str| files.read(path).unwrap_or_default();
    let knowing = lineage.paths().filter(|path| !old.uses(&text_of(path)).is_empty());
    let eldest = knowing.last().unwrap_or(lineage.path());
    let (mut family, mut arenas, mut checks) = (Vec::new(), Vec::new(), Vec::new());
    for path in project.iter().map(String::as_str).chain(lineage.paths()) {
        let text = text_of(path);
        match (Lineage::load(files, path), FileKind::declared_by(&text)) {
            (_, Some(FileKind::Check)) => checks.push((path, text)),
            (Some(arena), Some(FileKind::Arena)) => arenas.push(arena),
            (Some(other), _) => family.extend(other.paths().any(|it| it == eldest).then(|| path.to_owned())),
            (None, _) if text.contains(old.name) && text.contains("extends") => {
                return Err(format!(
                    "{} may use {} but has an error; mend that first",
                    file_name(path),
                    quoted(old.name)
                ));
            }
            (None, _) => {}
        }
    }
    let mut renamed = BTreeMap::new();
    for path in family.iter().map(String::as_str).chain(lineage.paths()) {
        let text = text_of(path);
        if !new.uses(&text).is_empty() || new.is_bound_in(&text) {
            return Err(format!("{} already means something in {}", quoted(to), file_name(path)));
        }
        if old.is_also_a_detail(&text) {
            let (name, file) = (quoted(old.name), file_name(path));
            return Err(format!("a sense in {file} has its own {name} under `with` or `from`; rename that first"));
        }
        renamed.insert(path.to_owned(), replaced(&text, old.uses(&text), to));
    }
    for arena in &arenas {
        let kinds = kinds_running(arena, |path| family.iter().any(|it| it == path));
        let strangers = behaviours_of(arena).into_iter().filter(|(_, path)| !family.contains(path));
        let is_shared = strangers.into_iter().any(|(_, path)| text_of(&path).contains(&syntax::string_text(old.name)));
        for path in arena.paths().filter(|_| !kinds.is_empty()) {
            let text = renamed.remove(path).unwrap_or_else(|| text_of(path));
            let uses = old.uses_in_arena(&text, &kinds);
            if is_shared && old.role == Role::Action && !uses.is_empty() {
                let (name, file) = (quoted(old.name), file_name(path));
                return Err(format!(
                    "{file} also gets the action {name} from another behaviour; rename it in the text"
                ));
            }
            renamed.insert(path.to_owned(), replaced(&text, uses, to));
        }
    }
    for (path, text) in checks {
        let tested = checks::behaviours_under_test(files, path, &text);
        let (kin, strangers): (Vec<_>, Vec<_>) = tested.iter().partition(|path| family.contains(path));
        // If another behaviour there has the name too, only the designer knows which is meant.
        let mut strangers = strangers.into_iter().filter_map(|path| Lineage::load(files, path));
        if !kin.is_empty() && strangers.all(|stranger| stranger.get(keys).is_none()) {
            renamed.insert(path.to_owned(), replaced(&text, old.uses_in_check(&text), to));
        }
    }
    Ok(renamed)
}

fn replaced(text: &str, uses: Vec<Range<usize>>, to: &str) -> String {
    Splice::apply_all(&uses.into_iter().map(|bytes| Splice::new(bytes, to)).collect::<Vec<_>>(), text)
}

/// Each kind that has a behaviour, its own or that of a kind that it is `like`, with its path.
fn behaviours_of(arena: &Lineage) -> Vec<(String, String)> {
    let kinds = arena.names(&Key::path(&["kinds"]));
    let behaviour = |kind: &String| {
        let keys = arena.through_likes(kind, &Key::path(&["behaviour"]))?;
        Some((kind.clone(), resolve_path(arena.get(&keys)?.span.file().path(), arena.text(&keys)?)))
    };
    kinds.iter().filter_map(behaviour).collect()
}

fn kinds_running(arena: &Lineage, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    behaviours_of(arena).into_iter().filter(|(_, path)| is_wanted(path)).map(|(kind, _)| kind).collect()
}

impl<'a> Subject<'a> {
    fn at(keys: Vec<&'a str>) -> Self {
        let role = match keys[..] {
            [section, _] if DEFINING.contains(&section) => Role::Definition,
            ["states", _] => Role::State,
            ["claims", _] => Role::Claim,
            ["steering", _] => Role::SharedTerm,
            ["actions", _] | ["actions", _, "actions", _] => Role::Action,
            _ => Role::Label,
        };
        let last = keys.last().copied().unwrap_or_default();
        Self { name: if keys.first() == Some(&"functions") { before_inputs(last) } else { last }, keys, role }
    }

    /// Where a behaviour's text declares it or refers to it.
    fn uses(&self, text: &str) -> Vec<Range<usize>> {
        let mut uses = Vec::new();
        syntax::scan(text, |token, levels| {
            let (start, inside) = token.inside();
            if token.kind == TokenKind::Text && Level::takes_formula(levels) {
                let is_input =
                    matches!(Level::keys(levels)[..], ["functions", signature] if self.is_input_of(signature));
                let found = if is_input { Vec::new() } else { self.uses_in_formula(inside) };
                uses.extend(found.into_iter().map(|bytes| start + bytes.start..start + bytes.end));
            } else if self.is_named_by(token, levels) {
                uses.push(start..start + self.name.len());
            }
        });
        uses
    }

    fn is_named_by(&self, token: Token<'_>, levels: &[Level<'_>]) -> bool {
        let (inside, keys) = (token.inside().1, Level::keys(levels));
        match (token.kind, self.role) {
            (TokenKind::Label, Role::Definition) => match keys[..] {
                ["functions", signature] => before_inputs(signature) == self.name,
                [section, name] => DEFINING.contains(&section) && name == self.name,
                ["states" | "actions", .., "set", name] => name == self.name,
                _ => false,
            },
            (TokenKind::Label, _) => keys == self.keys,
            (TokenKind::Text, role) if inside == self.name => matches!(
                (role, Level::setting(levels).unwrap_or_default()),
                (Role::State, "then" | "during" | "interrupts")
                    | (Role::Definition, "like")
                    | (Role::Claim, "claim")
                    | (Role::SharedTerm, "without")
            ),
            _ => false,
        }
    }

    fn is_input_of(&self, signature: &str) -> bool {
        syntax::formula_tokens(signature).iter().skip(1).any(|(word, _)| *word == Word::Name(self.name))
    }

    fn uses_in_formula(&self, source: &str) -> Vec<Range<usize>> {
        let tokens = syntax::formula_tokens(source);
        let at = |index: usize| tokens.get(index).map_or(Word::End, |(word, _)| *word);
        // The depths of brackets at which a local of the same name is being declared, and is in force.
        let (mut depth, mut declared, mut hidden) = (0, None, None);
        let mut uses = Vec::new();
        for (index, (word, bytes)) in tokens.iter().enumerate() {
            let (before, after) = (at(index.wrapping_sub(1)), at(index + 1));
            let called = match (at(index.wrapping_sub(2)), before) {
                (Word::Name(function), Word::Symbol("(")) => function,
                _ => "",
            };
            let is_claim = matches!(called, "holds" | "claimed" | "holders");
            match *word {
                Word::Symbol("(" | "[") => depth += 1,
                Word::Symbol(mark @ (")" | "]" | ",")) => {
                    hidden = hidden.filter(|&from| from < depth);
                    depth -= i32::from(mark != ",");
                }
                Word::Symbol(";" | ":" | "where") if declared == Some(depth) => hidden = hidden.or(declared.take()),
                Word::Name(name) | Word::Text(name) if name == self.name && before != Word::Symbol(".") => {
                    let quote = usize::from(matches!(word, Word::Text(_)));
                    let is_local = before == Word::Symbol("let") || after == Word::Symbol("in");
                    declared = is_local.then_some(depth).or(declared);
                    let is_use = match self.role {
                        Role::Definition if quote == 1 => matches!(called, "since" | "prev"),
                        Role::Definition => !is_local && !is_claim && hidden.is_none(),
                        Role::State => {
                            quote == 1 && [before, after].iter().any(|it| matches!(it, Word::Symbol("==" | "!=")))
                        }
                        Role::Action => called == "since",
                        Role::Claim => is_claim,
                        Role::SharedTerm | Role::Label => false,
                    };
                    uses.extend(is_use.then(|| bytes.start + quote..bytes.end - quote));
                }
                _ => {}
            }
        }
        uses
    }

    /// Whether some local has this name, and so would capture uses of it.
    fn is_bound_in(&self, text: &str) -> bool {
        let mut is_bound = self.is_also_a_detail(text);
        syntax::scan(text, |token, levels| {
            let words: Vec<_> = syntax::formula_tokens(token.inside().1).into_iter().map(|(word, _)| word).collect();
            let name = Word::Name(self.name);
            is_bound |= match token.kind {
                TokenKind::Label => matches!(Level::keys(levels)[..], ["functions", it] if self.is_input_of(it)),
                TokenKind::Text if Level::takes_formula(levels) => words
                    .windows(2)
                    .any(|pair| pair == [Word::Symbol("let"), name] || pair == [name, Word::Symbol("in")]),
                _ => false,
            };
        });
        is_bound && self.role == Role::Definition
    }

    fn is_also_a_detail(&self, text: &str) -> bool {
        let mut found = false;
        syntax::scan(text, |_, levels| {
            found |= matches!(Level::keys(levels)[..], ["senses", .., "with" | "from", name] if name == self.name);
        });
        found && self.role == Role::Definition
    }

    /// `kinds` are those that run the behaviour.
    fn uses_in_arena(&self, text: &str, kinds: &[String]) -> Vec<Range<usize>> {
        let mut uses = Vec::new();
        syntax::scan(text, |token, levels| {
            let is_use = match (token.kind, &Level::keys(levels)[..]) {
                (TokenKind::Label, ["kinds", kind, "params", _]) => {
                    self.keys[0] == "params" && kinds.iter().any(|it| it == kind)
                }
                (TokenKind::Text, keys) if self.role == Role::Action => {
                    matches!(keys.last(), Some(&("action" | "actions")))
                        || levels.last().is_some_and(|level| matches!(level.head, "Action" | "Do"))
                }
                _ => false,
            };
            let (start, inside) = token.inside();
            uses.extend((is_use && inside == self.name).then(|| start..start + inside.len()));
        });
        uses
    }
}

fn before_inputs(signature: &str) -> &str {
    signature.split('(').next().unwrap_or(signature).trim_end()
}
