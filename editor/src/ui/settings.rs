//! A person's own choices. They are kept outside every project.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::platform::{JsonFormat, disk, saving};

const FILE: &str = "settings.json";
const MAX_RECENT: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: JsonFormat,
    pub is_light: bool,
    pub zoom: Option<f32>,
    /// Project folders, the latest first.
    pub recent: Vec<PathBuf>,
    pub layout: Option<Layout>,
    /// By project folder.
    pub exports: BTreeMap<String, Choices>,
    /// The command that opens a line in their own. Empty until they have chosen.
    pub text_editor: String,
}

/// What a project was last exported as.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub path: String,
    /// The endings of the files that go beside the bundle.
    pub extras: BTreeSet<String>,
}

/// An arrangement of panels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    Panel {
        title: String,
        is_open: bool,
    },
    Tabs {
        tabs: Vec<Layout>,
        front: usize,
    },
    /// Each part with its share of the room.
    Split {
        is_column: bool,
        parts: Vec<(f32, Layout)>,
    },
}

/// The folder for settings, and for copies of unsaved text.
pub fn home() -> Option<PathBuf> {
    let chosen = std::env::var_os("TROPISM_HOME").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::config_dir()?.join("tropism")))
}

impl Settings {
    /// The defaults, if they are missing or damaged. It is an error if they are a newer release's.
    pub fn load(home: &Path) -> Result<Self, String> {
        let bytes = disk::read(home.join(FILE)).unwrap_or_default();
        match JsonFormat::newer(&bytes) {
            Some(newer) => Err(format!("Settings are neither used nor saved: {FILE} {newer}")),
            None => Ok(serde_json::from_slice(&bytes).unwrap_or_default()),
        }
    }

    /// A newer release's are left alone. A failure only means that the next run starts from the defaults.
    pub fn save(&self, home: &Path) {
        let json = serde_json::to_vec(self).ok().filter(|_| Self::load(home).is_ok());
        json.and_then(|json| saving::replace(&home.join(FILE), saving::Kind::Own, &json).ok());
    }

    pub fn visit(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}
