//! Lays a file out afresh. Only white space and last commas change.
//!
//! Brackets whose contents were written on lines of their own keep them, and others stay on one line if that fits.

use std::iter::Peekable;

use tropism_text::{Problems, Report, SourceFile, Span, Token, TokenKind, Tree};

const WIDTH: usize = 130;
const MAX_PASSES: usize = 8;
const INDENT: &str = "    ";

/// The error is what makes it other than valid RON.
pub fn laid_out(path: &str, text: &str) -> Result<String, Problems> {
    // Cutting a line can take its later items out from under a `meant`, and those are then cut in turn.
    let mut text = once(path, text)?;
    for _ in 0..MAX_PASSES {
        let next = once(path, &text)?;
        if std::mem::replace(&mut text, next) == text {
            break;
        }
    }
    Ok(text)
}

fn once(path: &str, text: &str) -> Result<String, Problems> {
    let (file, report) = (SourceFile::new(path, super::for_typing(text)), Report::default());
    let tree = Tree::parse(&file, &report);
    if report.has_errors() {
        return Err(report.into_problems());
    }
    let whole = Reader { file: &file, tokens: tree.tokens.iter().peekable() }.group(' ');
    let mut writer = Writer::default();
    writer.lines(&whole, 0);
    Ok(super::with_line_ends_of(text, &format!("{}\n", writer.text.trim_start())))
}

/// What is between two brackets, or the whole file.
struct Group<'t> {
    opener: char,
    /// Comments on the line of the opening bracket.
    remarks: Vec<&'t str>,
    items: Vec<Item<'t>>,
}

/// A value with its name, or a comment that starts its line.
#[derive(Default)]
struct Item<'t> {
    line_ends_before: usize,
    pieces: Vec<Piece<'t>>,
    /// Comments that end its line.
    remarks: Vec<&'t str>,
    /// A comment that silences a warning goes by the line, so such a line is not cut.
    is_meant: bool,
}

enum Piece<'t> {
    Word(&'t str),
    Comment(&'t str),
    Group(Group<'t>),
}

struct Reader<'t> {
    file: &'t std::sync::Arc<SourceFile>,
    tokens: Peekable<std::slice::Iter<'t, Token>>,
}

impl<'t> Reader<'t> {
    fn group(&mut self, opener: char) -> Group<'t> {
        let mut group = Group { opener, remarks: Vec::new(), items: Vec::new() };
        let (mut line_ends, mut is_open) = (usize::from(opener == ' '), false);
        while let Some(token) = self.tokens.next() {
            let text = &self.file.text()[token.bytes.clone()];
            let awaits_value = token.kind == TokenKind::Comment && is_open && self.goes_on();
            let piece = match token.kind {
                TokenKind::Space => {
                    line_ends += text.matches('\n').count();
                    continue;
                }
                TokenKind::Mark(')' | ']' | '}') => break,
                TokenKind::Mark(',') => {
                    (is_open, line_ends) = (false, 0);
                    continue;
                }
                TokenKind::Comment
                    if line_ends == 0
                        && !awaits_value
                        && !self.leads_a_value(text)
                        && !group.ends_in_line_comment() =>
                {
                    group.items.last_mut().map_or(&mut group.remarks, |it| &mut it.remarks).push(text.trim_end());
                    continue;
                }
                TokenKind::Comment => Piece::Comment(text.trim_end()),
                TokenKind::Mark(opener @ ('(' | '[' | '{')) => Piece::Group(self.group(opener)),
                _ => Piece::Word(text),
            };
            let stands_alone = token.kind == TokenKind::Comment && !awaits_value && !self.leads_a_value(text);
            if !is_open || stands_alone {
                let is_meant = Span::new(self.file, token.bytes.clone()).is_meant();
                group.items.push(Item { line_ends_before: line_ends, is_meant, ..Item::default() });
            }
            // A line such as `#![enable(implicit_some)]` ends without a comma.
            is_open = !(stands_alone || opener == ' ' && matches!(piece, Piece::Group(_)));
            group.items.last_mut().into_iter().zip([piece]).for_each(|(item, piece)| item.pieces.push(piece));
            line_ends = 0;
        }
        group
    }

    /// Whether more of the same item follows any comments.
    fn goes_on(&self) -> bool {
        let next =
            self.tokens.clone().map(|it| it.kind).find(|kind| !matches!(kind, TokenKind::Space | TokenKind::Comment));
        !matches!(next, None | Some(TokenKind::Mark(',' | ')' | ']' | '}')))
    }

    /// Whether a comment that has just been read has a value after it on its line.
    fn leads_a_value(&self, comment: &str) -> bool {
        let is_on_line =
            |it: &&Token| it.kind != TokenKind::Space || !self.file.text()[it.bytes.clone()].contains('\n');
        let next = self.tokens.clone().take(4).take_while(is_on_line).find(|it| it.kind != TokenKind::Space);
        comment.starts_with("/*")
            && next.is_some_and(|it| !matches!(it.kind, TokenKind::Comment | TokenKind::Mark(',' | ')' | ']' | '}')))
    }
}

