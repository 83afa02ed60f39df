//! Leaving out steering terms of the selected bot, to see what each does.

use super::{Change, Session};

impl Session {
    /// The selected bot's muted terms, in any state.
    pub fn muted(&self) -> &[String] {
        &self.muted
    }

    /// Whether `term` is the only one of the selected bot's terms that is not muted.
    pub fn is_solo(&self, term: &str) -> bool {
        let others = self.terms_other_than(term);
        !others.is_empty() && others.len() == self.muted().len() && others.iter().all(|it| self.muted().contains(it))
    }

    fn terms_other_than(&self, term: &str) -> Vec<String> {
        let behaviour = self.behaviour();
        behaviour.iter().flat_map(|it| it.terms()).filter(|&other| other != term).map(str::to_owned).collect()
    }

    pub(crate) fn toggle_mute(&mut self, term: String) {
        let mut muted: Vec<String> = self.muted().iter().filter(|&other| *other != term).cloned().collect();
        muted.extend((!self.muted().contains(&term)).then_some(term));
        self.set_muted(muted);
    }

    pub(crate) fn toggle_solo(&mut self, term: &str) {
        self.set_muted(if self.is_solo(term) { Vec::new() } else { self.terms_other_than(term) });
    }

    pub(crate) fn set_muted(&mut self, terms: Vec<String>) {
        let Some(bot) = self.focus.id() else { return };
        let lacking =
            |these: &[String], those: &[String]| these.iter().filter(|it| !those.contains(it)).cloned().collect();
        let changes: [(Vec<String>, bool); 2] =
            [(lacking(&terms, &self.muted), true), (lacking(&self.muted, &terms), false)];
        for (terms, is_muted) in changes {
            terms.into_iter().for_each(|term| self.change(Change::Mute { bot, term, is_muted }));
        }
    }

    pub(super) fn read_muted(&mut self) {
        let muted = self.scene().zip(self.focus.id()).into_iter().flat_map(|(scene, id)| scene.world().muted(id));
        self.muted = muted.map(str::to_owned).collect();
    }
}
