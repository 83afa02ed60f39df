//! Opening a line of a file in a person's own text editor.

use std::path::Path;
use std::process::{Command, Stdio};

/// Some editors, each with its command.
pub(crate) const KNOWN: [(&str, &str); 4] = [
    ("VS Code", if cfg!(windows) { "code.cmd --goto {file}:{line}" } else { "code --goto {file}:{line}" }),
    ("Zed", "zed {file}:{line}"),
    ("Sublime Text", "subl {file}:{line}"),
    ("Emacs", "emacsclient --no-wait +{line} {file}"),
];

/// The command is cut at spaces outside double quotes, and no shell sees it. The error is a message for a person.
pub(crate) fn open(command: &str, file: &Path, line: u32) -> Result<(), String> {
    let mut is_quoted = false;
    let is_gap = |it: char| {
        is_quoted ^= it == '"';
        it.is_whitespace() && !is_quoted
    };
    let filled = |word: &str| {
        word.replace('"', "").replace("{line}", &line.to_string()).replace("{file}", &file.to_string_lossy())
    };
    let mut words = command.split(is_gap).filter(|word| !word.is_empty()).map(filled);
    let program =
        words.next().filter(|_| command.contains("{file}")).ok_or("the command needs a program, and `{file}`")?;
    let started = Command::new(&program).args(words).stdin(Stdio::null()).spawn();
    let mut child = started.map_err(|error| format!("cannot start {}: {error}", tropism_text::quoted(&program)))?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
