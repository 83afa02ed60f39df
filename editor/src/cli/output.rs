//! Results go to standard output and messages to standard error. Neither panics if it is closed.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use serde::Serialize;
use tropism::{Notice, Problems};
use tropism_sandbox::Arena;
use tropism_text::clipped;

/// Why a command stopped.
pub enum Failure {
    /// Mistakes in the user's files.
    Problems(Problems),
    /// The same, when they have already been printed.
    Reported,
    /// Trouble that has no place in a file.
    Message(String),
    WrongCall(String),
    Output(io::Error),
}

impl Failure {
    pub fn report(self) -> ExitCode {
        let code = if matches!(self, Self::WrongCall(_)) { 2 } else { 1 };
        match self {
            // The reader has all that it wants, as with `| head`.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Self::Output(error) => say(format_args!("error: cannot write the output: {error}")),
            Self::Problems(problems) => say(problems),
            Self::Message(message) | Self::WrongCall(message) => say(format_args!("error: {}", clipped(&message))),
            Self::Reported => {}
        }
        ExitCode::from(code)
    }
}

impl From<Problems> for Failure {
    fn from(problems: Problems) -> Self {
        Self::Problems(problems)
    }
}

pub fn cannot_write(path: &Path, cause: impl Display) -> Failure {
    Failure::Message(format!("cannot write {}: {cause}", path.display()))
}

/// A path as messages and results spell it.
pub fn text_of(path: &Path) -> String {
    tropism_text::normalise_path(&path.to_string_lossy())
}

pub fn say(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}

pub fn warn(warnings: &Problems) {
    if !warnings.is_empty() {
        say(warnings);
    }
}

pub fn print(text: impl Display) -> Result<(), Failure> {
    writeln!(io::stdout(), "{text}").map_err(Failure::Output)
}

/// On one line.
pub fn print_json(value: &impl Serialize) -> Result<(), Failure> {
    print(serde_json::to_string(value).map_err(|error| Failure::Output(error.into()))?)
}

/// "1 file", "2 files".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Warns of each thing that goes wrong in steps, the first time only.
#[derive(Default)]
pub struct Notices(BTreeSet<(tropism::NoticeKind, std::sync::Arc<str>)>);

impl Notices {
    pub fn warn_of(&mut self, notices: &[Notice], when: impl Display) {
        for notice in notices {
            if self.0.insert((notice.kind, notice.subject.clone())) {
                say(format_args!("warning: {when}: {notice}"));
            }
        }
    }
}

/// A kind's own `params` come before any that are set for its behaviour.
pub fn warn_of_overrides<'a>(arena: &Arena, set: impl IntoIterator<Item = &'a String>) {
    for name in set {
        let is_meant = |behaviour: &str, param: &str| name == param || *name == format!("{behaviour}.{param}");
        for (kind, _, param, value) in arena.overrides().filter(|(_, it, param, _)| is_meant(it.name(), param)) {
            say(format_args!(
                "warning: the kind `{kind}` keeps its own `{param}` of {value}, which the arena gives it under `params`"
            ));
        }
    }
}

/// A path, as part of a command that a person may paste into a shell.
pub fn argument(path: impl AsRef<std::path::Path>) -> String {
    shell_escape::escape(path.as_ref().to_string_lossy()).into_owned()
}
