//! Messages for Godot's output. They point at the designer's file or script, and never at this library's source.

use std::fmt::Display;

use godot::global::{PrintLevel, PrintRecord, PrintSource, print_custom, push_error, push_warning};
use godot::prelude::ToGodot;
use tropism::{Problem, Severity};

pub fn error(message: impl Display) {
    push_error(&[format!("Tropism: {message}").to_variant()]);
}

pub fn warning(message: impl Display) {
    push_warning(&[format!("Tropism: {message}").to_variant()]);
}

/// Reports a refused call.
pub fn checked<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(error).ok()
}

fn cause(problem: &Problem) -> String {
    format!("{}{}", problem.message, problem.hint.as_ref().map(|hint| format!("; {hint}")).unwrap_or_default())
}

pub fn sentence(problem: &Problem) -> String {
    format!("{}: {}", problem.place, cause(problem))
}

pub fn problem(problem: &Problem) {
    let level = if problem.severity == Severity::Error { PrintLevel::Error } else { PrintLevel::Warn };
    let source = Some(PrintSource { function: "Tropism", file: &problem.place.file, line: problem.place.line });
    print_custom(PrintRecord { level, message: &cause(problem), rationale: None, source, editor_notify: false });
}
