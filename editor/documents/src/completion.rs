//! The names that could be written at a place in a file, even one that does not parse.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use tropism::library::{self, Family};
use tropism_text::schema::{Form, Role, Setting, Shape, Space, Unit};
use tropism_text::{NodeKind, TokenKind, Tree, formula, tokens};

use crate::describe::head_in_force;
use crate::index::names_in;
use crate::syntax::{Key, entries, find};
use crate::walk::{Site, forms, settings, walk};
use crate::{FileKind, Index, Reading};

/// Stands for the word that is being typed.
const CARET: &str = "caret";

pub struct Completions {
    /// The part of a name that is already typed.
    pub word: Range<usize>,
    /// Those that start with it come first.
    pub choices: Vec<Choice>,
}

pub struct Choice {
    pub name: String,
    /// What sort of thing it is.
    pub kind: String,
    pub doc: String,
}

impl Completions {
    /// Whether a list would be in the way: nothing has been begun, or the word is already whole.
    pub fn is_unprompted(&self, text: &str) -> bool {
        let word = &text[self.word.clone()];
        (word.is_empty() && !text[..self.word.start].ends_with('.')) || self.choices.iter().any(|it| it.name == word)
    }
}

/// For the caret at the byte `at` of `text`, which may be newer than the index's. The names of `arena` come first.
pub fn completions(index: &Index, arena: Option<&str>, path: &str, text: &str, at: usize) -> Completions {
    let word = text[..at].trim_end_matches(formula::continues_name).len()..at;
    let file = Reading::new(path, text, index.get(path).map_or(FileKind::Behaviour, |known| known.kind));
    let offer = Offer { index, arena, kind: file.kind, lineage: index.lineage(&file), before: &text[..word.start] };
    let (typed, mut seen) = (text[word.clone()].to_lowercase(), BTreeSet::new());
    let mut choices = if typed.starts_with(|c: char| c.is_ascii_digit()) { Vec::new() } else { offer.choices() };
    choices.retain(|it| it.name.to_lowercase().contains(&typed) && seen.insert(it.name.clone()));
    choices.sort_by_key(|it| !it.name.to_lowercase().starts_with(&typed));
    Completions { word, choices }
}

fn choice(name: &str, kind: &str, doc: &str) -> Choice {
    Choice { name: name.to_owned(), kind: kind.to_owned(), doc: doc.to_owned() }
}

fn plain<'a>(names: impl IntoIterator<Item = &'a str>, kind: &str) -> Vec<Choice> {
    names.into_iter().map(|name| choice(name, kind, "")).collect()
}

/// Each with the `doc` that the first of these files to have one gives it.
fn documented(files: &[&Reading], space: Space) -> Vec<Choice> {
    let sections = files.iter().flat_map(|file| file.tree.root.entries());
    let mut docs = BTreeMap::new();
    for entry in
        sections.filter(|section| section.name == "params" && space == Space::Param).flat_map(|it| it.value.entries())
    {
        if let Some(NodeKind::Text(doc)) = entry.value.get("doc").map(|it| &it.kind) {
            docs.entry(entry.name.as_str()).or_insert(doc.as_str());
        }
    }
    names_in(files.iter().copied(), space)
        .map(|name| choice(name, &space.noun(), docs.get(name).unwrap_or(&"")))
        .collect()
}

/// Those of the names in these files that a formula can use.
fn definition_spaces(files: &[&Reading]) -> impl Iterator<Item = Space> + use<> {
    let spaces: BTreeSet<Space> = files.iter().flat_map(|file| &file.mentions).map(|it| it.space).collect();
    spaces.into_iter().filter(|space| space.is_definition() || *space == Space::Claim)
}

