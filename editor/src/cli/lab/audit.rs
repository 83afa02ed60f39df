//! `tropism audit`

use std::path::PathBuf;

use serde_json::json;
use tropism::{Disk, Wall};

use super::picture::Picture;
use super::{arena_path, check_output, text_of, with_progress, write};
use crate::cli::output::{self, Failure};
use crate::documents::file_stem;
use crate::lab::{self, MapGrid, Mark, Trouble, USUAL_PLACES, walls_of};
use crate::platform::Crew;
use crate::platform::saving::Kind;
use crate::session::RECORDING_EXTENSION;

/// Each takes a trip to make, and the first are the worst.
const MOST_RECORDINGS: usize = 50;

#[derive(clap::Args)]
pub struct Audit {
    /// The arena file
    arena: PathBuf,
    /// The kind of bot to send [default: the one that the arena watches, or its first]
    #[arg(long, value_name = "KIND")]
    kind: Option<String>,
    /// About how many places to send it between
    #[arg(long, value_name = "N", default_value_t = USUAL_PLACES, value_parser = clap::value_parser!(u16).range(4..=20_000))]
    places: u16,
    /// Also draw the marks on a map
    #[arg(long, value_name = "OUT.png")]
    map: Option<PathBuf>,
    /// Where to leave a recording of each mark
    #[arg(long, value_name = "DIR", default_value = "failed-checks")]
    recordings: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Audit {
    pub fn execute(self, crew: &Crew) -> Result<(), Failure> {
        self.map.as_deref().map_or(Ok(()), |path| check_output(path, Kind::Png))?;
        let arena = arena_path(&self.arena)?;
        let audit =
            with_progress(crew, |crew| Ok(lab::Audit::run(&Disk, &arena, self.kind.as_deref(), self.places, crew)))??;
        self.map.as_deref().map_or(Ok(()), |path| draw(&audit).save(path))?;
        let (mut lines, mut marks) = (vec![audit.summary()], Vec::new());
        for (number, mark) in (1..).zip(&audit.marks) {
            let path = self.recordings.join(format!("{}-audit-{number}.{RECORDING_EXTENSION}", file_stem(&arena)));
            let path = (number <= MOST_RECORDINGS).then_some(path);
            path.as_deref().map_or(Ok(()), |path| write(path, Kind::Recording, &audit.recording(mark)))?;
            let (Mark { trouble, at: [x, y], detail, count, .. }, recording) = (mark, path.as_deref().map(text_of));
            lines.push(format!("  {:12}  ({x:.1}, {y:.1}): {detail} ({})", trouble.name(), mark.counted()));
            lines.extend(
                recording
                    .iter()
                    .map(|recording| format!("                see it with: tropism {}", output::argument(recording))),
            );
            marks.push(
                json!({ "trouble": trouble, "at": mark.at, "detail": detail, "count": count, "recording": recording }),
            );
        }
        let (ok, [trips, crowds]) = (marks.is_empty(), audit.trips);
        lines.extend(ok.then(|| "It never sticks or jams.".to_owned()));
        let printed = match self.json {
            true => output::print_json(&json!({
                "ok": ok, "kind": audit.kind(), "reached": audit.reached, "unreached": audit.unreached,
                "trips": trips, "crowds": crowds, "marks": marks,
            })),
            false => output::print(lines.join("\n")),
        };
        if ok { printed } else { Err(Failure::Reported) }
    }
}

fn draw(audit: &lab::Audit) -> Picture {
    let mut picture = Picture::new(MapGrid::over(audit.scene().full_bounds()), |_| [20, 24, 31]);
    for &place in &audit.unreached {
        picture.capsule(Wall { from: place, to: place, radius: audit.spacing / 3.0 }, [90, 40, 44]);
    }
    picture.walls(&walls_of(audit.scene()));
    for mark in &audit.marks {
        let colour = match mark.trouble {
            Trouble::Unreachable => [255, 123, 114],
            Trouble::Sticks => [242, 192, 92],
            Trouble::Jams => [130, 184, 255],
        };
        picture.cross(mark.at, 9, colour);
    }
    picture
}
