//! The text of a file: finding a value, and changing it and nothing else.

mod exact;
mod keys;
mod layout;
mod lineage;
mod splice;

pub use exact::{remove, set};
pub use keys::{Key, children, entries, find};
pub use layout::laid_out;
pub use lineage::Lineage;
pub use splice::Splice;

use tropism_text::{Node, Report, SourceFile, TokenKind, Tree, skip_trivia, tokens};

/// `None` if it is not valid RON.
pub fn parse(text: &str) -> Option<Node> {
    let report = Report::default();
    let tree = Tree::parse(&SourceFile::new("", text), &report);
    (!report.has_errors()).then_some(tree.root)
}

/// The shortest spelling that reads back as the same number.
pub fn number_text(number: f32) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        1e-6..1e9 => number.to_string(),
        _ => format!("{number:e}"),
    }
}

pub fn point_text([x, y]: [f32; 2]) -> String {
    format!("({}, {})", number_text(x), number_text(y))
}

pub fn string_text(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

/// What a person typed into a field, as RON. Names and formulas get their quotes.
pub fn value_text(typed: &str) -> String {
    let typed = typed.trim();
    let has_bare_name = tokens(typed).any(|token| {
        let (word, is_setting) = (&typed[token.bytes.clone()], skip_trivia(&typed[token.bytes.end..]).starts_with(':'));
        let is_constant = word.starts_with(char::is_uppercase) || matches!(word, "true" | "false");
        token.kind == TokenKind::Comment || (token.kind == TokenKind::Word && !is_constant && !is_setting)
    });
    if has_bare_name || parse(typed).is_none() { string_text(typed) } else { typed.to_owned() }
}

/// The line end that new lines of this text should have.
fn line_end(text: &str) -> &'static str {
    if text.matches("\r\n").count() * 2 > text.matches('\n').count() { "\r\n" } else { "\n" }
}

pub fn with_line_ends_of(file: &str, piece: &str) -> String {
    for_typing(piece).replace('\n', line_end(file))
}

/// The text as a text box holds it, with plain line ends.
pub fn for_typing(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// `text` with the change that turned [`for_typing`] of it into `typed`. Lines that were not
/// touched keep their own ends.
pub fn retyped(text: &str, typed: &str) -> String {
    let change = Splice::between(&for_typing(text), typed);
    let in_text = |offset| text.match_indices("\r\n").fold(offset, |offset, (at, _)| offset + usize::from(at < offset));
    let bytes = in_text(change.bytes.start)..in_text(change.bytes.end);
    Splice { bytes, text: with_line_ends_of(text, &change.text) }.applied_to(text)
}
