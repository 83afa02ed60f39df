//! What there is to say of the word at a place in a file.

use std::ops::Range;

use tropism::library::{self, Builtin, Family};
use tropism_text::schema::{Form, Setting, Shape, Space, Unit, range_in_words};
use tropism_text::{Entry, Node, NodeKind, Span};

use crate::navigation::{entry_at, is_same, mention_at, touches};
use crate::syntax::{Key, find};
use crate::walk::{forms, settings, walk};
use crate::{FileKind, Index, Mention, Reading, file_name};

const MAX_LINES: usize = 8;

pub struct Description {
    /// Of the word.
    pub bytes: Range<usize>,
    /// As it would be written in a file.
    pub code: String,
    /// Paragraphs, in which backticks mark code.
    pub notes: Vec<String>,
}

pub fn describe(index: &Index, file: &Reading, at: usize) -> Option<Description> {
    let (bytes, (code, mut notes)) = if let Some(mention) = mention_at(file, at) {
        (mention.span.bytes(), of_name(index, file, mention)?)
    } else if let Some(named) = file.files.iter().find(|it| touches(it.span.bytes(), at)) {
        (named.span.bytes(), (named.path.clone(), vec![doc_of(&index.get(&named.path)?.tree.root)?]))
    } else {
        of_schema(index, file, at)?
    };
    notes.retain(|note| !note.is_empty());
    Some(Description { bytes, code, notes })
}

type Said = (String, Vec<String>);

fn doc_of(node: &Node) -> Option<String> {
    if let NodeKind::Text(doc) = &node.get("doc")?.kind { Some(doc.clone()) } else { None }
}

fn file_of(span: &Span) -> &str {
    file_name(span.file().path())
}

/// The `//` lines just above it.
fn comment_above(span: &Span) -> Option<String> {
    let before = span.file().text()[..span.bytes().start].trim_end_matches([' ', '\t']).strip_suffix('\n')?;
    let mut lines = Vec::from_iter(before.lines().rev().map_while(|line| Some(line.trim().strip_prefix("//")?.trim())));
    lines.reverse();
    (!lines.is_empty()).then(|| lines.join(" "))
}

/// Its first lines, without the indentation that they share.
fn excerpt(entry: &Entry) -> String {
    let (line, text) = (entry.name_span.line(), entry.name_span.file().text());
    let indent = &line[..line.len() - line.trim_start().len()];
    let whole = text.get(entry.name_span.bytes().start..entry.value.span.bytes().end).unwrap_or_default();
    let mut lines =
        Vec::from_iter(whole.lines().take(MAX_LINES + 1).map(|line| line.strip_prefix(indent).unwrap_or(line)));
    lines.iter_mut().skip(MAX_LINES).for_each(|line| *line = "…");
    tropism_text::clipped(&lines.join("\n"))
}

fn of_name(index: &Index, file: &Reading, mention: &Mention) -> Option<Said> {
    let declarations = index.declarations(mention);
    let entry_of = |it: &Mention| Some(entry_at(index.file_of(it)?, it.span.bytes().start)?.1);
    let Some(first) = declarations.first() else { return of_built_in(file.kind, mention) };
    let noun = format!("The {} `{}`", first.space.noun(), first.name);
    let written = Vec::from_iter(declarations.iter().filter_map(|it| entry_of(it)));
    let Some(nearest) = written.first().filter(|_| first.space != Space::Local) else {
        return Some((first.span.line().trim().to_owned(), vec![format!("{noun}, from {}.", file_of(&first.span))]));
    };
    let doc =
        written.iter().find_map(|it| doc_of(&it.value)).or(written.iter().find_map(|it| comment_above(&it.name_span)));
    let mut notes = vec![doc.unwrap_or_default()];
    let value = |entry: &Entry| entry.value.get("value").unwrap_or(&entry.value).span.text().to_owned();
    let is_param = first.space == Space::Param;
    let mut code = excerpt(nearest);
    if is_param {
        let setter = written.iter().find(|it| it.value.get("value").is_some() || it.value.entries().is_empty());
        code = format!("{}: {}", nearest.name_span.text(), value(setter.unwrap_or(nearest)));
        let range = written.iter().find_map(|it| it.value.get("range")?.pair(&Default::default()));
        notes
            .extend(range.map(|[low, high]| format!("Its range is from {} to {}.", low.span.text(), high.span.text())));
    }
    let is_inherited = index.lineage(file)[1..].iter().any(|it| it.path() == first.span.file().path());
    notes.push(match (is_inherited, first.span.file().path() == file.path()) {
        (true, _) => format!("{noun}, inherited from {}.", file_of(&first.span)),
        (_, true) => format!("{noun}{}.", if is_same(first, mention) { "" } else { ", from this file" }),
        _ => format!("{noun}, from {}.", file_of(&first.span)),
    });
    let ancestors = index.file_of(first).map_or(Vec::new(), |home| index.lineage(home));
    for older in written.iter().filter(|it| ancestors[1..].iter().any(|file| file.path() == it.name_span.file().path()))
    {
        let what = if is_param { format!("`{}`", value(older)) } else { "the one".to_owned() };
        notes.push(format!("It overrides {what} in {}.", file_of(&older.name_span)));
    }
    Some((code, notes))
}

