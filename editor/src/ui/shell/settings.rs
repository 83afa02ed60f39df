//! A person's own choices. They are kept outside every project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::export::Choices;
use super::layout::Layout;
use crate::workbench::saving;

const FILE: &str = "settings.json";
const MAX_RECENT: usize = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub is_light: bool,
    pub zoom: Option<f32>,
    /// Project folders, the latest first.
    pub recent: Vec<PathBuf>,
    pub layout: Option<Layout>,
    /// By project folder.
    pub exports: BTreeMap<String, Choices>,
}

/// The folder for settings, and for copies of unsaved text.
pub fn home() -> Option<PathBuf> {
    let chosen = std::env::var_os("TROPISM_HOME").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(dirs::config_dir()?.join("tropism")))
}

impl Settings {
    /// The defaults, if they are missing or damaged.
    pub fn load(home: &Path) -> Self {
        let bytes = std::fs::read(home.join(FILE)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    /// A failure only means that the next run starts from the defaults.
    pub fn save(&self, home: &Path) {
        serde_json::to_vec(self).ok().and_then(|json| saving::replace(&home.join(FILE), &json).ok());
    }

    pub fn visit(&mut self, project: &Path) {
        self.recent.retain(|other| other != project);
        self.recent.insert(0, project.to_owned());
        self.recent.truncate(MAX_RECENT);
    }
}
