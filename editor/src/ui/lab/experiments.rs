//! What the four kinds of experiment have in common: the match that they play.

use egui::Ui;

use super::{ask, compare, form, sweep, tournament, tune};
use crate::documents::{FileKind, file_stem};
use crate::lab::{Experiment, LabCommand, MAX_SECONDS, MAX_SEEDS, Recipe, Trial, is_made_up};
use crate::ui::{Desk, widgets};
use crate::workbench::Workbench;

const TABS: [(&str, &str); 4] = [
    ("Sweep", "Plot an outcome against one or two params"),
    ("Compare", "Tell whether two behaviours differ by more than noise"),
    ("Tournament", "Find out who beats whom"),
    ("Tune", "Search params until a statistic meets a target"),
];

pub struct Form {
    tab: usize,
    recipe: Recipe,
    measures: String,
    seeds: u64,
    /// The arena that was open when the form last followed it.
    followed: String,
    tables_seen: u64,
    /// The match, loaded for its lists of params and statistics, with what it was loaded from.
    loaded: Option<((Recipe, u64), Result<Trial, String>)>,
    sweep: sweep::Form,
    compare: compare::Form,
    tournament: tournament::Form,
    tune: tune::Form,
}

impl Default for Form {
    fn default() -> Self {
        Self {
            tab: 0,
            recipe: Recipe { seconds: 60.0, ..Recipe::default() },
            measures: String::new(),
            seeds: 20,
            followed: String::new(),
            tables_seen: 0,
            loaded: None,
            sweep: sweep::Form::default(),
            compare: compare::Form::default(),
            tournament: tournament::Form::default(),
            tune: tune::Form::default(),
        }
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk<'_>) {
    let mut own = std::mem::take(desk.kept.get::<Form>());
    form::page(ui, "experiments", |ui| own.show(ui, desk));
    *desk.kept.get::<Form>() = own;
}

impl Form {
    fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        ui.horizontal(|ui| {
            for (index, (title, tip)) in TABS.into_iter().enumerate() {
                if widgets::toggle(ui, self.tab == index, title, tip) {
                    self.tab = index;
                }
            }
            form::quiet(ui, TABS[self.tab].1);
        });
        self.follow_opened_sweep(desk.bench);
        self.choose_match(ui, desk);
        let key = (Recipe { seconds: 1.0, ..self.recipe.clone() }, desk.bench.session.log.reloads());
        if self
            .loaded
            .as_ref()
            .is_none_or(|(loaded, trial)| *loaded != key || trial.is_err() && ui.input(|it| it.pointer.any_click()))
        {
            self.loaded =
                Some((key.clone(), Trial::load(desk.bench.documents.project(), &key.0).map_err(String::from)));
        }
        let trial = match self.loaded.as_ref().map(|(_, trial)| trial) {
            Some(Ok(trial)) => Some(trial),
            Some(Err(reason)) if !self.recipe.arena.is_empty() => {
                form::complain(ui, reason);
                None
            }
            _ => None,
        };
        let experiment: Option<Experiment> = match (self.tab, trial) {
            (0, _) => self.sweep.show(ui, desk, trial, self.seeds),
            (1, Some(trial)) => self.compare.show(ui, desk, trial, self.seeds),
            (2, Some(trial)) => self.tournament.show(ui, desk, trial, self.seeds),
            (_, Some(trial)) => self.tune.show(ui, desk, trial, self.seeds),
            _ => None,
        };
        if let Some(experiment) = experiment {
            ask(desk, LabCommand::Start(self.recipe.clone(), self.seeds, experiment));
        }
    }

