use serde::{Deserialize, Serialize};

/// What a person is doing during one step. The default is nobody at the controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerInput {
    /// Whether a person has taken over. If not, the player's behaviour or script plays.
    pub in_control: bool,
    /// Which way to go. A length of 1 or more is full speed.
    pub movement: [f32; 2],
    /// The place in the arena that the pointer is over.
    pub aim: Option<[f32; 2]>,
    /// Bit `n` is set while the key of [`Arena::controls`](crate::Arena::controls)`[n]` is down.
    pub buttons: u32,
}

impl PlayerInput {
    /// Holds down the control at this index.
    pub fn press(&mut self, control: usize) {
        self.buttons |= bit(control);
    }

    /// Whether the control at this index is down.
    pub fn is_pressed(&self, control: usize) -> bool {
        self.buttons & bit(control) != 0
    }
}

fn bit(control: usize) -> u32 {
    if control < u32::BITS as usize { 1 << control } else { 0 }
}

/// A key that makes the player do something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Control {
    /// What to call it on screen.
    pub label: String,
    /// One of [`Control::KEYS`].
    pub key: String,
    /// The action that it fires. Empty for the one that selects.
    pub action: String,
    /// Whether it keeps firing while held.
    pub repeats: bool,
}

impl Control {
    /// The keys that an arena may bind. The editor keeps the others.
    pub const KEYS: [&str; 11] = ["J", "K", "L", "U", "I", "O", "Q", "E", "Shift", "MouseLeft", "MouseRight"];
}
