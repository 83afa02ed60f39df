use std::ops::RangeInclusive;

use crate::{Report, Span, quoted};

/// In characters. Names are copied to every bot and explanation, so a huge one would multiply.
pub const MAX_NAME: usize = 256;

/// A RON value and where it was written.
#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    pub kind: NodeKind,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    /// Always finite, even as an `f32`.
    Number(f64),
    Bool(bool),
    Text(String),
    /// `[a, b]`
    List(Vec<Node>),
    /// `{ "name": value }`
    Map(Vec<Entry>),
    /// `(a, b)` or `Name(a, b)`. The name may be empty.
    Tuple(String, Vec<Node>),
    /// `(field: value)`, `Name(field: value)`, `()` or a bare `Name`. The name may be empty.
    Struct(String, Vec<Entry>),
    /// A mistake that is already reported. Readers pass over it silently.
    Invalid,
}

/// A named value in a map or a struct.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub name_span: Span,
    pub value: Node,
}

impl Node {
    /// The word before the brackets, or a bare word. Empty for anything else.
    pub fn name(&self) -> &str {
        match &self.kind {
            NodeKind::Tuple(name, _) | NodeKind::Struct(name, _) => name,
            _ => "",
        }
    }

    /// The span of [`Node::name`], or of the whole value if it has none.
    pub fn name_span(&self) -> Span {
        let start = self.span.bytes().start;
        match self.name().len() {
            0 => self.span.clone(),
            length => Span::new(self.span.file(), start..start + length),
        }
    }

    /// Its settings or named entries, if it has any.
    pub fn entries(&self) -> &[Entry] {
        match &self.kind {
            NodeKind::Map(entries) | NodeKind::Struct(_, entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, name: &str) -> Option<&Node> {
        self.entries().iter().find(|entry| entry.name == name).map(|entry| &entry.value)
    }

    /// Reports that `wanted` belongs here instead.
    pub fn mismatch<T>(&self, wanted: &str, report: &Report) -> Option<T> {
        let (found, hint) = match &self.kind {
            NodeKind::Invalid => return None,
            NodeKind::Number(_) => ("a number".to_owned(), ""),
            NodeKind::Bool(value) => (format!("`{value}`"), ""),
            NodeKind::Text(text) if text.trim().parse::<f64>().is_ok() => {
                ("text".to_owned(), "write the number without quotes")
            }
            NodeKind::Text(_) => ("text".to_owned(), ""),
            NodeKind::List(_) => ("a list".to_owned(), ""),
            NodeKind::Map(_) => ("named entries in { }".to_owned(), ""),
            NodeKind::Struct(name, _) if matches!(name.to_ascii_lowercase().as_str(), "true" | "false") => {
                (format!("the word {}", quoted(name)), "write `true` and `false` in small letters")
            }
            NodeKind::Struct(name, entries) if !name.is_empty() && entries.is_empty() => {
                (format!("the word {}", quoted(name)), "names and formulas go in \"double quotes\"")
            }
            NodeKind::Tuple(name, _) | NodeKind::Struct(name, _) if !name.is_empty() => (quoted(name), ""),
            NodeKind::Tuple(_, items) => (format!("{} values in ( )", items.len()), ""),
            NodeKind::Struct(..) => ("settings in ( )".to_owned(), ""),
        };
        let hint = if hint.is_empty() { format!("write {wanted} here") } else { hint.to_owned() };
        report.error(&self.span, format!("expected {wanted}, but this is {found}"), hint);
        None
    }

    pub fn number(&self, report: &Report) -> Option<f32> {
        match self.kind {
            NodeKind::Number(number) => Some(number as f32),
            _ => self.mismatch("a number", report),
        }
    }

    pub fn number_in(&self, range: RangeInclusive<f32>, report: &Report) -> Option<f32> {
        let number = self.number(report)?;
        if !range.contains(&number) {
            let hint = format!("write a number {}", crate::schema::range_in_words(*range.start(), *range.end()));
            report.error(&self.span, format!("{} cannot be used here", quoted(self.span.text())), hint);
        }
        range.contains(&number).then_some(number)
    }

    pub fn whole_number(&self, range: RangeInclusive<u64>, report: &Report) -> Option<u64> {
        let NodeKind::Number(number) = self.kind else { return self.mismatch("a whole number", report) };
        if number == (number as u64) as f64 && range.contains(&(number as u64)) {
            return Some(number as u64);
        }
        let hint = format!("write a whole number from {} to {}", range.start(), range.end());
        report.error(&self.span, format!("{} cannot be used here", quoted(self.span.text())), hint);
        None
    }

    pub fn boolean(&self, report: &Report) -> Option<bool> {
        match self.kind {
            NodeKind::Bool(value) => Some(value),
            _ => self.mismatch("`true` or `false`", report),
        }
    }

    pub fn text(&self, report: &Report) -> Option<&str> {
        match &self.kind {
            NodeKind::Text(text) => Some(text),
            _ => self.mismatch("text in \"double quotes\"", report),
        }
    }

    /// Text that names something.
    pub fn label(&self, report: &Report) -> Option<&str> {
        let text = self.text(report)?;
        if text.chars().nth(MAX_NAME).is_some() {
            report.error(&self.span, format!("a name can be at most {MAX_NAME} characters long"), "shorten it");
            return None;
        }
        Some(text)
    }

    /// `(a, b)` or `[a, b]`.
    pub fn pair(&self, report: &Report) -> Option<[&Node; 2]> {
        match &self.kind {
            NodeKind::Tuple(_, items) | NodeKind::List(items) if items.len() == 2 && self.name().is_empty() => {
                Some([&items[0], &items[1]])
            }
            _ => self.mismatch("a pair like (10, 20)", report),
        }
    }

    pub fn point(&self, report: &Report) -> Option<[f32; 2]> {
        let [x, y] = self.pair(report)?.map(|item| item.number(report));
        Some([x?, y?])
    }

    /// Empty if this is not a list.
    pub fn list(&self, report: &Report) -> &[Node] {
        match &self.kind {
            NodeKind::List(items) => items,
            _ => self.mismatch("a list in [ ]", report).unwrap_or(&[]),
        }
    }

    /// The items of a list, or else this value alone.
    pub fn one_or_many(&self) -> &[Node] {
        match &self.kind {
            NodeKind::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Empty if this is not a map.
    pub fn map(&self, report: &Report) -> &[Entry] {
        match &self.kind {
            NodeKind::Map(entries) => entries,
            _ => self.mismatch("named entries like { \"name\": … }", report).unwrap_or(&[]),
        }
    }
}
