//! Passes the selected bot's live values from the editor to language servers.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use web_time::Instant;

use super::live_values;
use crate::documents::{Documents, syntax};
use crate::platform::noticeboard::{self, Presence};
use crate::platform::{JsonFormat, stable_hash};
use crate::session::Session;

const FOLDER: &str = "live";
const WRITER: &str = "editor";
const READER: &str = "server";
const INTERVAL: Duration = Duration::from_millis(150);

#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Notice {
    format: JsonFormat,
    /// Who it is, and when.
    bot: String,
    /// By each file's real path: the hash of the text that is running, and the value of each line.
    files: BTreeMap<PathBuf, (u64, BTreeMap<u32, String>)>,
}

/// Text editors change line ends and the last of them as they see fit, and that moves no line.
fn hash_of(text: &str) -> u64 {
    stable_hash(syntax::for_typing(text).trim_start_matches('\u{FEFF}').trim_end())
}

pub struct LiveWriter {
    folder: PathBuf,
    presence: Option<Presence>,
    posted: Notice,
    next: Instant,
}

impl LiveWriter {
    pub fn new(home: &Path) -> Self {
        Self { folder: home.join(FOLDER), presence: None, posted: Notice::default(), next: Instant::now() }
    }

    /// For each frame. It may say how soon it needs another.
    pub fn follow(&mut self, session: &Session, documents: &Documents) -> Option<Duration> {
        let now = Instant::now();
        if now < self.next {
            return Some(self.next - now);
        }
        self.next = now + INTERVAL;
        // A paused window draws no frames, so it leaves its values for a server that may start later.
        let is_wanted = session.transport.is_paused() || !noticeboard::present(&self.folder, READER).is_empty();
        let notice = is_wanted.then(|| notice_of(session, documents)).flatten().unwrap_or_default();
        if notice != self.posted {
            self.presence = self.presence.take().or_else(|| Presence::new(&self.folder, WRITER).ok());
            self.presence.as_ref()?.post(&serde_json::to_vec(&notice).ok()?).ok()?;
            self.posted = notice;
        }
        None
    }
}

fn notice_of(session: &Session, documents: &Documents) -> Option<Notice> {
    let (name, tick) = (session.focus.name()?, session.scene()?.tick());
    let file = |(path, text): (&str, &str)| {
        let values = Some(live_values(session, documents, path)).filter(|values| !values.is_empty())?;
        Some((documents.project().locate(path)?.canonicalize().ok()?, (hash_of(text), values)))
    };
    let files = session.behaviour()?.sources().filter_map(file).collect();
    Some(Notice { format: JsonFormat::default(), bot: format!("{name} at tick {tick}"), files })
}

pub struct LiveReader {
    folder: PathBuf,
    _presence: Option<Presence>,
    notices: Vec<Notice>,
}

impl LiveReader {
    pub fn new(home: &Path) -> Self {
        let folder = home.join(FOLDER);
        Self { _presence: Presence::new(&folder, READER).ok(), folder, notices: Vec::new() }
    }

    /// Returns whether anything has changed.
    pub fn poll(&mut self) -> bool {
        let read = |bytes: Vec<u8>| serde_json::from_slice(&bytes).ok();
        let notices = noticeboard::notices(&self.folder, WRITER).into_iter().filter_map(read).collect();
        std::mem::replace(&mut self.notices, notices) != self.notices
    }

    /// Whose they are, and each line's. `None` unless that bot runs this very text.
    pub fn values(&self, file: &Path, text: &str) -> Option<(&str, &BTreeMap<u32, String>)> {
        let (file, hash) = (file.canonicalize().ok()?, hash_of(text));
        self.notices
            .iter()
            .find_map(|notice| Some((notice.bot.as_str(), &notice.files.get(&file).filter(|it| it.0 == hash)?.1)))
    }
}