fn described<'a>(name: &str, kind: &str, doc: &str, settings: impl Iterator<Item = &'a str>) -> Choice {
    let settings = Vec::from_iter(settings).join(", ");
    choice(name, kind, &if settings.is_empty() { doc.to_owned() } else { format!("{doc} Takes {settings}.") })
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Position {
    InQuotes,
    /// After `(` or `,`, where the name of a setting goes.
    Setting,
    Value,
}

/// The text before the caret, finished so that it parses. `None` in a comment.
pub(crate) fn finished(before: &str) -> Option<(String, Position)> {
    let quoted = format!("{before}{CARET}\"");
    let (mut closers, mut last, mut position) = (Vec::new(), None, Position::Value);
    for token in tokens(&quoted) {
        match token.kind {
            TokenKind::Comment if token.bytes.end > before.len() => return None,
            TokenKind::Text if token.bytes.end > before.len() => position = Position::InQuotes,
            _ if token.bytes.end > before.len() => {}
            TokenKind::Space | TokenKind::Comment => continue,
            TokenKind::Mark(opener @ ('(' | '[' | '{')) => {
                closers.push(if opener == '(' { ')' } else { char::from(opener as u8 + 2) })
            }
            TokenKind::Mark(')' | ']' | '}') => _ = closers.pop(),
            _ => {}
        }
        if token.bytes.end > before.len() {
            break;
        }
        last = Some(token.kind);
    }
    if position == Position::Value && closers.last() == Some(&')') && matches!(last, Some(TokenKind::Mark('(' | ','))) {
        position = Position::Setting;
    }
    let end = match position {
        Position::InQuotes => "\"",
        Position::Setting => ": 0",
        Position::Value => "",
    };
    Some((format!("{before}{CARET}{end}{}", String::from_iter(closers.iter().rev())), position))
}

struct Offer<'a> {
    index: &'a Index,
    arena: Option<&'a str>,
    kind: FileKind,
    lineage: Vec<&'a Reading>,
    before: &'a str,
}

