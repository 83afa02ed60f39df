//! `tropism new`

use std::path::PathBuf;

use super::output::{self, Failure};
use crate::documents::{write_for_map, write_samples, write_starter};

#[derive(clap::Args)]
pub struct New {
    /// The project's folder, which is made if need be. Nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write every sample behaviour, arena and check, in place of the small project
    #[arg(long)]
    samples: bool,
    /// Write a project in which bots walk this Tiled, LDtk or Moving AI map. The map stays where it is
    #[arg(long, value_name = "FILE", conflicts_with = "samples")]
    level: Option<PathBuf>,
    /// A layer of the map that is solid, if the map does not make that plain. It may be given more than once,
    /// and "" means that none is
    #[arg(long, value_name = "LAYER", requires = "level")]
    solid: Vec<String>,
}

impl New {
    pub fn execute(self) -> Result<(), Failure> {
        let written = match &self.level {
            Some(map) => write_for_map(&self.folder, map, &self.solid, true),
            None if self.samples => write_samples(&self.folder),
            None => write_starter(&self.folder),
        };
        let written = written.map_err(Failure::Message)?;
        written.iter().try_for_each(|path| output::print(self.folder.join(path).display()))?;
        output::say(format_args!("Open it with `tropism {}`.", output::argument(&self.folder)));
        Ok(())
    }
}
