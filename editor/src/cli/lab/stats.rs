//! `tropism stats`

use std::io::Cursor;
use std::path::PathBuf;

use glam::Vec2;
use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;
use tropism_text::{did_you_mean, quoted};

use super::{Match, cannot_write, check_output, columns, write};
use crate::cli::output::{self, Failure};
use crate::lab::{Survey, rounded};
use crate::platform::saving::Kind;
use crate::session::is_recording;

const PIXELS_PER_CELL: usize = 12;
const WALL: Rgb<u8> = Rgb([170, 176, 190]);
const DEATH: Rgb<u8> = Rgb([255, 255, 255]);

#[derive(clap::Args)]
pub struct Stats {
    /// An arena to run, or a recording
    file: PathBuf,
    /// The seed of all randomness [default: the arena's]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    #[command(flatten)]
    each: Match,
    /// Draw where bots spent their time, with a cross for each death
    #[arg(long, value_name = "OUT.png")]
    map: Option<PathBuf>,
    /// Map only this behaviour
    #[arg(long, value_name = "BEHAVIOUR", requires = "map")]
    of: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Stats {
    pub fn execute(self) -> Result<(), Failure> {
        self.map.as_deref().map_or(Ok(()), |path| check_output(path, Kind::Png))?;
        let survey = if is_recording(&self.file) {
            let Match { cast, settings, ticks, measures, .. } = &self.each;
            if self.seed.or(*ticks).is_some() || !cast.is_empty() || !settings.is_empty() {
                return Err(Failure::WrongCall(
                    "a recording takes no `--seed`, `--ticks`, `--use` or `--set`".to_owned(),
                ));
            }
            let (survey, warning) = Survey::of_recording(&self.file, measures).map_err(Failure::Message)?;
            warning.into_iter().for_each(|warning| output::say(format_args!("warning: {warning}")));
            survey
        } else {
            let trial = self.each.trial(&self.file)?;
            Survey::of_trial(&trial, self.seed.unwrap_or(trial.arena.seed())).map_err(Failure::Message)?
        };
        if let Some(name) = self.of.as_ref().filter(|&name| !survey.footprints.contains_key(name)) {
            let hint = did_you_mean(name, survey.footprints.keys().map(String::as_str));
            return Err(Failure::WrongCall(format!("no bot ran a behaviour called {}; {hint}", quoted(name))));
        }
        if let Some(path) = &self.map {
            let mut png = Cursor::new(Vec::new());
            draw(&survey, self.of.as_deref())
                .write_to(&mut png, ImageFormat::Png)
                .map_err(|error| cannot_write(path, error))?;
            write(path, Kind::Png, png.get_ref())?;
        }
        let statistics = survey.statistics().into_iter();
        if self.json {
            let statistics: serde_json::Map<_, _> = statistics.map(|(name, value)| (name, json!(value))).collect();
            return output::print_json(&json!({ "seconds": survey.stats.seconds, "statistics": statistics }));
        }
        output::print(columns(
            &statistics.map(|(name, value)| vec![name, value.map_or("-".to_owned(), rounded)]).collect::<Vec<_>>(),
        ))
    }
}

fn draw(survey: &Survey, behaviour: Option<&str>) -> RgbImage {
    let (map, grid) = (survey.map(behaviour), survey.grid);
    let (shades, [width, height]) = (map.shades(), grid.size.map(|cells| (cells * PIXELS_PER_CELL) as u32));
    let pixel = grid.cell / PIXELS_PER_CELL as f32;
    let mut image = RgbImage::from_fn(width, height, |x, y| {
        let shade = shades[y as usize / PIXELS_PER_CELL * grid.size[0] + x as usize / PIXELS_PER_CELL];
        Rgb(colorous::VIRIDIS.eval_continuous(shade.into()).as_array())
    });
    for wall in &survey.walls {
        let ([from, to], radius) =
            ([wall.from, wall.to].map(|end| (Vec2::from(end) - grid.corner) / pixel), (wall.radius / pixel).max(1.0));
        let (low, high, along) = (from.min(to) - radius, from.max(to) + radius + 1.0, to - from);
        for (x, y) in (low.x as u32..width.min(high.x as u32))
            .flat_map(|x| (low.y as u32..height.min(high.y as u32)).map(move |y| (x, y)))
        {
            let point = Vec2::new(x as f32, y as f32);
            let share = ((point - from).dot(along) / along.length_squared().max(f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            if point.distance(from + along * share) <= radius {
                image.put_pixel(x, y, WALL);
            }
        }
    }
    for death in map.deaths {
        let centre = (Vec2::from(death) - grid.corner) / pixel;
        let strokes = (-4..=4).flat_map(|step| [Vec2::ONE, Vec2::new(1.0, -1.0)].map(|way| centre + way * step as f32));
        for point in strokes.filter(|point| point.min_element() >= 0.0) {
            image.get_pixel_mut_checked(point.x as u32, point.y as u32).into_iter().for_each(|pixel| *pixel = DEATH);
        }
    }
    image
}
