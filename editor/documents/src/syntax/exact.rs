//! Edits that leave every other byte alone, and follow the layout around them.

use std::ops::Range;

use tropism_text::{Node, NodeKind, TokenKind, skip_trivia, tokens};

use super::keys::{entries, unwrapped};
use super::{Key, Splice, find, line_end, parse, string_text};

/// A longer line is not added to.
const MAX_WIDTH: usize = 120;

/// Replaces the value at `keys`, or adds it with whatever leads to it. An index one past the end
/// of a list appends. `None` if the text is not valid RON or has no room for such a value.
pub fn set(text: &str, keys: &[Key], value: &str) -> Option<String> {
    let root = parse(text)?;
    let (depth, node) = (0..=keys.len()).rev().find_map(|depth| Some((depth, find(&root, &keys[..depth])?)))?;
    let Some((key, rest)) = keys[depth..].split_first() else {
        return Some(Splice::new(node.span.bytes(), value).applied_to(text));
    };
    let node = unwrapped(node);
    match (key, &node.kind) {
        _ if node.name() == "Remove" => return set(text, &keys[..depth], &nested(&keys[depth..], value)?),
        (Key::Setting(_), NodeKind::Struct(..)) | (Key::Name(_), NodeKind::Map(_)) => {}
        (Key::Index(index), NodeKind::List(items)) if *index == items.len() => {}
        _ => return None,
    }
    let Some(brackets) = Brackets::of(text, node) else {
        let end = node.span.bytes().end;
        return node
            .span
            .text()
            .ends_with(node.name())
            .then_some(())
            .and(Some(Splice::new(end..end, nested(&keys[depth..], value)?).applied_to(text)));
    };
    let lines = match rest {
        // A new section gets lines of its own, so that it has room to grow.
        [name @ Key::Name(_), rest @ ..] if depth == 0 && brackets.is_tall() => {
            let inner = format!("{}{},", indent_step(text), entry(name, &nested(rest, value)?));
            vec![entry(key, "{"), inner, "}".to_owned()]
        }
        _ => vec![entry(key, &nested(rest, value)?)],
    };
    Some(Splice::apply_all(&brackets.append(&lines), text))
}

/// Takes out the entry or item at `keys`, and its section if that leaves it empty. Comments stay,
/// unless they are inside it.
pub fn remove(text: &str, keys: &[Key]) -> Option<String> {
    let root = parse(text)?;
    let (_, outer) = keys.split_last()?;
    let end = find(&root, keys)?.span.bytes().end;
    let brackets = Brackets::of(text, unwrapped(find(&root, outer)?))?;
    let index = brackets.items.iter().position(|item| item.end == end)?;
    if brackets.items.len() == 1 && outer.len() == 1 && !brackets.has_comments() {
        return remove(text, outer);
    }
    Some(Splice::apply_all(&brackets.cut(index), text))
}

fn entry(key: &Key, value: &str) -> String {
    match key {
        Key::Setting(name) => format!("{name}: {value}"),
        Key::Name(name) => format!("{}: {value}", string_text(name)),
        Key::Index(_) => value.to_owned(),
    }
}

fn nested(keys: &[Key], value: &str) -> Option<String> {
    keys.iter().rev().try_fold(value.to_owned(), |inner, key| match key {
        Key::Setting(_) => Some(format!("({})", entry(key, &inner))),
        Key::Name(_) => Some(format!("{{ {} }}", entry(key, &inner))),
        Key::Index(_) => None,
    })
}

/// One level of this file's indentation.
fn indent_step(text: &str) -> &str {
    let code = text.lines().filter(|line| line.trim_start().starts_with(char::is_alphabetic));
    code.map(|line| &line[..line.len() - line.trim_start().len()]).find(|indent| !indent.is_empty()).unwrap_or("    ")
}

/// A pair of brackets, and where the things between them are.
struct Brackets<'a> {
    text: &'a str,
    open: usize,
    close: usize,
    items: Vec<Range<usize>>,
}

