//! What a panel works with during one frame.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;

use egui::Ui;

use super::view::View;
use crate::documents::Edit;
use crate::workbench::{Command, Workbench};

/// It is shown in each frame, until it closes its `Ui`.
pub type Dialog = Box<dyn FnMut(&mut Ui, &mut Desk<'_>)>;

/// What each panel keeps between frames, by its type.
#[derive(Default)]
pub struct Kept(BTreeMap<TypeId, Box<dyn Any>>);

impl Kept {
    pub fn get<T: Any + Default>(&mut self) -> &mut T {
        let kept = self.0.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        kept.downcast_mut().expect("each is kept under its own type")
    }
}

pub struct Desk<'a> {
    pub bench: &'a Workbench,
    pub view: &'a mut View,
    pub kept: &'a mut Kept,
    pub dialog: &'a mut Option<Dialog>,
    pub commands: &'a mut Vec<Command>,
}

impl<'a> Desk<'a> {
    /// That of the selected bot.
    pub fn behaviour(&self) -> Option<&'a tropism::Behaviour> {
        self.bench.session.behaviour()
    }

    pub fn ask(&mut self, dialog: impl FnMut(&mut Ui, &mut Desk<'_>) + 'static) {
        *self.dialog = Some(Box::new(dialog));
    }

    /// For a control that can be dragged: the edit is tried while a button is down, and made on release.
    pub fn adjust(&mut self, ui: &Ui, edit: Edit) {
        let is_held = ui.input(|input| input.pointer.any_down()) && ui.ctx().dragged_id().is_some();
        let is_part_of_drag = is_held || self.bench.documents.drag().is_some();
        self.commands.push(if is_part_of_drag { Command::Drag(edit) } else { Command::Edit(edit) });
    }
}
