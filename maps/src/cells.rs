use glam::Vec2;

use crate::effect::Effect;
use crate::error::{Error, Result};
use crate::limits::{MAX_CELLS, MAX_RULES_OF_LAYER};

/// Where a grid lies, in the file's units.
#[derive(Clone, Copy)]
pub struct Frame {
    pub origin: Vec2,
    pub cell: Vec2,
    pub columns: usize,
    pub rows: usize,
}

/// The cells of one layer that are filled whole, by what they do.
pub struct Cells {
    pub frame: Frame,
    pub masks: Vec<(Effect, Vec<bool>)>,
}

impl Cells {
    pub fn new(frame: Frame) -> Self {
        Self { frame, masks: Vec::new() }
    }

    /// The cell must be in the frame.
    pub fn fill(&mut self, column: usize, row: usize, effect: Effect) -> Result<()> {
        if !effect.matters() {
            return Ok(());
        }
        let mask = match self.masks.iter().position(|(known, _)| *known == effect) {
            Some(mask) => mask,
            None => self.add_mask(effect)?,
        };
        self.masks[mask].1[row * self.frame.columns + column] = true;
        Ok(())
    }

    fn add_mask(&mut self, effect: Effect) -> Result<usize> {
        let (count, area) = (self.masks.len(), self.frame.columns * self.frame.rows);
        if count == MAX_RULES_OF_LAYER || (count as u64 + 1) * area as u64 > MAX_CELLS {
            let cause = format!("its tiles have more than {count} different rules, the limit at its size");
            return Err(Error::new(cause).with_hint("use fewer different costs"));
        }
        self.masks.push((effect, vec![false; area]));
        Ok(count)
    }
}

/// Covers the filled cells with rectangles, each as its first column and row and those just after its last.
pub fn rectangles(mut filled: Vec<bool>, columns: usize) -> impl Iterator<Item = [usize; 4]> {
    let mut start = 0;
    std::iter::from_fn(move || {
        start += filled[start..].iter().position(|&is_filled| is_filled)?;
        let (left, top) = (start % columns, start / columns);
        let width = filled[start..][..columns - left].iter().take_while(|&&is_filled| is_filled).count();
        let mut bottom = top;
        while let Some(run) = filled.get_mut(bottom * columns + left..).and_then(|rest| rest.get_mut(..width))
            && !run.contains(&false)
        {
            run.fill(false);
            bottom += 1;
        }
        Some([left, top, left + width, bottom])
    })
}
