//! The list of names that comes up under the caret.

use egui::{Area, Event, Frame, Id, Key, Modifiers, Order, Rect, Ui};

use crate::documents::Completions;
use crate::documents::syntax::Splice;
use crate::ui::theme;
use crate::ui::widgets::{self, Row};
use crate::workbench::Workbench;

const MAX_ROWS: usize = 8;

#[derive(Default)]
pub struct Popup {
    /// What is on offer, and the place of the word that it would finish.
    offer: Option<(Completions, Rect)>,
    chosen: usize,
    is_asked_for: bool,
}

impl Popup {
    pub fn is_open(&self) -> bool {
        self.offer.is_some()
    }

    /// Takes its keys before the text does. Returns where the caret goes, if a name was accepted.
    pub fn take_keys(&mut self, ui: &Ui, text: &mut String) -> Option<usize> {
        let take = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        self.is_asked_for = take(Modifiers::CTRL, Key::Space);
        let count = self.offer.as_ref()?.0.choices.len();
        if take(Modifiers::NONE, Key::ArrowDown) {
            self.chosen = (self.chosen + 1) % count;
        } else if take(Modifiers::NONE, Key::ArrowUp) {
            self.chosen = (self.chosen + count - 1) % count;
        } else if take(Modifiers::NONE, Key::Escape) {
            self.offer = None;
        } else if !is_typing(ui) && (take(Modifiers::NONE, Key::Tab) || take(Modifiers::NONE, Key::Enter)) {
            return self.accept(text);
        }
        None
    }

    fn accept(&mut self, text: &mut String) -> Option<usize> {
        let (Completions { word, choices }, _) = self.offer.take()?;
        let name = &choices.get(self.chosen).filter(|_| text.get(word.clone()).is_some())?.name;
        *text = Splice::new(word.clone(), name).applied_to(text);
        Some(word.start + name.len())
    }

    /// `caret` is its byte and its place. Returns where it goes, if a name was clicked.
    pub fn show(
        &mut self,
        ui: &Ui,
        bench: &Workbench,
        path: &str,
        text: &mut String,
        caret: Option<(usize, Rect)>,
    ) -> Option<usize> {
        let id = Id::unique("completion");
        let pointed_at = ui.ctx().pointer_interact_pos().and_then(|at| ui.ctx().layer_id_at(at));
        let is_left_behind =
            |(at, _): (usize, Rect)| self.offer.as_ref().is_some_and(|(offer, _)| offer.word.end != at);
        match caret {
            Some((at, place)) if self.is_asked_for || is_typing(ui) || is_left_behind((at, place)) => {
                let offer = bench.documents.completions(path, text, at);
                let is_wanted = self.is_asked_for || (is_typing(ui) && !offer.is_unprompted(text));
                (self.offer, self.chosen) = ((is_wanted && !offer.choices.is_empty()).then_some((offer, place)), 0);
            }
            None if pointed_at.is_none_or(|layer| layer.id != id) => self.offer = None,
            _ => {}
        }
        self.is_asked_for = false;
        let (offer, place) = self.offer.as_ref()?;
        let is_low = place.bottom() + 250.0 > ui.ctx().content_rect().bottom();
        let (pivot, at) = if is_low {
            (egui::Align2::LEFT_BOTTOM, place.left_top())
        } else {
            (egui::Align2::LEFT_TOP, place.left_bottom())
        };
        let mut clicked = None;
        Area::new(id).order(Order::Foreground).pivot(pivot).fixed_pos(at).show(ui.ctx(), |ui| {
            Frame::popup(ui.style()).inner_margin(4).show(ui, |ui| {
                ui.set_width(300.0);
                ui.spacing_mut().item_spacing.y = 0.0;
                for (index, choice) in
                    offer.choices.iter().enumerate().skip(self.chosen.saturating_sub(MAX_ROWS - 1)).take(MAX_ROWS)
                {
                    let (value, value_colour) = (choice.kind.to_owned(), Some(theme::faint()));
                    let row = Row {
                        name: &choice.name,
                        value,
                        value_colour,
                        is_selected: index == self.chosen,
                        ..Row::default()
                    };
                    clicked = row.show(ui).clicked().then_some(index).or(clicked);
                }
                if let Some(choice) = offer.choices.get(self.chosen).filter(|choice| !choice.doc.is_empty()) {
                    widgets::note(ui, &choice.doc.replace('`', ""));
                }
            });
        });
        self.chosen = clicked?;
        self.accept(text)
    }
}

fn is_typing(ui: &Ui) -> bool {
    ui.input(|input| input.events.iter().any(|event| matches!(event, Event::Text(_))))
}
