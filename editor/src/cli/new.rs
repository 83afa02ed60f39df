//! `tropism new`

use std::path::PathBuf;

use super::output::{self, Failure};
use crate::workbench::{write_samples, write_starter};

#[derive(clap::Args)]
pub struct New {
    /// The project's folder, which is made if need be. Nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Write every sample behaviour, arena and check, in place of the small project
    #[arg(long)]
    samples: bool,
}

impl New {
    pub fn execute(self) -> Result<(), Failure> {
        let write = if self.samples { write_samples } else { write_starter };
        let written = write(&self.folder).map_err(Failure::Message)?;
        written.iter().try_for_each(|path| output::print(self.folder.join(path).display()))?;
        output::say(format_args!("Open it with `tropism {}`.", self.folder.display()));
        Ok(())
    }
}
