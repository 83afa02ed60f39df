//! What the targets share: the samples, and ways to run whatever has loaded. `.ci/fuzz` runs them.

pub mod packets;
pub mod playing;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;
use std::{fs, io};

use tropism::Files;

/// The sample behaviours and arenas, by their paths from the repository's root.
pub static SAMPLES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (mut texts, mut waiting) = (BTreeMap::new(), vec!["behaviours".to_owned(), "samples/arenas".to_owned()]);
    while let Some(path) = waiting.pop() {
        match fs::read_dir(root.join(&path)) {
            Ok(entries) => waiting.extend(entries.flatten().map(|it| format!("{path}/{}", it.file_name().display()))),
            Err(_) => texts.extend(fs::read_to_string(root.join(&path)).map(|text| (path, text))),
        }
    }
    texts
});

/// One text among the samples. Nothing else can be read, whatever paths the fuzzer makes up.
pub struct Among<'a> {
    pub path: &'a str,
    pub text: &'a str,
}

impl Files for Among<'_> {
    fn read(&self, path: &str) -> io::Result<String> {
        if path == self.path {
            return Ok(self.text.to_owned());
        }
        // A sample's parent lies beside it, in whichever folder that was.
        let end = format!("/{}", path.rsplit('/').next().unwrap_or(path));
        let namesake = || SAMPLES.iter().find(|(known, _)| known.ends_with(&end)).map(|(_, text)| text);
        SAMPLES.get(path).or_else(namesake).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// A refusal must say something, and echo nothing huge.
pub fn check_refusal(refusal: impl std::fmt::Display) {
    let text = refusal.to_string();
    assert!(!text.is_empty() && text.lines().all(|line| line.len() < 5000), "{text}");
}

/// What loaded, if anything did.
pub fn loaded<T>(result: Result<T, impl std::fmt::Display>) -> Option<T> {
    result.map_err(check_refusal).ok()
}