impl Offer<'_> {
    fn choices(&self) -> Vec<Choice> {
        let Some((text, position)) = finished(self.before) else { return Vec::new() };
        let (tree, caret, mut choices) = (Tree::of("", &text), self.before.len(), Vec::new());
        if tree.root.span.bytes().start == caret {
            return FileKind::ALL.map(|kind| choice(kind.form().name, "file", kind.form().doc)).into();
        }
        walk(&tree.root, self.kind, &mut |site| {
            let is_at_key = site.node.entries().iter().any(|entry| entry.name_span.bytes().contains(&caret));
            let is_at_value =
                site.node.span.bytes().contains(&caret) && !site.node.span.text().ends_with([')', ']', '}']);
            match position {
                Position::Setting if is_at_key => choices = self.settings(&site),
                Position::InQuotes if is_at_key => choices = self.keys(&site),
                Position::InQuotes if is_at_value => choices = self.in_quotes(&site),
                Position::Value if is_at_value => choices = values(&site),
                _ => {}
            }
        });
        choices
    }

    fn settings(&self, site: &Site<'_, '_>) -> Vec<Choice> {
        let head = head_in_force(self.index, self.lineage[0], site.node, site.keys);
        let described = |setting: &Setting| {
            let default = setting.default.filter(|it| !it.is_empty()).map(|it| format!(" Without it: {it}"));
            choice(setting.name, "setting", format!("{}{}", setting.doc, default.unwrap_or_default()).trim_start())
        };
        let is_positional = forms(site.shape).iter().any(|form| form.is_positional && form.name == head);
        let unwritten = settings(site.shape, head).filter(|it| !is_positional && site.node.get(it.name).is_none());
        unwritten.map(described).collect()
    }

    fn keys(&self, site: &Site<'_, '_>) -> Vec<Choice> {
        let Shape::Map(space, role, _) = site.shape else { return Vec::new() };
        let inherited = self.lineage[1..].iter().filter_map(|file| find(&file.tree.root, site.keys)).flat_map(entries);
        let mut choices = plain(inherited.map(|entry| entry.name.as_str()), &space.noun());
        if role != Role::Declares || matches!(space, Space::Attribute | Space::Global | Space::Payload) {
            choices.extend(self.names(space));
        }
        choices
    }

    fn names(&self, space: Space) -> Vec<Choice> {
        let reach = self.index.reach(self.lineage[0]);
        match space {
            Space::Group => [Space::Kind, Space::Tag]
                .into_iter()
                .flat_map(|space| plain(names_in(reach.clone(), space), &space.noun()))
                .collect(),
            Space::Timed => [Space::Memory, Space::Action].into_iter().flat_map(|space| self.names(space)).collect(),
            Space::Tag | Space::Event | Space::Attribute | Space::Global | Space::Payload => {
                plain(names_in(reach, space).chain(self.index.names(space, self.arena)), &space.noun())
            }
            _ => plain(names_in(reach, space), &space.noun()),
        }
    }

    fn in_quotes(&self, site: &Site<'_, '_>) -> Vec<Choice> {
        let formula = match site.shape {
            Shape::Name(space, _) => return self.names(space),
            Shape::Formula(_) => {
                self.before[site.node.span.bytes().start..].split_once('"').map_or("", |(_, rest)| rest)
            }
            _ => return Vec::new(),
        };
        let reach = self.index.reach(self.lineage[0]);
        let declared = |space: Space| documented(&reach, space);
        let called = formula
            .rsplit_once('(')
            .map_or("", |(head, _)| &head[head.trim_end_matches(formula::continues_name).len()..]);
        if formula.matches('\'').count() % 2 == 1 {
            return self.names(match called {
                _ if formula.trim_end_matches(['\'', ' ']).ends_with('=') => Space::State,
                "inside" => Space::Zone,
                "count" => Space::Group,
                "heard" => Space::Event,
                "since" => Space::Timed,
                "near" | "has_tag" | "bounce" => Space::Tag,
                _ => Space::State,
            });
        }
        let (is_arena, mut choices) = (self.kind == FileKind::Arena, Vec::new());
        if let Some(owner) = formula.strip_suffix('.') {
            let part =
                self.index.part(self.lineage[0], &owner[owner.trim_end_matches(formula::continues_name).len()..]);
            if !part.is_empty() {
                return definition_spaces(&part)
                    .filter(|&it| it != Space::Need)
                    .flat_map(|space| documented(&part, space))
                    .collect();
            }
            choices.extend(declared(Space::Attribute));
            match is_arena {
                true => choices.extend(plain(tropism_sandbox::PROPERTIES, "detail")),
                false => choices.extend(plain(library::details(), "detail").into_iter().chain(declared(Space::Detail))),
            }
        } else if is_arena {
            choices.extend(
                plain(tropism_sandbox::WORDS, "built in")
                    .into_iter()
                    .chain(plain(tropism_sandbox::FUNCTIONS, "function")),
            );
            choices.extend(definition_spaces(&self.lineage).flat_map(|space| documented(&self.lineage, space)));
            choices.extend(plain(["and", "or", "not", "where", "true", "false"], "keyword"));
        } else {
            choices.extend(definition_spaces(&self.lineage).flat_map(|space| documented(&self.lineage, space)));
            let parts = self.lineage.iter().flat_map(|file| &file.files).filter(|it| !it.owner.is_empty());
            choices.extend(plain(parts.map(|it| it.owner.as_str()), "part"));
            let is_near = |it: &&crate::Mention| {
                matches!(it.space, Space::Local | Space::Detail)
                    && Some(it.entry.as_str()) == site.keys.get(1).map(Key::text)
            };
            choices.extend(plain(self.lineage[0].mentions.iter().filter(is_near).map(|it| it.name.as_str()), "local"));
            for (family, kind) in
                [(Family::Constant, "built in"), (Family::Function, "function"), (Family::Source, "source")]
            {
                let public = library::all().filter(|it| it.family() == family && !it.doc().is_empty());
                choices.extend(public.map(|it| {
                    described(&it.name().to_lowercase(), kind, it.doc(), it.params().iter().map(|it| it.name))
                }));
            }
            choices.extend(plain(formula::KEYWORDS.into_iter().chain(["it"]), "keyword"));
        }
        choices
    }
}

/// What goes outside quotes.
fn values(site: &Site<'_, '_>) -> Vec<Choice> {
    let options = if let Shape::Either(options) = site.allowed { options } else { std::slice::from_ref(&site.allowed) };
    let is_share = options.iter().any(|it| matches!(it, Shape::Formula(Unit::Share)));
    let named = forms(if is_share { Shape::Choice(&tropism::schema::RATES) } else { site.allowed })
        .into_iter()
        .filter(|form| !form.name.is_empty());
    let own_settings =
        |form: &Form| form.groups.first().copied().unwrap_or_default().iter().map(|setting| setting.name);
    let mut choices: Vec<Choice> =
        named.map(|form| described(form.name, site.setting, form.doc, own_settings(form))).collect();
    if options.iter().any(|it| matches!(it, Shape::Switch | Shape::Formula(Unit::Condition))) {
        choices.extend(plain(["true", "false"], ""));
    }
    choices.push(choice("Remove", "", "Deletes what a parent has here."));
    choices
}
