//! What loads, and is probably not what was meant. Each kind errs on the side of silence.

mod across;
mod constants;
mod idle;
mod overrides;

use tropism::Problem;
use tropism_text::schema::{Role, Space};
use tropism_text::{Report, Span, TreeState};

use crate::{FileKind, Index, Reading};

/// Of one file. It also bounds the comparisons of names.
const MAX_WARNINGS: usize = 64;

pub struct Warning {
    pub problem: Problem,
    /// Mentions that show it to be wrong, in any file that builds on the one that it is about.
    answers: Vec<(Space, Role, String)>,
}

impl Warning {
    pub fn can_be_answered(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn stands(&self, index: &Index, path: &str) -> bool {
        let Some(file) = index.get(path).filter(|_| self.can_be_answered()) else { return true };
        let answers = |other: &Reading| self.answers.iter().any(|(space, role, name)| other.has(*space, *role, name));
        // One that is half typed may have lost the mention.
        !index.dependants(file).into_iter().skip(1).any(|other| !other.is_whole || answers(other))
    }
}

/// A file that is being looked over.
struct Review<'a> {
    file: &'a Reading,
    index: &'a Index,
    /// The file, then its parent, and so on.
    lineage: Vec<&'a Reading>,
    found: Vec<Warning>,
}

impl Review<'_> {
    fn is_full(&self) -> bool {
        self.found.len() >= MAX_WARNINGS
    }

    fn warn(&mut self, span: &Span, message: String, hint: impl Into<String>, answers: &[(Space, Role, &str)]) {
        if self.is_full() {
            return;
        }
        let report = Report::default();
        report.warning(span, message, hint);
        self.found.extend(report.into_problems().into_iter().map(|problem| Warning {
            problem,
            answers: answers.iter().map(|&(space, role, name)| (space, role, name.to_owned())).collect(),
        }));
    }

    fn has(&self, space: Space, role: Role, name: &str) -> bool {
        self.lineage.iter().any(|file| file.has(space, role, name))
    }

    fn inherits(&self, space: Space, name: &str) -> bool {
        self.lineage[1..].iter().any(|file| file.has(space, Role::Declares, name))
    }
}

/// They depend only on the files that this one reads.
pub fn of(file: &Reading, index: &Index, loads: bool) -> Vec<Warning> {
    let mut review = Review { file, index, lineage: index.lineage(file), found: Vec::new() };
    if file.tree.state < TreeState::Wrecked {
        constants::check(&mut review);
    }
    if loads {
        overrides::check(&mut review);
        across::check(&mut review);
        if file.kind == FileKind::Behaviour {
            idle::check(&mut review);
        }
    }
    review.found
}
