//! A fit in the window: its search, and then counting what it would change in the run that is shown.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use web_time::Instant;

use super::order::{Report, Wanted};
use super::{Check, Correction, Fit, Fitted, Freedom, Sway, Task};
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
        let checks = examples(session, documents).into_iter().map(|it| it.path.clone());
        let fit = Fit { checks: checks.filter(|path| !left_out.contains(path)).collect(), freedom };
        *self =
            Self { task: Task::start(Wanted::Fit(fit), documents), reloads: session.log.reloads(), ..Self::default() };
    }

    pub fn correction(&self) -> Option<&Correction> {
        if let Some(Ok(Fitted::Correction(found))) = &self.task.result { Some(found) } else { None }
    }

    pub fn is_counting(&self) -> bool {
        self.counting.as_ref().is_none_or(|(_, scan)| scan.is_some())
    }

    /// True if there is more to do on this thread.
    pub(super) fn work(&mut self, session: &Session, deadline: Instant) -> bool {
        self.task.collect(|it| if let Report::Fitted(fitted) = it { Some(fitted) } else { None });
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
