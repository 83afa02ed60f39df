//! Reading a bot's formulas: their values filled in, and what they lead back to.

use tropism::trace::{Explanation, Formula, Memory, Section, Sense};
use tropism_text::formula::{Token, tolerant_tokens};

/// Where a name in a formula is defined.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Definition<'a> {
    Param(&'a str),
    Value(&'a Formula),
    Memory(&'a Memory),
    Sense(&'a Sense),
}

impl<'a> Definition<'a> {
    /// `None` unless the whole formula is one name.
    pub fn of(why: &'a Explanation, formula: &Formula) -> Option<Self> {
        Self::find(why, formula.refers_to?, formula.definition.as_deref()?)
    }

    fn find(why: &'a Explanation, section: Section, name: &str) -> Option<Self> {
        match section {
            Section::Params => why.params.iter().find(|it| it.0 == name).map(|it| Self::Param(&it.0)),
            Section::Values => why.values.iter().find(|it| it.name == name).map(Self::Value),
            Section::Memory => why.memory.iter().find(|it| it.is_declared && it.name == name).map(Self::Memory),
            Section::Senses => why.senses.iter().find(|it| it.name == name).map(Self::Sense),
            _ => None,
        }
    }
}

/// The senses and memories that the steering in force reads, directly or through `values`.
pub fn steered_by(why: &Explanation) -> Vec<Definition<'_>> {
    let mut found = Vec::new();
    // The state's own terms are written last, and so come first.
    let mut waiting: Vec<&Formula> = why.steering.terms.iter().map(|term| &term.formula).collect();
    while let Some(formula) = waiting.pop() {
        // A list has no one value, so it is not among the parts and is found by its name.
        let sections = [Section::Senses, Section::Memory, Section::Values];
        let named =
            names_in(&formula.text).filter_map(|name| sections.iter().find_map(|&it| Definition::find(why, it, name)));
        // In a part, the name that is written is not the whole name.
        for definition in named.chain(Definition::of(why, formula).filter(|it| !matches!(it, Definition::Param(_)))) {
            if !found.contains(&definition) {
                found.push(definition);
                if let Definition::Value(value) = definition {
                    waiting.push(value);
                }
            }
        }
        waiting.extend(formula.parts.iter().rev());
    }
    found.retain(|definition| !matches!(definition, Definition::Value(_)));
    found
}

/// Leaves out the labels of settings, and members such as `.distance`.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let words = tolerant_tokens(text);
    (0..words.len()).filter_map(move |at| {
        let [before, after] = [at.wrapping_sub(1), at + 1].map(|at| words.get(at).map(|word| word.0));
        let is_label = after == Some(Token::Symbol(":")) && matches!(before, None | Some(Token::Symbol("(" | ",")));
        match words[at].0 {
            Token::Name(name) if !is_label && before != Some(Token::Symbol(".")) => Some(name),
            _ => None,
        }
    })
}

/// Text on one line, with single spaces.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The formula with the value of each name and call in its place: `0.9 * (1 + 0.35)`.
pub fn filled_in(formula: &Formula) -> String {
    one_line(&fill(formula))
}

fn fill(formula: &Formula) -> String {
    let mut parts: Vec<_> = formula.parts.iter().filter_map(|part| Some((offset_in(formula, part)?, part))).collect();
    parts.sort_by_key(|&(start, _)| start);
    let (mut filled, mut done) = (String::new(), 0);
    for (start, part) in parts {
        if start >= done {
            filled += &formula.text[done..start];
            filled += &if is_operand(&part.text) { part.value.to_string() } else { fill(part) };
            done = start + part.text.len();
        }
    }
    filled + &formula.text[done..]
}

/// `None` for a part that is written elsewhere, as in the body of a function.
fn offset_in(whole: &Formula, part: &Formula) -> Option<usize> {
    let lines = part.place.line.checked_sub(whole.place.line).filter(|_| part.place.file == whole.place.file)?;
    let columns = part.place.column.checked_sub(if lines == 0 { whole.place.column } else { 1 })?;
    let line_start: usize = whole.text.split_inclusive('\n').take(lines as usize).map(str::len).sum();
    let start = line_start + whole.text[line_start..].char_indices().nth(columns as usize)?.0;
    whole.text[start..].starts_with(&part.text).then_some(start)
}

/// Whether it is a name, a member or a call, with no operator outside its brackets.
fn is_operand(text: &str) -> bool {
    let (words, mut depth) = (tolerant_tokens(text), 0);
    !matches!(words.first(), None | Some((Token::Symbol("("), _))) && words.iter().all(|(word, _)| {
        depth += i32::from(*word == Token::Symbol("(")) - i32::from(*word == Token::Symbol(")"));
        depth > 0
            || !matches!(word, Token::Symbol(symbol) if !matches!(*symbol, "." | ")" | "true" | "false" | "nothing"))
    })
}
