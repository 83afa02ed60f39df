use std::collections::BTreeMap;

use fastrand::Rng;
use glam::Vec2;
use tropism::level::Level;
use tropism::{Bounds, World};

/// A map as a Moving AI file has it.
pub struct Tiles {
    pub name: String,
    pub text: String,
    pub size: [usize; 2],
    /// The tiles of its largest open region.
    pub floor: Vec<bool>,
    /// The map's own queries, if it has any.
    pub queries: Vec<[Vec2; 2]>,
}

impl Tiles {
    pub fn all() -> Vec<Self> {
        let mut all = vec![Self::dungeon(8, 8), Self::dungeon(12, 12)];
        let folder = std::env::var_os("MAPS").map(|folder| std::fs::read_dir(folder).expect("MAPS names a folder"));
        let mut paths: Vec<_> = folder.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        for path in paths.iter().filter(|path| path.extension().is_some_and(|ending| ending == "map")) {
            let mut tiles =
                Self::new(&path.file_stem().unwrap().to_string_lossy(), std::fs::read_to_string(path).unwrap());
            for line in std::fs::read_to_string(path.with_extension("map.scen")).unwrap_or_default().lines().skip(1) {
                if let [x, y, to_x, to_y] =
                    line.split_whitespace().skip(4).take(4).flat_map(str::parse).collect::<Vec<f32>>()[..]
                {
                    tiles.queries.push([Vec2::new(x, y) + 0.5, Vec2::new(to_x, to_y) + 0.5]);
                }
            }
            all.push(tiles);
        }
        all
    }

    /// Rooms with pillars, in cells of 16 tiles. Each is joined to one or both of those before it.
    pub fn dungeon(across: usize, down: usize) -> Self {
        let (mut random, size) = (Rng::with_seed(7), [across * 16, down * 16]);
        let mut is_open = vec![false; size[0] * size[1]];
        let mut fill = |[left, top, right, bottom]: [usize; 4], value: bool| {
            (top..bottom).for_each(|y| is_open[y * size[0]..][left..right].fill(value));
        };
        for (x, y) in (0..down).flat_map(|y| (0..across).map(move |x| (x * 16, y * 16))) {
            fill(
                [x + random.usize(1..5), y + random.usize(1..5), x + random.usize(12..16), y + random.usize(12..16)],
                true,
            );
            for [left, top] in [[5, 5], [10, 5], [5, 10], [10, 10]].into_iter().filter(|_| random.bool()) {
                fill([x + left, y + top, x + left + 1, y + top + 1], false);
            }
            let (ways, width) = (random.u8(..5), random.usize(1..3));
            if x > 0 && (ways < 3 || y == 0) {
                fill([x - 8, y + 7, x + 8, y + 7 + width], true);
            }
            if y > 0 && (ways > 1 || x == 0) {
                fill([x + 7, y - 8, x + 7 + width, y + 8], true);
            }
        }
        Self::of(&format!("{} rooms", across * down), size, &is_open)
    }

    pub fn of(name: &str, size: [usize; 2], is_open: &[bool]) -> Self {
        let rows =
            is_open.chunks(size[0]).flat_map(|row| row.iter().map(|&it| if it { '.' } else { '@' }).chain(['\n']));
        Self::new(name, format!("type octile\nheight {}\nwidth {}\nmap\n{}", size[1], size[0], String::from_iter(rows)))
    }

    fn new(name: &str, text: String) -> Self {
        let rows: Vec<&str> = text.lines().skip(4).filter(|row| !row.is_empty()).collect();
        let (size, mut largest) = ([rows[0].len(), rows.len()], Vec::new());
        let mut is_unseen: Vec<bool> =
            rows.iter().flat_map(|row| row.chars()).map(|tile| ".GS".contains(tile)).collect();
        for start in 0..is_unseen.len() {
            let mut region = Vec::from_iter(std::mem::take(&mut is_unseen[start]).then_some(start));
            let mut next = 0;
            while let Some(&tile) = region.get(next) {
                let (x, y) = (tile % size[0], tile / size[0]);
                let beside = [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))];
                let beside =
                    beside.into_iter().filter(|&(x, y)| x < size[0] && y < size[1]).map(|(x, y)| y * size[0] + x);
                region.extend(beside.filter(|&tile| std::mem::take(&mut is_unseen[tile])));
                next += 1;
            }
            largest = if region.len() > largest.len() { region } else { largest };
        }
        largest.into_iter().for_each(|tile| is_unseen[tile] = true);
        Self { name: name.to_owned(), text, size, floor: is_unseen, queries: Vec::new() }
    }

    pub fn is_floor(&self, x: i32, y: i32) -> bool {
        (0..self.size[0] as i32).contains(&x)
            && (0..self.size[1] as i32).contains(&y)
            && self.floor[y as usize * self.size[0] + x as usize]
    }

    pub fn random_place(&self, random: &mut Rng) -> Vec2 {
        let tile = std::iter::repeat_with(|| random.usize(..self.floor.len())).find(|&tile| self.floor[tile]).unwrap();
        Vec2::new((tile % self.size[0]) as f32, (tile / self.size[0]) as f32) + 0.5
    }

    /// From its text.
    pub fn load(&self) -> World {
        let files = BTreeMap::from([("it.map".to_owned(), self.text.clone())]);
        let map = tropism_maps::read(&files, "it.map", &Default::default()).unwrap();
        let (mut world, bounds) =
            (World::new(0), Some(Bounds::Box { min: map.bounds.0.into(), max: map.bounds.1.into() }));
        world.set_level(&Level { bounds, pieces: map.pieces, ..Level::default() }).unwrap();
        world
    }
}