/// A function, a source or a constant of a behaviour's formulas.
pub(crate) fn built_in(name: &str) -> Option<&'static Builtin> {
    let is_in_formulas = |it: &&Builtin| matches!(it.family(), Family::Function | Family::Source | Family::Constant);
    library::all().filter(is_in_formulas).find(|it| it.name().to_lowercase() == name && !it.doc().is_empty())
}

/// Each with its default.
pub(crate) fn inputs_of(builtin: &Builtin) -> Vec<String> {
    let input =
        |it: &library::Param| it.default.map_or(it.name.to_owned(), |default| format!("{} = {default}", it.name));
    builtin.params().iter().map(input).collect()
}

fn of_built_in(kind: FileKind, Mention { space, name, .. }: &Mention) -> Option<Said> {
    if *space == Space::Attribute {
        let is_known = library::details().chain(tropism_sandbox::PROPERTIES).any(|it| it == name);
        return is_known.then(|| (format!(".{name}"), vec!["Built in.".to_owned()]));
    }
    let found = built_in(name).filter(|_| kind != FileKind::Arena && *space == Space::Definition)?;
    let inputs =
        if found.family() == Family::Constant { String::new() } else { format!("({})", inputs_of(found).join(", ")) };
    Some((format!("{name}{inputs}"), vec![found.doc().to_owned()]))
}

/// A setting's name, or the word before some brackets.
fn of_schema(index: &Index, file: &Reading, at: usize) -> Option<(Range<usize>, Said)> {
    let mut found = None;
    walk(&file.tree.root, file.kind, &mut |site| {
        let (node, head) = (site.node, site.node.name());
        let shape =
            if let Shape::Formula(_) = site.shape { Shape::Choice(&tropism::schema::RATES) } else { site.shape };
        if let Some(form) = forms(shape).into_iter().find(|form| !head.is_empty() && form.name == head)
            && touches(node.name_span().bytes(), at)
        {
            found = Some((node.name_span().bytes(), of_form(form)));
        }
        if let Some(entry) = node.entries().iter().find(|it| touches(it.name_span.bytes(), at))
            && let Some(setting) =
                settings(site.shape, head_in_force(index, file, node, site.keys)).find(|it| it.name == entry.name)
        {
            let keys = Key::setting(&entry.name).after(site.keys);
            let older = index.lineage(file)[1..].iter().find_map(|file| find(&file.tree.root, &keys));
            let (code, mut notes) = of_setting(setting);
            notes.extend(
                older
                    .filter(|it| it.entries().is_empty() && !matches!(setting.shape, Shape::File | Shape::Whole(..)))
                    .map(|older| {
                        format!(
                            "It overrides `{}` in {}.",
                            older.span.text().lines().next().unwrap_or_default(),
                            file_of(&older.span)
                        )
                    }),
            );
            found = Some((entry.name_span.bytes(), (code, notes)));
        }
    });
    found
}

/// An override may leave out the word that its parent has.
pub(crate) fn head_in_force<'a>(index: &'a Index, file: &'a Reading, node: &'a Node, keys: &[Key]) -> &'a str {
    let inherited = index.lineage(file).into_iter().skip(1).filter_map(|file| find(&file.tree.root, keys));
    [node].into_iter().chain(inherited).map(Node::name).find(|name| !name.is_empty()).unwrap_or_default()
}

fn of_form(form: &Form) -> Said {
    let settings = Vec::from_iter(form.settings().map(|it| it.name)).join(", ");
    (
        if settings.is_empty() { form.name.to_owned() } else { format!("{}({settings})", form.name) },
        vec![form.doc.to_owned()],
    )
}

pub(crate) fn of_setting(setting: &Setting) -> Said {
    let without = match setting.default {
        None => "It must be given.".to_owned(),
        Some("") => String::new(),
        Some(default) => format!("Without it: {}.", default.trim_end_matches('.')),
    };
    let takes = format!("It takes {}. {without}", in_words(setting.shape));
    (format!("{}:", setting.name), vec![setting.doc.to_owned(), takes.trim_end().to_owned()])
}

fn in_words(shape: Shape) -> String {
    let measure = |unit| match unit {
        Unit::Any | Unit::Condition => "",
        Unit::Seconds => " in seconds",
        Unit::Length => " in the game's units of length",
        Unit::Speed => " in units a second",
        Unit::Degrees => " in degrees",
        Unit::Share => " from 0 to 1",
        Unit::Count => " that counts",
    };
    match shape {
        Shape::Text => "text".to_owned(),
        Shape::File => "the path of a file".to_owned(),
        Shape::Switch => "`true` or `false`".to_owned(),
        Shape::Number(unit, low, high) => {
            let unit = if unit == Unit::Share { "" } else { measure(unit) };
            format!("a number{unit} {}", range_in_words(low, high)).trim_end().to_owned()
        }
        Shape::Whole(low, high) => format!("a whole number from {low} to {high}"),
        Shape::Point => "a point, such as `(10, 20)`".to_owned(),
        Shape::Formula(Unit::Condition) => "a condition".to_owned(),
        Shape::Formula(unit) => format!("a number{}, or a formula", measure(unit)),
        Shape::Name(space, _) => format!("the name of {}", with_article(&space.noun())),
        Shape::Many(inner) => format!("{}, or a list of them", in_words(*inner)),
        Shape::Map(..) => "named entries in `{ }`".to_owned(),
        Shape::Form(form) => form.title(),
        Shape::Choice(choice) => choice.noun.to_owned(),
        Shape::Either(options) => Vec::from_iter(options.iter().map(|it| in_words(*it))).join("; or "),
    }
}

fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}
