//! The moments that the timeline points out.

use std::ops::Range;

use super::Timeline;

/// Edits that follow each other within this many ticks are one drag.
const DRAG_GAP: u64 = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MarkerKind {
    Fault,
    /// This release does not decide what the recording stored.
    Mismatch,
    /// A reload, a param, a mute or a poke.
    Edit,
    Breakpoint,
    Bookmark,
    /// Where a what-if parts from the old future.
    Difference,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    pub ticks: Range<u64>,
    pub bot: Option<u64>,
    pub kind: MarkerKind,
    pub label: String,
}

impl Timeline {
    /// In no particular order.
    pub fn markers(&self) -> Vec<Marker> {
        let at =
            |tick: u64, kind, label: &str| Marker { ticks: tick..tick + 1, bot: None, kind, label: label.to_owned() };
        let mut markers: Vec<Marker> = Vec::new();
        for (tick, label) in self.edits() {
            let is_same_drag =
                |last: &&mut Marker| tick < last.ticks.end + DRAG_GAP && subject(&last.label) == subject(label);
            match markers.last_mut().filter(is_same_drag) {
                Some(last) => (last.ticks.end, last.label) = (last.ticks.end.max(tick + 1), label.to_owned()),
                None => markers.push(at(tick, MarkerKind::Edit, label)),
            }
        }
        markers.extend(self.bookmarks().iter().map(|&tick| at(tick, MarkerKind::Bookmark, "bookmark")));
        let mismatch = at(0, MarkerKind::Mismatch, "this release decides otherwise than the one that recorded it");
        markers.extend(self.differing().iter().map(|ticks| Marker { ticks: ticks.clone(), ..mismatch.clone() }));
        let difference = self.what_if().and_then(|what_if| what_if.difference());
        markers
            .extend(difference.map(|it| Marker { bot: Some(it.bot), ..at(it.tick, MarkerKind::Difference, &it.text) }));
        markers
    }
}

/// An edit's label without the value that it sets.
fn subject(label: &str) -> &str {
    label.rsplit_once(" (").or(label.rsplit_once(" to ")).map_or(label, |(subject, _)| subject)
}
