//! What is around the panels: docking, menus, and the strips for unsaved text.

pub mod dock;
mod layout;
pub mod menus;
pub mod unsaved;
