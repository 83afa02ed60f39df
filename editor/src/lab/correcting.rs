//! A fit in the window: its search, and then counting what it would change in the run that is shown.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;
use std::time::Instant;

use super::{Check, Correction, Fit, Fitted, Freedom, Sway, Task, experiments};
use crate::documents::{Documents, FileKind};
use crate::session::{Edition, Scan, Session};

#[derive(Default)]
pub struct Correcting {
    pub task: Task<Fitted>,
    /// So far.
    pub sway: Sway,
    /// The past that is being counted, and what is left of it.
    counting: Option<(Edition, Option<Scan>)>,
    /// The count of reloads when it began. A change that was found for older files is of no use.
    reloads: u64,
}

/// The checks that start from a moment, and test a behaviour that is running.
pub fn examples(session: &Session, documents: &Documents) -> Vec<std::sync::Arc<Check>> {
    let running = session.running_files().map_or(&[][..], |arena| arena.behaviours());
    let is_running = |tested: &tropism::Behaviour| running.iter().any(|it| it.name() == tested.name());
    let library = documents.library();
    let checks = library.files(FileKind::Check).filter_map(|(path, _)| Check::in_library(library, path));
    checks.filter(|check| check.moment().is_some() && check.behaviours().iter().any(is_running)).collect()
}

impl Correcting {
    pub(super) fn start(
        &mut self,
        freedom: Freedom,
        left_out: &BTreeSet<String>,
        session: &Session,
        documents: &Documents,
    ) {
        let locate = |check: &Check| check.moment().and_then(|path| documents.project().locate(path));
        let wanted = examples(session, documents).into_iter().filter(|it| !left_out.contains(&it.path));
        let moments = BTreeMap::from_iter(wanted.map(|it| (it.path.clone(), locate(&it))));
        let (fit, files) =
            (Fit { checks: moments.keys().cloned().collect(), freedom }, experiments::copy_of_files(documents));
        *self = Self { reloads: session.log.reloads(), ..Self::default() };
        self.task.start(move |crew| Ok(fit.run(&files, &|check| moments.get(&check.path)?.clone(), crew)?));
    }

    pub fn correction(&self) -> Option<&Correction> {
        if let Some(Ok(Fitted::Correction(found))) = &self.task.result { Some(found) } else { None }
    }

    pub fn is_counting(&self) -> bool {
        self.counting.as_ref().is_none_or(|(_, scan)| scan.is_some())
    }

    /// True if there is more to do on this thread.
    pub(super) fn work(&mut self, session: &Session, deadline: Instant) -> bool {
        self.task.collect();
        if self.reloads != session.log.reloads() {
            *self = Self { reloads: session.log.reloads(), ..Self::default() };
        }
        let (Some(Ok(Fitted::Correction(found))), Some(timeline)) = (&self.task.result, session.timeline()) else {
            return false;
        };
        if self.counting.as_ref().is_none_or(|(edition, _)| *edition != timeline.edition()) {
            (self.sway, self.counting) =
                (Sway::default(), Some((timeline.edition(), Some(timeline.scan(timeline.ticks())))));
        }
        let Some((_, left)) = &mut self.counting else { return false };
        left.take_if(|scan| {
            found.behaviours.is_empty()
                || scan.advance(timeline, deadline, |scene| {
                    self.sway.observe(scene.world(), scene.dt(), &found.behaviours);
                    ControlFlow::Continue(())
                })
        });
        left.is_some()
    }
}
