//! Chooses the levels to import, and where each goes.

use std::collections::BTreeMap;

use glam::{I64Vec2, Vec2};
use tropism_text::{quoted, quoted_list};

use super::schema::{Level, World};
use crate::error::{Error, Result, Warnings};
use crate::options::choices;

/// The pixels between the levels of one depth and those of the next.
const GAP: i64 = 256;

pub struct Site<'a> {
    pub level: &'a Level,
    corner: I64Vec2,
}

impl Site<'_> {
    pub fn origin(&self) -> Vec2 {
        self.corner.as_vec2()
    }

    pub fn size(&self) -> Vec2 {
        size_of(self.level).as_vec2()
    }
}

pub fn arrange<'a>(worlds: &'a [World], part: Option<&str>, warnings: &mut Warnings) -> Result<Vec<Site<'a>>> {
    let Some(part) = part else {
        let [world] = worlds else {
            let names = quoted_list(worlds.iter().map(|world| world.identifier.as_str()));
            return Err(Error::new(format!("the project has {} worlds", worlds.len()))
                .with_hint(format!("choose one of {names}, or one level, with `part`")));
        };
        return Ok(whole(world, warnings));
    };
    if let Some(world) = worlds.iter().find(|world| !part.is_empty() && world.identifier == part) {
        return Ok(whole(world, warnings));
    }
    let levels = || worlds.iter().flat_map(|world| world.levels.iter().map(move |level| (world, level)));
    let in_full = |(world, level): (&World, &Level)| format!("{}/{}", world.identifier, level.identifier);
    let found: Vec<_> = levels().filter(|&it| it.1.identifier == part || in_full(it) == part).collect();
    match found[..] {
        [(_, level)] => Ok(vec![Site { level, corner: I64Vec2::ZERO }]),
        [] => {
            let names = worlds.iter().map(|world| &world.identifier).chain(levels().map(|it| &it.1.identifier));
            let names: Vec<String> = names.filter(|name| !name.is_empty()).cloned().collect();
            Err(Error::new(format!("the project has no level or world {}", quoted(part)))
                .with_hint(choices(part, &names)))
        }
        _ => {
            let names: Vec<String> = found.into_iter().map(in_full).collect();
            Err(Error::new(format!("several levels are named {}", quoted(part)))
                .with_hint(format!("choose from {}", quoted_list(names.iter().map(String::as_str)))))
        }
    }
}

fn whole<'a>(world: &'a World, warnings: &mut Warnings) -> Vec<Site<'a>> {
    let direction = match world.world_layout.as_deref() {
        Some("LinearHorizontal") => I64Vec2::X,
        Some("LinearVertical") => I64Vec2::Y,
        _ => return by_depth(&world.levels, warnings),
    };
    // These layouts give no places, only an order.
    let mut next = I64Vec2::ZERO;
    let site = |level| {
        let corner = next;
        next += size_of(level) * direction;
        Site { level, corner }
    };
    world.levels.iter().map(site).collect()
}

/// A level is flat, so each further depth is moved below the last, where links can still reach it.
fn by_depth<'a>(levels: &'a [Level], warnings: &mut Warnings) -> Vec<Site<'a>> {
    let mut depths: BTreeMap<(u32, i32), Vec<&Level>> = BTreeMap::new();
    for level in levels {
        depths.entry((level.world_depth.unsigned_abs(), level.world_depth)).or_default().push(level);
    }
    let (mut sites, mut bottom) = (Vec::new(), None);
    for ((_, depth), levels) in depths {
        let top = levels.iter().map(|level| i64::from(level.world_y)).min().unwrap_or(0);
        let shift = bottom.map_or(0, |bottom| bottom + GAP - top);
        if bottom.is_some() {
            warnings.add(format!("the levels at depth {depth} are moved by {shift} pixels in y, clear of the others"));
        }
        for level in levels {
            let corner = I64Vec2::new(level.world_x.into(), i64::from(level.world_y) + shift);
            bottom = bottom.max(Some(corner.y + size_of(level).y));
            sites.push(Site { level, corner });
        }
    }
    sites
}

fn size_of(level: &Level) -> I64Vec2 {
    I64Vec2::new(level.px_wid.into(), level.px_hei.into())
}
