//! The reasons of bots other than the selected one, for their arrows and cones.

use std::collections::BTreeSet;

use tropism::trace::Explanation;
use tropism_sandbox::{BodyView, Scene};

use crate::ui::camera::Camera;
use crate::workbench::Workbench;

/// Only this many are explained, from the middle of the view out.
const MAX_EXPLAINED: usize = 120;

#[derive(Default)]
pub struct Crowd {
    explanations: Vec<Explanation>,
    /// The revision and the bots that `explanations` are of.
    made_for: (u64, Vec<u64>),
    /// Kinds that have no cone to draw, and the arena and count of reloads for which that holds.
    coneless: BTreeSet<String>,
    coneless_in: (String, u64),
}

impl Crowd {
    pub fn explanations(&self) -> &[Explanation] {
        &self.explanations
    }

    pub fn update<'a>(&mut self, bench: &Workbench, scene: &'a Scene, camera: &Camera, wants_all: bool) {
        let files = (scene.arena().path().to_owned(), bench.session.log.reloads());
        if self.coneless_in != files {
            (self.coneless, self.coneless_in) = (BTreeSet::new(), files);
        }
        let visible = camera.visible();
        // Bodies come kind by kind, so each kind is looked up once.
        let mut last = ("", false);
        let is_wanted = |body: &BodyView<'a>| {
            if !std::ptr::eq(last.0, body.kind()) {
                last = (body.kind(), self.coneless.contains(body.kind()));
            }
            let is_driven = body.is_player() && bench.session.is_playing();
            let is_other = body.is_bot() && !is_driven && Some(body.id()) != bench.session.focus.id();
            is_other && (!last.1 || wants_all && visible.contains(body.position().into()))
        };
        let mut bots: Vec<BodyView<'_>> = scene.bodies().filter(is_wanted).collect();
        if bots.len() > MAX_EXPLAINED {
            let remoteness = |body: &BodyView<'_>| visible.center().distance_sq(body.position().into()).to_bits();
            bots.select_nth_unstable_by_key(MAX_EXPLAINED, remoteness);
        }
        bots.truncate(MAX_EXPLAINED);
        bots.sort_by_key(BodyView::id);
        let wanted = (bench.session.revision, bots.iter().map(BodyView::id).collect());
        if self.made_for == wanted {
            return;
        }
        self.made_for = wanted;
        self.explanations.clear();
        for (body, why) in bots.iter().filter_map(|body| Some((body, bench.session.explain(body.id())?))) {
            if why.senses.iter().all(|sense| sense.cone.is_none()) {
                self.coneless.insert(body.kind().to_owned());
            }
            self.explanations.push(why);
        }
    }
}