    /// Fills the form in, so that it says what the plot is of and can run the rows that are missing.
    fn follow_opened_sweep(&mut self, bench: &Workbench) {
        let is_new = std::mem::replace(&mut self.tables_seen, bench.lab.tables_opened) != self.tables_seen;
        let Some(table) = bench.lab.table.as_ref().filter(|_| is_new) else { return };
        let Ok(recipe) = crate::lab::local_recipe(&bench.documents, &table.recipe) else { return };
        let (axes, seeds) = table.design();
        self.sweep.vary(axes);
        (self.tab, self.seeds, self.measures, self.recipe) = (0, seeds, recipe.measures.join(" | "), recipe);
        self.followed = bench.documents.arena_path().unwrap_or_default().to_owned();
    }

    fn choose_match(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let (bench, before) = (desk.bench, self.recipe.arena.clone());
        if let Some(open) = bench.documents.arena_path().filter(|&open| open != self.followed && !is_made_up(open)) {
            (self.followed, self.recipe.arena) = (open.to_owned(), open.to_owned());
        }
        ui.horizontal(|ui| {
            form::lead(ui, "Play");
            let arenas = bench.documents.library().files(FileKind::Arena).filter(|(path, _)| !is_made_up(path));
            let arenas: Vec<_> = arenas.map(|(path, _)| (path.to_owned(), file_stem(path).to_owned())).collect();
            form::choose(ui, "Arena to play", &mut self.recipe.arena, &arenas);
            form::quiet(ui, "for");
            form::number(ui, "Seconds", &mut self.recipe.seconds, [1.0, MAX_SECONDS]);
            form::quiet(ui, "seconds, on");
            form::number(ui, "Seeds", &mut self.seeds, [2.0, MAX_SEEDS as f64]);
            form::quiet(ui, "seeds");
            let presets =
                bench.documents.library().arena(&self.recipe.arena).map(|arena| arena.presets()).unwrap_or_default();
            widgets::choose_preset(ui, "Preset to play", &mut self.recipe.preset, &presets);
            self.choose_cast(ui, desk);
            if !self.recipe.settings.is_empty() {
                let set: Vec<_> = self.recipe.settings.iter().map(|(name, value)| format!("{name}={value}")).collect();
                if ui.button(set.join(", ")).on_hover_text("Click to use the files' own values").clicked() {
                    self.recipe.settings.clear();
                }
            }
        });
        if self.recipe.arena != before {
            let recipe = Recipe { arena: self.recipe.arena.clone(), seconds: self.recipe.seconds, ..Recipe::default() };
            *self = Self {
                tab: self.tab,
                seeds: self.seeds,
                followed: self.followed.clone(),
                tables_seen: self.tables_seen,
                recipe,
                ..Self::default()
            };
        }
        ui.horizontal(|ui| {
            form::lead(ui, "Measure");
            form::text(ui, "Measure to gather", &mut self.measures, form::MEASURE_EXAMPLE, 380.0);
            if !ui.ctx().egui_wants_keyboard_input() {
                self.recipe.measures = form::measures(&self.measures);
            }
        });
    }

    fn choose_cast(&mut self, ui: &mut Ui, desk: &Desk<'_>) {
        let Some((_, Ok(trial))) = &self.loaded else {
            if !self.recipe.cast.is_empty() && ui.button("Use the arena's own behaviours").clicked() {
                self.recipe.cast.clear();
            }
            return;
        };
        let cast = &mut self.recipe.cast;
        let parts: Vec<_> = cast.iter().map(|(kind, path)| format!("{} as {kind}", file_stem(path))).collect();
        let title =
            if parts.is_empty() { "Swap a behaviour…".to_owned() } else { format!("with {}", parts.join(", ")) };
        ui.menu_button(title, |ui| {
            for kind in trial.arena.bot_kinds() {
                ui.menu_button(format!("{} runs {}", kind.name, kind.behaviour.name()), |ui| {
                    egui::ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                        for (path, label) in form::behaviours(desk.bench, &trial.arena) {
                            if ui.button(label).clicked() {
                                cast.retain(|(other, _)| other != kind.name);
                                cast.push((kind.name.to_owned(), path));
                            }
                        }
                    });
                });
            }
            if !cast.is_empty() && ui.button("Use the arena's own").clicked() {
                cast.clear();
            }
        });
    }
}
