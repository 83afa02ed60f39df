//! `tropism completions`

use clap_complete::Shell;

use super::output::{self, Failure};

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write the script for
    shell: Shell,
}

impl Completions {
    pub fn execute(self, mut program: clap::Command) -> Result<(), Failure> {
        // Into memory first, because the generator panics if a write fails.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "tropism", &mut script);
        output::print(String::from_utf8_lossy(&script).trim())
    }
}
