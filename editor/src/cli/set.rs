//! `tropism set`

use std::path::PathBuf;

use tropism::{Behaviour, Disk, Files};
use tropism_sandbox::Arena;
use tropism_text::{did_you_mean, quoted};

use super::output::{self, Failure};
use super::run::parse_setting;
use crate::documents::syntax::number_text;
use crate::documents::{Edit, FileKind, Rewrite};
use crate::platform::saving;

#[derive(clap::Args)]
pub struct Set {
    /// A behaviour, or an arena to reach the behaviours that it uses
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
        let behaviours = self.behaviours()?;
        let (mut rewrite, mut lines) = (Rewrite::new(&Disk, &[]), Vec::new());
        for &(ref name, value) in &self.settings {
            let params = behaviours.iter().flat_map(|it| it.params().iter().map(move |param| (it, param)));
            let spelled = params.map(|(it, param)| match name.contains('.') {
                true => (format!("{}.{}", it.name(), param.name), it, param),
                false => (param.name.clone(), it, param),
            });
            let (meant, others): (Vec<_>, Vec<_>) = spelled.partition(|(spelling, ..)| spelling == name);
            if meant.is_empty() {
                let hint = did_you_mean(name, others.iter().map(|(spelling, ..)| spelling.as_str()));
                let file = self.file.display();
                return Err(Failure::WrongCall(format!("{file} has no param called {}; {hint}", quoted(name))));
            }
            for (_, behaviour, param) in meant {
                let file = if self.in_parent { &param.place.file } else { behaviour.path() };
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

    fn behaviours(&self) -> Result<Vec<Behaviour>, Failure> {
        let path = self.file.to_string_lossy();
        Ok(match Disk.read(&path).ok().and_then(|text| FileKind::declared_by(&text)) {
            Some(FileKind::Arena) => {
                let arena = Arena::load(&Disk, &path)?;
                output::warn_of_overrides(&arena, self.settings.iter().map(|(name, _)| name));
                arena.behaviours().to_vec()
            }
            _ => vec![Behaviour::load(&self.file)?],
        })
    }
}