impl<'a> Brackets<'a> {
    /// `None` for a bare word.
    fn of(text: &'a str, node: &Node) -> Option<Self> {
        let span = node.span.bytes();
        let open = span.end - skip_trivia(text.get(span.start + node.name().len()..span.end)?).len();
        let items = match &node.kind {
            NodeKind::List(items) | NodeKind::Tuple(_, items) => items.iter().map(|it| it.span.bytes()).collect(),
            _ => entries(node).iter().map(|it| it.name_span.bytes().start..it.value.span.bytes().end).collect(),
        };
        text[open..span.end].starts_with(['(', '[', '{']).then(|| Self { text, open, close: span.end - 1, items })
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |end| end + 1)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.text[self.line_start(at)..at].trim().is_empty()
    }

    fn indent_at(&self, at: usize) -> &'a str {
        let line = &self.text[self.line_start(at)..at];
        &line[..line.len() - line.trim_start().len()]
    }

    fn is_tall(&self) -> bool {
        self.starts_line(self.close)
    }

    fn has_comments(&self) -> bool {
        tokens(&self.text[self.open..self.close]).any(|token| token.kind == TokenKind::Comment)
    }

    fn comma_after(&self, item: &Range<usize>) -> Option<usize> {
        let rest = skip_trivia(&self.text[item.end..]);
        rest.starts_with(',').then(|| self.text.len() - rest.len())
    }

    /// `lines` is more than one line only if the brackets are tall.
    fn append(&self, lines: &[String]) -> Vec<Splice> {
        let insert = |at: usize, text: String| Splice::new(at..at, text);
        let (newline, last) = (line_end(self.text), self.items.last());
        let comma = last.and_then(|last| self.comma_after(last));
        let deeper = format!("{}{}", self.indent_at(self.open), indent_step(self.text));
        let first_on_line = self.items.iter().rfind(|item| self.starts_line(item.start));
        let indent = first_on_line.map_or(&*deeper, |item| self.indent_at(item.start));
        let new = lines.join(&format!("{newline}{indent}"));
        if self.is_tall() {
            let lacks_comma = last.filter(|_| comma.is_none());
            let end = if lacks_comma.is_some() { "" } else { "," };
            let line = insert(self.line_start(self.close), format!("{indent}{new}{end}{newline}"));
            return lacks_comma.map(|last| insert(last.end, ",".to_owned())).into_iter().chain([line]).collect();
        }
        let Some(last) = last else {
            let pad = if self.text[self.open..].starts_with('{') { " " } else { "" };
            let end = if self.close == self.open + 1 { pad } else { "" };
            return vec![insert(self.open + 1, format!("{pad}{new}{end}"))];
        };
        let width = self.text[self.line_start(last.end)..].lines().next().unwrap_or("").chars().count();
        let gap = if width + new.len() + 2 > MAX_WIDTH { format!("{newline}{indent}") } else { " ".to_owned() };
        match comma {
            Some(comma) => vec![insert(comma + 1, format!("{gap}{new},"))],
            None => vec![insert(last.end, format!(",{gap}{new}"))],
        }
    }

    fn cut(&self, index: usize) -> Vec<Splice> {
        let (text, item) = (self.text, &self.items[index]);
        let cut = |bytes| Splice::new(bytes, "");
        let is_blank = |bytes: Range<usize>| text[bytes].trim().is_empty();
        let comma = self.comma_after(item);
        if let Some(comma) = comma.filter(|&comma| !is_blank(item.end..comma)) {
            return vec![cut(item.clone()), cut(comma..comma + 1)];
        }
        // A list that had no comma at its end is left with none.
        let earlier = self.items[..index].last().and_then(|it| self.comma_after(it)).filter(|_| comma.is_none());
        let end = comma.map_or(item.end, |comma| comma + 1);
        let after = text.len() - text[end..].trim_start_matches([' ', '\t']).len();
        let newline = ["\r\n", "\n"].into_iter().find(|newline| text[after..].starts_with(newline));
        let bytes = match (newline, earlier) {
            (Some(newline), _) if self.starts_line(item.start) => self.line_start(item.start)..after + newline.len(),
            (_, Some(earlier)) if is_blank(earlier + 1..item.start) => earlier + 1..end,
            (Some(_), _) => text[..item.start].trim_end_matches([' ', '\t']).len()..end,
            _ => item.start..after,
        };
        earlier.map(|comma| cut(comma..comma + 1)).into_iter().chain([cut(bytes)]).collect()
    }
}
