use std::cell::{Cell, RefCell};
use std::fmt;

use crate::{Span, clipped, did_you_mean};

/// More than this many problems in one file help nobody.
const MAX_PROBLEMS: usize = 100;
/// Longer lines are cut to a window around the mistake.
const MAX_EXCERPT: usize = 160;

/// A position in a file.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct Place {
    /// The path by which the file was read.
    pub file: String,
    /// Counted from 1.
    pub line: u32,
    /// In characters, counted from 1.
    pub column: u32,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

/// Whether a problem stops a file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Severity {
    /// The file does not load.
    Error,
    /// The file loads, but probably does not say what was meant.
    Warning,
}

/// One mistake in a file. `Display` gives the place, the message, the line and the hint.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Whether it stops the file from loading.
    pub severity: Severity,
    /// Where it starts.
    pub place: Place,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: Option<String>,
    /// The faulty line, cut to a window if it is very long. Empty if the file was unreadable.
    pub excerpt: String,
    /// The characters of `excerpt` that are at fault.
    pub marked: std::ops::Range<usize>,
}

impl Problem {
    /// A problem with a file as a whole, such as its being missing.
    pub fn in_file(path: &str, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            place: Place { file: clipped(path), line: 1, column: 1 },
            message: clipped(&message.into()),
            hint: None,
            excerpt: String::new(),
            marked: 0..0,
        }
    }

    fn at(severity: Severity, span: &Span, message: String, hint: String) -> Self {
        let place = span.place();
        let column = place.column as usize - 1;
        let skipped = if column > MAX_EXCERPT - 20 { column - MAX_EXCERPT / 2 } else { 0 };
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let excerpt: String = span.line().chars().skip(skipped).take(MAX_EXCERPT).map(printable).collect();
        let start = column - skipped;
        let end = (start + span.text().chars().take(MAX_EXCERPT).count()).min(excerpt.chars().count());
        let (message, hint) = (clipped(&message), (!hint.is_empty()).then(|| clipped(&hint)));
        Self { severity, place, message, hint, excerpt, marked: start..end.max(start + 1) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.severity == Severity::Error { "error" } else { "warning" };
        write!(f, "{}: {severity}: {}", self.place, self.message)?;
        if !self.excerpt.trim().is_empty() {
            let (indent, carets) = (" ".repeat(self.marked.start), "^".repeat(self.marked.len()));
            write!(f, "\n{:>5} | {}\n      | {indent}{carets}", self.place.line, self.excerpt)?;
        }
        match &self.hint {
            Some(hint) => write!(f, "\n      = hint: {hint}"),
            None => Ok(()),
        }
    }
}

/// Everything found wrong with a file and its parents, in the order of their lines.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Problems(Vec<Problem>);

impl std::ops::Deref for Problems {
    type Target = [Problem];

    fn deref(&self) -> &[Problem] {
        &self.0
    }
}

impl IntoIterator for Problems {
    type Item = Problem;
    type IntoIter = std::vec::IntoIter<Problem>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl FromIterator<Problem> for Problems {
    /// Sorts by place and drops repeats, such as a parent's mistake seen through each child.
    fn from_iter<I: IntoIterator<Item = Problem>>(problems: I) -> Self {
        // Not generic, and by a heap, so that a game carries little code for it.
        fn tidy(problems: &[Problem]) -> Problems {
            let keys = problems.iter().enumerate().map(|(index, it)| (&it.place, &it.message, index));
            let mut order = std::collections::BinaryHeap::from_iter(keys).into_sorted_vec();
            order.dedup_by_key(|key| (key.0, key.1));
            Problems(order.into_iter().map(|key| problems[key.2].clone()).collect())
        }
        tidy(&Vec::from_iter(problems))
    }
}

impl fmt::Display for Problems {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<String> = self.0.iter().map(Problem::to_string).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

impl std::error::Error for Problems {}

/// Why something in format `found` cannot be read, as the end of a sentence about it.
pub fn unknown_format(found: impl Into<u64>, newest: impl Into<u64>) -> String {
    match (found.into(), newest.into()) {
        (found, newest) if found > newest => {
            format!("is in format {found}, from a newer Tropism; this one reads up to {newest}")
        }
        (found, _) => format!("is in format {found}, which no release has written"),
    }
}

/// Collects problems while reading goes on, so that a file's mistakes are reported together.
#[derive(Default)]
pub struct Report {
    problems: RefCell<Vec<Problem>>,
    errors: Cell<usize>,
}

impl Report {
    /// An empty `hint` means none.
    pub fn error(&self, span: &Span, message: impl Into<String>, hint: impl Into<String>) {
        self.note(Severity::Error, span, message.into(), hint.into());
    }

    /// Unless the line is marked as meant.
    pub fn warning(&self, span: &Span, message: impl Into<String>, hint: impl Into<String>) {
        if self.problems.borrow().len() < MAX_PROBLEMS && !span.is_meant() {
            self.note(Severity::Warning, span, message.into(), hint.into());
        }
    }

    fn note(&self, severity: Severity, span: &Span, message: String, hint: String) {
        let is_first_error = severity == Severity::Error && !self.has_errors();
        if is_first_error || (!self.is_full() && self.problems.borrow().len() < MAX_PROBLEMS) {
            self.add(Problem::at(severity, span, message, hint));
        } else if severity == Severity::Error {
            self.errors.set(self.errors.get() + 1);
        }
    }

    pub fn add(&self, problem: Problem) {
        self.errors.set(self.errors.get() + usize::from(problem.severity == Severity::Error));
        let mut problems = self.problems.borrow_mut();
        if !problems.contains(&problem) {
            problems.push(problem);
        }
    }

    /// Whether further problems are only counted, so that there is no point in wording them.
    pub fn is_full(&self) -> bool {
        // One mistake may be met many times, as in a function, and is listed once.
        self.has_errors() && (self.problems.borrow().len() >= MAX_PROBLEMS || self.error_count() >= 20 * MAX_PROBLEMS)
    }

    /// [`did_you_mean`], unless the hint would not be shown.
    pub fn suggest<'a>(&self, word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
        if self.is_full() { String::new() } else { did_you_mean(word, known) }
    }

    pub fn error_count(&self) -> usize {
        self.errors.get()
    }

    pub fn has_errors(&self) -> bool {
        self.error_count() > 0
    }

    pub fn into_problems(self) -> Problems {
        self.problems.into_inner().into_iter().collect()
    }
}
