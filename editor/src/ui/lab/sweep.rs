//! Setting up a sweep, and opening and saving its rows.

use egui::Ui;

use super::form::choose_param;
use super::{ask, form, plot};
use crate::lab::{Axis, Cell, Experiment, LabCommand, Table, Trial};
use crate::platform::{IS_WEB, disk, pickers};
use crate::ui::dialogs::typed_path;
use crate::ui::tabs::ARENA;
use crate::ui::view::PageErrand;
use crate::ui::{Desk, theme};

pub struct Form {
    axes: [Axis; 2],
    /// Empty until a person picks one.
    statistic: String,
    path: String,
    /// With the table's revision and the statistic that they are of.
    cells: Option<((u64, usize), Vec<Cell>)>,
    /// What follows from the table at this revision: the statistic to show unasked, and the rows that it lacks.
    outline: Option<(u64, usize, usize)>,
    /// Whether it was stopped since it was last started.
    is_unfinished: bool,
}

impl Default for Form {
    fn default() -> Self {
        let axes = [(); 2].map(|()| Axis { name: String::new(), range: [0.0, 1.0], steps: 5 });
        Self { axes, statistic: String::new(), path: String::new(), cells: None, outline: None, is_unfinished: false }
    }
}

impl Form {
    pub fn vary(&mut self, axes: Vec<Axis>) {
        self.axes = Self::default().axes;
        self.axes.iter_mut().zip(axes).for_each(|(own, axis)| *own = axis);
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, trial: Option<&Trial>, seeds: u64) -> Option<Experiment> {
        let lab = &desk.bench.lab;
        for ((axis, (word, label)), trial) in self
            .axes
            .iter_mut()
            .zip([("Vary", "Param to vary"), ("and", "Second param")])
            .zip([trial; 2].into_iter().flatten())
        {
            ui.horizontal(|ui| {
                form::lead(ui, word);
                choose_param(ui, label, trial, &mut axis.name, &mut axis.range, true);
                if !axis.name.is_empty() {
                    form::quiet(ui, "in");
                    form::number(ui, &format!("{label} steps"), &mut axis.steps, [2.0, 100.0]);
                    form::quiet(ui, "steps");
                }
            });
        }
        let axes: Vec<Axis> =
            self.axes.iter().filter(|axis| !axis.name.is_empty() && trial.is_some()).cloned().collect();
        let runs = axes.iter().map(|axis| axis.steps as u64).reduce(|a, b| a * b).map(|settings| settings * seeds);
        self.is_unfinished &= lab.sweep.result.is_none();
        let is_started =
            form::start(ui, desk, &lab.sweep, if self.is_unfinished { "Resume" } else { "Run the sweep" }, runs);
        self.is_unfinished |= lab.sweep.crew().is_some();
        ui.horizontal(|ui| self.files(ui, desk));
        match &lab.table {
            Some(table) => self.results(ui, desk, table),
            None => form::quiet(ui, "Run a sweep, or open the CSV of one. A folder opens all its shards together."),
        }
        is_started.then_some(Experiment::Sweep(axes))
    }

    fn files(&mut self, ui: &mut Ui, desk: &mut Desk<'_>) {
        form::lead(ui, "CSV");
        let is_entered = form::text(ui, "CSV path", &mut self.path, "a file, or a folder of shards", 260.0);
        let root = &disk::folder_for_output(desk.bench.documents.project().root());
        let typed = Some(root.join(typed_path(&self.path))).filter(|_| !self.path.trim().is_empty());
        if ui.button("Open").on_hover_text("With no path, it asks for files").clicked() || is_entered {
            desk.view.page_errand = IS_WEB.then_some(PageErrand::Open);
            let paths =
                typed.clone().filter(|_| !IS_WEB).map(|path| vec![path]).or_else(|| pickers::sweeps_to_open(root));
            paths.into_iter().for_each(|paths| ask(desk, LabCommand::OpenSweep(paths)));
        }
        if ui.add_enabled(desk.bench.lab.table.is_some(), egui::Button::new("Save")).clicked() {
            let path = typed.or_else(|| pickers::sweep_to_save(root));
            path.into_iter().for_each(|path| ask(desk, LabCommand::SaveSweep(path)));
        }
    }

    fn results(&mut self, ui: &mut Ui, desk: &mut Desk<'_>, table: &Table) {
        let (lab, revision) = (&desk.bench.lab, desk.bench.lab.table_revision);
        self.outline.take_if(|(made_at, ..)| *made_at != revision);
        let (_, headline, missing) =
            *self.outline.get_or_insert_with(|| (revision, table.headline(), table.missing_rows()));
        let statistic = table.statistics.iter().position(|name| *name == self.statistic).unwrap_or(headline);
        let mut name = table.statistics[statistic].clone();
        ui.horizontal(|ui| {
            form::lead(ui, "Plot");
            if form::choose(
                ui,
                "Statistic to plot",
                &mut name,
                &form::plainly(table.statistics.iter().map(String::as_str)),
            ) {
                self.statistic = name.clone();
            }
            let what = if table.params.len() == 1 { "Means with 95% intervals" } else { "Means" };
            form::quiet(ui, format!("{what}, from {} runs. Click to open one.", table.rows.len()));
            if missing > 0 && lab.sweep.crew().is_none() {
                ui.colored_label(theme::warning(), format!("At least {missing} are missing."));
            }
        });
        self.cells.take_if(|(made_for, _)| *made_for != (revision, statistic));
        let (_, cells) = self.cells.get_or_insert_with(|| ((revision, statistic), table.cells(statistic)));
        let draw = if table.params.len() == 1 { plot::curve } else { plot::heatmap };
        if let Some((settings, seed)) = draw(ui, cells, &table.params, &table.statistics[statistic]) {
            ask(desk, LabCommand::OpenRun { settings, seed });
            desk.view.open_panel(ARENA);
        }
    }
}
