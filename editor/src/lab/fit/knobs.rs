//! The numbers that a fit may change.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tropism::{Behaviour, Files, Param};
use tropism_text::{LIBRARY, Node, NodeKind, did_you_mean, quoted, with_hint};

use crate::documents::syntax::{self, Key, children, number_text, string_text};
use crate::documents::{Edit, file_stem};
use crate::lab::{Check, Pick, full_name, params_of};

/// A number with no range may grow to this many times its size.
const REACH: f32 = 10.0;

/// What may change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Freedom {
    pub all_params: bool,
    pub params: Vec<Pick>,
    /// Those that are written as plain numbers.
    pub weights: bool,
    pub curves: bool,
}

#[derive(Clone)]
pub(super) struct Knob {
    pub file: String,
    pub title: String,
    pub from: f32,
    pub range: [f32; 2],
    /// What counts as a whole change.
    pub span: f32,
    pub is_switch: bool,
    /// For a number that is written in place, the name of one that stands in for it during the search.
    param: String,
    site: Site,
}

#[derive(Clone)]
enum Site {
    Param(tropism::Place),
    Written(Vec<Key>),
}

impl Knob {
    fn of_param(file: &str, param: &Param, given: Option<[f32; 2]>) -> Self {
        let range = given.or(param.range).or(param.is_switch.then_some([0.0, 1.0]));
        let site = Site::Param(param.place.clone());
        let knob = Self::new(file, param.name.clone(), param.value, range, site);
        // Unlike a slider's, a range that is asked for is a limit.
        let range = given.map_or(knob.range, |[one, other]| [one.min(other), one.max(other)]);
        Self { is_switch: param.is_switch, range, ..knob }
    }

    fn new(file: &str, title: String, from: f32, range: Option<[f32; 2]>, site: Site) -> Self {
        let size = if from == 0.0 { 1.0 } else { from.abs() };
        let [one, other] = range.unwrap_or([0.0, REACH * if from < 0.0 { -size } else { size }]);
        let span = range.map(|_| (other - one).abs()).filter(|&span| span > 0.0).unwrap_or(size);
        let range = [one.min(other).min(from), one.max(other).max(from)];
        Self { file: file.to_owned(), param: title.clone(), title, from, range, span, is_switch: false, site }
    }

    /// How much of a change it is. A param is there to be changed, so it is the cheaper.
    pub fn cost(&self, value: f32) -> f32 {
        /// One large change is easier to take in than several small ones.
        const FOR_ANY: f32 = 0.1;
        let cost = if value == self.from { 0.0 } else { FOR_ANY + (value - self.from).abs() / self.span };
        if matches!(self.site, Site::Written(_)) { 1.5 * cost } else { cost }
    }

    /// Within its range, and to the three digits that a person would write.
    pub fn tidy(&self, value: f32) -> f32 {
        let scale = 10f64.powf(2.0 - f64::from(value.abs().max(self.span / 10.0)).log10().floor());
        // Adding 0 turns -0 into 0.
        (((f64::from(value) * scale).round() / scale) as f32).clamp(self.range[0], self.range[1]) + 0.0
    }

    /// Whether it is this behaviour's own, rather than one that it inherits from another that is in play.
    pub fn belongs_to(&self, behaviour: &Behaviour) -> bool {
        match self.site {
            Site::Param(_) => behaviour.path() == self.file,
            Site::Written(_) => behaviour.sources().any(|(path, _)| path == self.file),
        }
    }

    /// Each behaviour or arena of a check that the edit would reach, and what that calls the param.
    pub fn reaches(&self, check: &Check) -> Vec<(String, String)> {
        let is_it = |param: &&Param| {
            param.name.strip_suffix(&self.param).is_some_and(|outer| outer.is_empty() || outer.ends_with('.'))
                && !matches!(&self.site, Site::Param(place) if *place != param.place)
        };
        let readers = check.behaviours().iter().filter(|it| it.sources().any(|(path, _)| path == self.file));
        let of_bots = readers.flat_map(|it| it.params().iter().map(|param| (it.path(), param)));
        let of_arena = check.arena().into_iter().flat_map(params_of).filter(|(owner, _)| *owner == self.file);
        let reached = of_bots.chain(of_arena).filter(|(_, param)| is_it(param));
        BTreeSet::from_iter(reached.map(|(owner, param)| (owner.to_owned(), param.name.clone()))).into_iter().collect()
    }

    pub fn edit(&self, value: f32) -> Edit {
        let file = self.file.clone();
        match &self.site {
            Site::Param(_) => Edit::SetParam { file, name: self.param.clone(), value },
            Site::Written(keys) => Edit::Set { file, keys: keys.clone(), value: number_text(value) },
        }
    }
}

