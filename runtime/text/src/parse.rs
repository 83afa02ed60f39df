//! The `ron` crate does the parsing. Asking it for raw values gives slices of the source, and a
//! slice's address gives its span.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use ron::value::RawValue;
use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};

use crate::{Entry, Node, NodeKind, Report, SourceFile, Span, quoted, syntax_error};

const MAX_DEPTH: usize = 24;

/// Parses one file. `None` means a syntax error; lesser mistakes leave [`NodeKind::Invalid`].
pub fn parse(file: &Arc<SourceFile>, report: &Report) -> Option<Node> {
    let text = file.text();
    let options = ron::Options::default().with_recursion_limit(2 * MAX_DEPTH);
    if let Err(error) = options.from_str::<serde::de::IgnoredAny>(text) {
        syntax_error::report(file, &error, report);
        return None;
    }
    // `#![enable(…)]` lines change nothing here, as the tree is untyped.
    let mut value = skip_trivia(text);
    while let Some((_, rest)) = value.strip_prefix('#').and_then(|rest| rest.split_once(']')) {
        value = skip_trivia(rest);
    }
    Some(Parser { file, report }.node(value))
}

/// Skips white space and comments.
pub fn skip_trivia(mut text: &str) -> &str {
    let mut open_comments = 0_usize;
    loop {
        if let Some(rest) = text.strip_prefix("/*") {
            (text, open_comments) = (rest, open_comments + 1);
        } else if let Some(rest) = text.strip_prefix("*/").filter(|_| open_comments > 0) {
            (text, open_comments) = (rest, open_comments - 1);
        } else if open_comments == 0 && text.starts_with("//") {
            text = &text[text.find('\n').unwrap_or(text.len())..];
        } else {
            let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200E}' | '\u{200F}');
            match text.chars().next() {
                Some(next) if open_comments > 0 || is_blank(next) => text = &text[next.len_utf8()..],
                _ => return text,
            }
        }
    }
}

struct Parser<'a> {
    file: &'a Arc<SourceFile>,
    report: &'a Report,
}

impl Parser<'_> {
    fn span(&self, slice: &str) -> Span {
        let start = slice.as_ptr().addr().saturating_sub(self.file.text().as_ptr().addr());
        Span::new(self.file, start..start + slice.len())
    }

    /// `text` starts with one valid value, perhaps after comments.
    fn node(&self, text: &str) -> Node {
        let text = value_alone(skip_trivia(text));
        let span = self.span(text);
        let kind = self.kind(text, &span).unwrap_or_else(|| {
            let hint = "write a number, \"text\", a [list], { \"named\": entries } or (settings: …)";
            self.report.error(&span, format!("{} means nothing here", quoted(text)), hint);
            NodeKind::Invalid
        });
        Node { span, kind }
    }

    fn kind(&self, text: &str, span: &Span) -> Option<NodeKind> {
        let name_length = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let (name, brackets) = (&text[..name_length], skip_trivia(&text[name_length..]));
        let first = text.chars().next()?;
        if first == '"' || text.starts_with("r\"") || text.starts_with("r#") {
            return ron::from_str(text).ok().map(NodeKind::Text);
        }
        if first.is_ascii_digit() || matches!(first, '-' | '+' | '.') || matches!(text, "NaN" | "inf") {
            return self.number(text, span);
        }
        Some(match (name, brackets.chars().next()) {
            ("true" | "false", None) => NodeKind::Bool(name == "true"),
            (_, None) => NodeKind::Struct(name.to_owned(), Vec::new()),
            ("", Some('[')) => NodeKind::List(self.items(ron::from_str(text).ok()?)),
            ("", Some('{')) => {
                let MapEntries(pairs) = ron::from_str(text).ok()?;
                NodeKind::Map(self.distinct(pairs.into_iter().filter_map(|(key, value)| self.map_entry(key, value))))
            }
            (_, Some('(')) => match ron::from_str(brackets).ok()? {
                Brackets::Items(items) if name == "Some" && items.len() == 1 => self.node(items[0].get_ron()).kind,
                Brackets::Items(items) if items.is_empty() => NodeKind::Struct(name.to_owned(), Vec::new()),
                Brackets::Items(items) => NodeKind::Tuple(name.to_owned(), self.items(items)),
                Brackets::Fields(fields) => {
                    let entry = |(name, value): (&str, &RawValue)| Entry {
                        name: name.to_owned(),
                        name_span: self.span(name),
                        value: self.node(value.get_ron()),
                    };
                    NodeKind::Struct(name.to_owned(), self.distinct(fields.into_iter().map(entry)))
                }
            },
            _ => return None,
        })
    }

    fn number(&self, text: &str, span: &Span) -> Option<NodeKind> {
        let whole = || ron::from_str::<i64>(text).ok().map(|whole| whole as f64);
        let number = ron::from_str::<f64>(text).ok().or_else(whole)?;
        if (number as f32).is_finite() {
            return Some(NodeKind::Number(number));
        }
        let hint = "write an ordinary number, between -3e38 and 3e38";
        self.report.error(span, format!("{} is not a finite number", quoted(text)), hint);
        Some(NodeKind::Invalid)
    }

    fn items(&self, items: Vec<&RawValue>) -> Vec<Node> {
        items.into_iter().map(|item| self.node(item.get_ron())).collect()
    }

    fn map_entry(&self, key: &RawValue, value: &RawValue) -> Option<Entry> {
        let key = self.node(key.get_ron());
        // An unquoted name is reported but kept, so that its uses are not reported too.
        let name = key.label(self.report).unwrap_or(key.name()).to_owned();
        let is_usable = !name.is_empty() || matches!(&key.kind, NodeKind::Text(text) if text.is_empty());
        is_usable.then(|| Entry { name, name_span: key.span, value: self.node(value.get_ron()) })
    }

    fn distinct(&self, entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
        let mut firsts: BTreeMap<String, Span> = BTreeMap::new();
        let is_new = |entry: &Entry| {
            let Some(first) = firsts.get(&entry.name) else {
                firsts.insert(entry.name.clone(), entry.name_span.clone());
                return true;
            };
            let message = format!("duplicate key: {} is written twice", quoted(&entry.name));
            let line = first.line_number();
            self.report.error(&entry.name_span, message, format!("the first is on line {line}; rename or remove one"));
            false
        };
        entries.filter(is_new).collect()
    }
}

