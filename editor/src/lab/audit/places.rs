//! Places spread over a level, and which of them a body can get to.

use glam::Vec2;
use tropism::level::{Blocks, Ground};
use tropism_sandbox::Scene;

use crate::platform::Crew;

/// One for each square of a grid that has room for the body.
pub(super) struct Places {
    pub spacing: f32,
    columns: usize,
    squares: Vec<Option<Vec2>>,
}

/// Whether the body can stand there.
pub(super) fn has_room(scene: &Scene, at: Vec2, radius: f32) -> bool {
    let (ground, at) = (scene.world().ground(), at.to_array());
    let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| (Vec2::from(at) + way * radius).to_array());
    ground.is_clear(at, at, radius * 1.05, Blocks::WALKING)
        && around.into_iter().chain([at]).all(|point| ground.open_place(point, 0.0) == point)
}

impl Places {
    /// About so many, unless that would put them within a few bodies of each other.
    pub fn over(scene: &Scene, radius: f32, wanted: usize) -> Self {
        const MOST_FINER: usize = 25;
        // Most of a map may be rock.
        let found = Self::in_squares(scene, radius, wanted).squares.iter().flatten().count();
        Self::in_squares(scene, radius, wanted * wanted / found.max(wanted.div_ceil(MOST_FINER)).min(wanted))
    }

    fn in_squares(scene: &Scene, radius: f32, most: usize) -> Self {
        /// Within a square, from its middle outward.
        const TRIES: [f32; 5] = [0.5, 0.3, 0.7, 0.1, 0.9];
        let [min, max] = scene.bounds().corners().map(Vec2::from);
        let size = max - min;
        let spacing =
            (size.element_product() / most as f32).sqrt().max(size.max_element() / most as f32).max(6.0 * radius);
        let [columns, rows] = (size / spacing).to_array().map(|count| (count.ceil() as usize).max(1));
        let place = |square: usize| {
            let corner = min + Vec2::new((square % columns) as f32, (square / columns) as f32) * spacing;
            let mut tries = TRIES.into_iter().flat_map(|y| TRIES.map(|x| corner + Vec2::new(x, y) * spacing));
            tries.find(|&at| has_room(scene, at, radius))
        };
        Self { spacing, columns, squares: (0..columns * rows).map(place).collect() }
    }

    /// Groups those that are joined. The first group is all that can be reached from `home`, which leads it.
    pub fn regions(&self, ground: Ground<'_>, home: Vec2, radius: f32, crew: &Crew) -> Option<Vec<Vec<Vec2>>> {
        const MOST_ASKED: usize = 4;
        let (mut places, mut regions) = (Vec::from_iter(self.squares.iter().flatten().copied()), vec![vec![home]]);
        places.sort_by_key(|place| place.distance(home).to_bits());
        for place in places {
            // A search from the nearest place of a region is short, if it succeeds.
            let mut near = Vec::from_iter(regions.iter().map(|region| nearest(region, place)).enumerate());
            let from_home = near[0];
            near.sort_by_key(|(_, from)| from.distance(place).to_bits());
            near.truncate(MOST_ASKED);
            near.extend((!near.contains(&from_home)).then_some(from_home));
            match near.iter().find(|(_, from)| ground.route((*from).into(), place.into(), radius).is_some()) {
                Some(&(region, _)) => regions[region].push(place),
                None => regions.push(vec![place]),
            }
            (!crew.is_cancelled()).then_some(())?;
        }
        Some(regions)
    }

    /// Each place with the next one along its row, and the next down its column, whatever lies between.
    pub fn neighbours(&self, is_wanted: impl Fn(Vec2) -> bool) -> Vec<[Vec2; 2]> {
        let wanted = Vec::from_iter(self.squares.iter().map(|square| square.filter(|&place| is_wanted(place))));
        let mut pairs = Vec::new();
        for (square, place) in wanted.iter().enumerate().filter_map(|(square, place)| Some((square, (*place)?))) {
            let along = wanted[square + 1..(square / self.columns + 1) * self.columns].iter().flatten().next();
            let down = wanted.iter().skip(square + self.columns).step_by(self.columns).flatten().next();
            // Half go the other way, so that corners are taken from both sides.
            let pair = |&other: &Vec2| if square % 2 == 0 { [place, other] } else { [other, place] };
            pairs.extend(along.into_iter().chain(down).map(pair));
        }
        pairs
    }
}

pub(super) fn nearest(places: &[Vec2], to: Vec2) -> Vec2 {
    places.iter().copied().min_by_key(|place| place.distance_squared(to).to_bits()).unwrap_or(to)
}

/// For each leg of a way, the first point that has walls close on both sides.
pub(super) fn gaps(ground: Ground<'_>, way: &[[f32; 2]], radius: f32) -> Vec<Vec2> {
    let mut gaps = Vec::new();
    for leg in way.windows(2) {
        let [from, to] = [leg[0], leg[1]].map(Vec2::from);
        let (steps, side) = ((from.distance(to) / radius).clamp(1.0, 200.0), (to - from).normalize_or_zero().perp());
        // The margin is wide enough that a thin wall cannot fall between two points.
        let is_walled = |at: Vec2, side: Vec2| {
            let [near, far] = [0.8, 3.5].map(|radii| (at + side * radii * radius).into());
            !ground.is_clear(near, far, 0.6 * radius, Blocks::WALKING)
        };
        let points = (0..=steps as usize).map(|step| from.lerp(to, step as f32 / steps));
        gaps.extend(points.filter(|&at| is_walled(at, side) && is_walled(at, -side)).take(1));
    }
    gaps
}