impl Item<'_> {
    fn is_comment(&self) -> bool {
        matches!(self.pieces[..], [Piece::Comment(_)])
    }

    fn has_name(&self) -> bool {
        self.pieces.iter().any(|piece| matches!(piece, Piece::Word(":")))
    }

    fn needs_lines(&self) -> bool {
        self.pieces.iter().any(|piece| match piece {
            Piece::Comment(text) => text.starts_with("//"),
            Piece::Group(group) => group.needs_lines(),
            Piece::Word(_) => false,
        })
    }
}

impl Group<'_> {
    /// Another comment on that line would become part of it.
    fn ends_in_line_comment(&self) -> bool {
        let Some(item) = self.items.last() else { return self.remarks.last().is_some_and(|it| it.starts_with("//")) };
        let own = if let [Piece::Comment(text)] = &item.pieces[..] { Some(text) } else { None };
        item.remarks.last().or(own).is_some_and(|it| it.starts_with("//"))
    }

    fn has_own_lines(&self) -> bool {
        let stands_out = |item: &Item| item.line_ends_before > 0 || item.is_comment() || !item.remarks.is_empty();
        !self.remarks.is_empty() || self.items.iter().any(stands_out)
    }

    fn needs_lines(&self) -> bool {
        self.has_own_lines() || self.items.iter().any(Item::needs_lines)
    }

    /// Whether it only wraps other brackets, as in `Product({ … })`, so that those can take the lines.
    fn hugs(&self) -> bool {
        let [only] = &self.items[..] else { return false };
        let is_plain = only.pieces.iter().all(|it| !matches!(it, Piece::Comment(_)));
        let is_wrapper = matches!(only.pieces[..], [Piece::Group(_)]) || self.opener == '(' && only.needs_lines();
        !self.has_own_lines() && is_plain && is_wrapper
    }

    fn closer(&self) -> char {
        if self.opener == '(' { ')' } else { char::from(self.opener as u8 + 2) }
    }
}

#[derive(Default)]
struct Writer {
    text: String,
}

impl Writer {
    fn column(&self) -> usize {
        self.text[self.text.rfind('\n').map_or(0, |end| end + 1)..].chars().count()
    }

    fn new_line(&mut self, depth: usize) {
        self.text.push('\n');
        self.text.push_str(&INDENT.repeat(depth));
    }

    fn remarks(&mut self, remarks: &[&str]) {
        remarks.iter().for_each(|remark| self.text += &format!(" {remark}"));
    }

    /// Whether it would end within the width, with a comma after it.
    fn fits(&self, item: &Item) -> bool {
        let mut flat = Self::default();
        flat.item(item, 0, true);
        self.column() + flat.text.lines().next().map_or(0, |line| line.chars().count()) < WIDTH
    }

    fn lines(&mut self, group: &Group, depth: usize) {
        self.remarks(&group.remarks);
        let is_filled = group.items.iter().all(|item| !item.has_name());
        let mut is_line_open = false;
        for (index, item) in group.items.iter().enumerate() {
            let is_short = !item.needs_lines() && !item.is_comment();
            self.text.push(' ');
            let stays = is_line_open && is_short && item.line_ends_before == 0;
            if !(stays && (item.is_meant || is_filled && self.fits(item))) {
                self.text.pop();
                self.text.extend((index > 0 && item.line_ends_before > 1).then_some('\n'));
                self.new_line(depth);
            }
            let (start, is_flat) = (self.text.len(), is_short && (item.is_meant || self.fits(item)));
            self.item(item, depth, is_flat);
            self.text.extend((!item.is_comment() && group.opener != ' ').then_some(','));
            self.remarks(&item.remarks);
            is_line_open = !item.is_comment()
                && item.remarks.is_empty()
                && !self.text[start..].contains('\n')
                && group.opener != ' ';
        }
    }

    fn item(&mut self, item: &Item, depth: usize, is_flat: bool) {
        let mut gap = "";
        for piece in &item.pieces {
            match piece {
                Piece::Word(word) => {
                    self.text.extend([if *word == ":" { "" } else { gap }, word]);
                    gap = if *word == ":" { " " } else { "" };
                }
                Piece::Comment(comment) => {
                    self.text.extend([if self.text.ends_with([' ', '\n', '(', '[']) { "" } else { " " }, comment]);
                    gap = " ";
                    if comment.starts_with("//") && !item.is_comment() {
                        self.new_line(depth + 1);
                        gap = "";
                    }
                }
                Piece::Group(group) => {
                    self.text.push_str(std::mem::take(&mut gap));
                    self.group(group, depth, is_flat);
                }
            }
        }
    }

    fn group(&mut self, group: &Group, depth: usize, is_flat: bool) {
        self.text.push(group.opener);
        // A line that is one long formula gains nothing by being cut.
        let is_lone_word =
            matches!(&group.items[..], [only] if !group.needs_lines() && only.pieces.len() == 1 && !group.hugs());
        if is_flat || group.hugs() || is_lone_word || group.items.is_empty() && group.remarks.is_empty() {
            let margin = if group.opener == '{' && !group.items.is_empty() { " " } else { "" };
            for (index, item) in group.items.iter().enumerate() {
                self.text.push_str(if index == 0 { margin } else { ", " });
                self.item(item, depth, is_flat);
            }
            self.text.push_str(margin);
        } else {
            self.lines(group, depth + 1);
            self.new_line(depth);
        }
        self.text.push(group.closer());
    }
}