/// Cuts the comments and space that follow a value.
fn value_alone(text: &str) -> &str {
    let trimmed = text.trim_end();
    if trimmed.ends_with([')', ']', '}', '"']) && !trimmed.rsplit('\n').next().unwrap_or(trimmed).contains("//") {
        return trimmed;
    }
    let Ok(mut deserializer) = ron::Deserializer::from_str(text) else { return text };
    match serde::de::IgnoredAny::deserialize(&mut deserializer) {
        Ok(_) => {
            let value = &text[..text.len() - deserializer.remainder().len()];
            // After a bare word, `ron` has already skipped ahead in search of a bracket.
            let word = value.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(value.len());
            if skip_trivia(&value[word..]).is_empty() { &value[..word] } else { value.trim_end() }
        }
        Err(_) => text,
    }
}

struct MapEntries<'a>(Vec<(&'a RawValue, &'a RawValue)>);

enum Brackets<'a> {
    Items(Vec<&'a RawValue>),
    Fields(Vec<(&'a str, &'a RawValue)>),
}

fn all_entries<'de, K: Deserialize<'de>, A: MapAccess<'de>>(mut map: A) -> Result<Vec<(K, &'de RawValue)>, A::Error> {
    std::iter::from_fn(|| map.next_entry().transpose()).collect()
}

impl<'de> Deserialize<'de> for MapEntries<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct MapVisitor;
        impl<'de> Visitor<'de> for MapVisitor {
            type Value = MapEntries<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a map")
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                all_entries(map).map(MapEntries)
            }
        }
        deserializer.deserialize_map(MapVisitor)
    }
}

impl<'de> Deserialize<'de> for Brackets<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct BracketsVisitor;
        impl<'de> Visitor<'de> for BracketsVisitor {
            type Value = Brackets<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("round brackets")
            }

            fn visit_unit<E>(self) -> Result<Self::Value, E> {
                Ok(Brackets::Items(Vec::new()))
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
                std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Brackets::Items)
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
                all_entries(map).map(Brackets::Fields)
            }
        }
        deserializer.deserialize_any(BracketsVisitor)
    }
}