/// Also gives new texts, in which each number that is written in place is a param. Trying a value then compiles nothing.
pub(super) fn find(
    files: &dyn Files,
    checks: &[&Check],
    freedom: &Freedom,
) -> Result<(Vec<Knob>, BTreeMap<String, String>), String> {
    let behaviours = || checks.iter().flat_map(|check| check.behaviours());
    let of_bots = behaviours().flat_map(|it| it.params().iter().map(|param| (it.path(), param)));
    let all = of_bots.chain(checks.iter().filter_map(|check| check.arena()).flat_map(params_of));
    let params: BTreeMap<(&str, &str), &Param> = all.map(|(owner, it)| ((owner, it.name.as_str()), it)).collect();
    let is_meant = |name: &str, owner: &str, param: &Param| param.name == name || full_name(owner, param) == name;
    for (name, _) in &freedom.params {
        if !params.iter().any(|((owner, _), param)| is_meant(name, owner, param)) {
            let hint =
                did_you_mean(name, BTreeSet::from_iter(params.keys().map(|key| key.1).chain(["weights", "curves"])));
            return Err(with_hint(&format!("nothing in these checks has a param called {}", quoted(name)), &hint));
        }
    }
    let mut knobs = Vec::new();
    for ((owner, _), param) in params.into_iter().filter(|((owner, _), _)| !owner.starts_with(LIBRARY)) {
        let pick = freedom.params.iter().find(|(name, _)| is_meant(name, owner, param));
        knobs.extend(
            (freedom.all_params || pick.is_some()).then(|| Knob::of_param(owner, param, pick.and_then(|it| it.1))),
        );
    }
    let (paths, mut texts) = (behaviours().flat_map(|it| it.sources().map(|(path, _)| path)), BTreeMap::new());
    for path in BTreeSet::from_iter(paths.filter(|path| !path.starts_with(LIBRARY))) {
        let Some((mut text, root)) = files.read(path).ok().and_then(|text| Some((text.clone(), syntax::parse(&text)?)))
        else {
            continue;
        };
        let first = knobs.len();
        find_written(path, &root, &mut Vec::new(), freedom, &mut knobs);
        for (number, knob) in knobs.iter_mut().enumerate().skip(first) {
            knob.param = format!("fitted_{number}");
            let Site::Written(keys) = &knob.site else { continue };
            text = syntax::set(&text, keys, &string_text(&knob.param))
                .and_then(|text| syntax::set(&text, &Key::path(&["params", &knob.param]), &number_text(knob.from)))
                .ok_or_else(|| format!("{} of {} cannot be varied", knob.title, file_stem(path)))?;
        }
        texts.extend((knobs.len() > first).then(|| (path.to_owned(), text)));
    }
    Ok((knobs, texts))
}

fn find_written(file: &str, node: &Node, keys: &mut Vec<Key>, freedom: &Freedom, knobs: &mut Vec<Knob>) {
    let is = |key: &Key, setting| *key == Key::setting(setting);
    let names = Vec::from_iter(keys.iter().filter(|key| matches!(key, Key::Name(_))).map(Key::text)).join(".");
    let mut add = |way: &[Key], title: String, range| {
        if let Some(NodeKind::Number(number)) = syntax::find(node, way).map(|it| &it.kind) {
            knobs.push(Knob::new(file, title, *number as f32, range, Site::Written([&keys[..], way].concat())));
        }
    };
    match &keys[..] {
        [.., last] if is(last, "with") || is(last, "presets") || is(last, "params") => return,
        [.., last] | [.., last, Key::Name(_)] if is(last, "weight") && matches!(node.kind, NodeKind::Number(_)) => {
            if freedom.weights {
                add(&[], format!("the weight of {names}"), None);
            }
            return;
        }
        _ if keys.last().is_some_and(|last| is(last, "curve")) || keys.len() == 2 && is(&keys[0], "curves") => {
            for (way, what, range) in numbers_of_curve(node).into_iter().filter(|_| freedom.curves) {
                add(&way, format!("{what} in the curve of {names}"), range);
            }
            return;
        }
        _ => {}
    }
    for (key, child) in children(node) {
        keys.push(key);
        find_written(file, child, keys, freedom, knobs);
        keys.pop();
    }
}

/// The way to each, what to call it, and its range. Points keep their order, as each may go only halfway to the next.
fn numbers_of_curve(curve: &Node) -> Vec<(Vec<Key>, String, Option<[f32; 2]>)> {
    let NodeKind::List(points) = &curve.kind else {
        let setting = |(key, _): (Key, &Node)| (vec![key.clone()], format!("{} {}", curve.name(), key.text()), None);
        return children(curve).into_iter().map(setting).collect();
    };
    let way = |point: usize, axis: usize| vec![Key::Index(point), Key::Index(axis)];
    let number = |point: usize, axis: usize| match syntax::find(curve, &way(point, axis))?.kind {
        NodeKind::Number(number) => Some(number as f32),
        _ => None,
    };
    let height = (0..points.len()).filter_map(|point| number(point, 1)).fold(0.0, |most: f32, y| most.max(y.abs()));
    let mut numbers = Vec::new();
    for point in 0..points.len() {
        let x = number(point, 0).unwrap_or_default();
        let [before, after] = [point.wrapping_sub(1), point + 1].map(|other| number(other, 0).map(|it| (it - x).abs()));
        let beyond = |is_end: bool, other: Option<f32>| if is_end { other.unwrap_or(0.0) } else { 0.0 };
        let low = x - before.map_or(beyond(point == 0, after), |gap| gap * 0.49);
        let high = x + after.map_or(beyond(point + 1 == points.len(), before), |gap| gap * 0.49);
        numbers.push((way(point, 0), format!("x of point {}", point + 1), Some([low, high])));
        let heights = number(point, 1).filter(|_| height > 0.0).map(|y| [y - height, y + height]);
        numbers.push((way(point, 1), format!("y of point {}", point + 1), heights));
    }
    numbers
}
