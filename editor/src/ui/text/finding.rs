//! Find and replace.

use std::ops::Range;

use egui::{Context, Frame, Id, Key, Margin, Modifiers, TextEdit, Ui};

use crate::documents::syntax::Splice;
use crate::ui::widgets::{self, toggle};

#[derive(Default)]
pub struct Finder {
    pub is_open: bool,
    wants_focus: bool,
    sought: String,
    replacement: String,
    minds_case: bool,
    /// The present match is the first from this byte on.
    from: usize,
}

/// What the bar has found in this frame.
#[derive(Default)]
pub struct Found {
    pub matches: Vec<Range<usize>>,
    pub present: Option<Range<usize>>,
    /// Whether the text should scroll to that.
    pub has_moved: bool,
    pub is_closed: bool,
}

fn ids() -> [Id; 2] {
    ["find", "replace with"].map(Id::unique)
}

pub fn has_focus(ctx: &Context) -> bool {
    ctx.memory(|memory| ids().into_iter().any(|id| memory.has_focus(id)))
}

impl Finder {
    /// With what is selected, if that is part of one line.
    pub fn open(&mut self, text: &str, selected: Range<usize>) {
        (self.is_open, self.wants_focus, self.from) = (true, true, selected.start);
        text.get(selected)
            .filter(|it| !it.is_empty() && !it.contains('\n'))
            .inspect(|it| (*it).clone_into(&mut self.sought));
    }

    fn matches(&self, text: &str) -> Vec<Range<usize>> {
        let is_same = |a: char, b: char| a == b || !self.minds_case && a.to_lowercase().eq(b.to_lowercase());
        let mut found: Vec<Range<usize>> = Vec::new();
        for (start, _) in text.char_indices().filter(|_| !self.sought.is_empty()) {
            let mut rest = text[start..].chars();
            if found.last().is_none_or(|last| last.end <= start)
                && self.sought.chars().all(|a| rest.next().is_some_and(|b| is_same(a, b)))
            {
                found.push(start..text.len() - rest.as_str().len());
            }
        }
        found
    }

    fn place_in(&self, matches: &[Range<usize>]) -> usize {
        matches.iter().position(|it| it.start >= self.from).unwrap_or(0)
    }

    pub fn show(&mut self, ui: &mut Ui, text: &mut String, is_editable: bool) -> Found {
        if !self.is_open {
            return Found::default();
        }
        let ([finding, replacing], mut has_moved) = (ids(), self.wants_focus);
        let pressed = |id: Id, modifiers, key| {
            ui.memory(|memory| memory.has_focus(id)) && ui.input_mut(|input| input.consume_key(modifiers, key))
        };
        let (mut goes_back, mut goes_on) =
            (pressed(finding, Modifiers::SHIFT, Key::Enter), pressed(finding, Modifiers::NONE, Key::Enter));
        let (mut replaces, mut replaces_all) = (pressed(replacing, Modifiers::NONE, Key::Enter), false);
        let mut is_closed = ids().into_iter().any(|id| pressed(id, Modifiers::NONE, Key::Escape));
        let field = |ui: &mut Ui, typed: &mut String, id, hint: &str| {
            let keeps_escape = egui::EventFilter { escape: true, horizontal_arrows: true, ..Default::default() };
            let field = TextEdit::singleline(typed).id(id).hint_text(widgets::hint(hint)).event_filter(keeps_escape);
            widgets::named(ui.add(field.desired_width(130.0)), hint)
        };
        Frame::new().inner_margin(Margin::symmetric(10, 3)).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                if std::mem::take(&mut self.wants_focus) {
                    super::select(ui.ctx(), finding, &self.sought, 0..self.sought.len());
                    ui.memory_mut(|memory| memory.request_focus(finding));
                }
                has_moved |= field(ui, &mut self.sought, finding, "Find").changed();
                let matches = self.matches(text);
                let count = match matches.len() {
                    0 if self.sought.is_empty() => String::new(),
                    0 => "None".to_owned(),
                    count => format!("{} of {count}", self.place_in(&matches) + 1),
                };
                ui.add_sized([56.0, 18.0], egui::Label::new(count));
                goes_back |= toggle(ui, false, "Previous", "Shift+Enter");
                goes_on |= toggle(ui, false, "Next", "Enter");
                self.minds_case ^= toggle(ui, self.minds_case, "Match case", "Tell capital letters from small ones");
                if is_editable {
                    field(ui, &mut self.replacement, replacing, "Replace with");
                    replaces |= toggle(ui, false, "Replace", "This one, and go to the next");
                    replaces_all = toggle(
                        ui,
                        false,
                        "Replace all",
                        "In this file. To rename something everywhere, use the Outline",
                    );
                }
                is_closed |= toggle(ui, false, "Close", "Esc");
            });
        });
        let matches = self.matches(text);
        let (place, splice) =
            (self.place_in(&matches), |bytes: &Range<usize>| Splice::new(bytes.clone(), &self.replacement));
        match matches.get(place) {
            Some(_) if replaces_all => *text = Splice::apply_all(&Vec::from_iter(matches.iter().map(splice)), text),
            Some(present) if replaces => {
                (*text, self.from) = (splice(present).applied_to(text), present.start + self.replacement.len())
            }
            Some(_) if goes_back => self.from = matches[(place + matches.len() - 1) % matches.len()].start,
            Some(present) if goes_on => self.from = present.end,
            _ => {}
        }
        let matches = self.matches(text);
        self.is_open = !is_closed;
        let present = matches.get(self.place_in(&matches)).cloned();
        Found { matches, present, has_moved: has_moved || goes_back || goes_on || replaces, is_closed }
    }
}
