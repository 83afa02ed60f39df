//! `tropism set`

use std::path::PathBuf;

use tropism::{Behaviour, Disk, Files, Param};
use tropism_sandbox::Arena;
use tropism_text::{did_you_mean, quoted};

use super::output::{self, Failure};
use super::run::parse_setting;
use crate::documents::syntax::number_text;
use crate::documents::{Edit, FileKind, Rewrite};
use crate::lab::{full_name, params_of};
use crate::platform::saving;

#[derive(clap::Args)]
pub struct Set {
    /// A behaviour, or an arena to reach its own params and the behaviours that it uses
    file: PathBuf,
    /// A param and its new value, as in `speed=120` or `grazer.threat_weight=4`
    #[arg(value_name = "NAME=VALUE", required = true, value_parser = parse_setting)]
    settings: Vec<(String, f32)>,
    /// Change an inherited param in the parent that sets it, instead of writing an override
    #[arg(long)]
    in_parent: bool,
}

impl Set {
    pub fn execute(self) -> Result<(), Failure> {
        let _turn = saving::wait_for_turn();
        let params = self.params()?;
        let (mut rewrite, mut lines) = (Rewrite::new(&Disk, &[]), Vec::new());
        for &(ref name, value) in &self.settings {
            let is_meant = |(owner, param): &&(String, Param)| param.name == *name || full_name(owner, param) == *name;
            let meant: Vec<_> = params.iter().filter(is_meant).collect();
            if meant.is_empty() {
                let spell = |(owner, param): &(String, Param)| {
                    if name.contains('.') { full_name(owner, param) } else { param.name.clone() }
                };
                let hint = did_you_mean(name, Vec::from_iter(params.iter().map(spell)).iter().map(String::as_str));
                let file = self.file.display();
                return Err(Failure::WrongCall(format!("{file} has no param called {}; {hint}", quoted(name))));
            }
            for (owner, param) in meant {
                let file = if self.in_parent && !param.name.contains('.') { &param.place.file } else { owner };
                let edit = Edit::SetParam { file: file.to_owned(), name: param.name.clone(), value };
                rewrite.apply(&edit).map_err(Failure::WrongCall)?;
                let [old, new] = [param.value, value]
                    .map(|it| if param.is_switch { (it != 0.0).to_string() } else { number_text(it) });
                let line = format!("{file}: {} {old} -> {new}", param.name);
                lines.extend((!lines.contains(&line)).then_some(line));
            }
        }
        saving::save_all(&rewrite.texts()).map_err(Failure::Message)?;
        lines.iter().try_for_each(output::print)
    }

    /// Each with the path of its behaviour or arena.
    fn params(&self) -> Result<Vec<(String, Param)>, Failure> {
        let path = self.file.to_string_lossy();
        Ok(match Disk.read(&path).ok().and_then(|text| FileKind::declared_by(&text)) {
            Some(FileKind::Arena) => {
                let arena = Arena::load(&Disk, &path)?;
                output::warn_of_overrides(&arena, self.settings.iter().map(|(name, _)| name));
                params_of(&arena).map(|(owner, param)| (owner.to_owned(), param.clone())).collect()
            }
            _ => {
                let behaviour = Behaviour::load(&self.file)?;
                behaviour.params().iter().map(|param| (behaviour.path().to_owned(), param.clone())).collect()
            }
        })
    }
}
