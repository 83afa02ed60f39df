//! Turns real time into a number of steps.

/// After a stall, the game carries on from where it was instead of racing to catch up.
const LONGEST_FRAME: f32 = 0.1;

#[derive(Debug)]
pub struct Transport {
    is_paused: bool,
    speed: f32,
    /// Game seconds that have passed but do not yet add up to a step.
    owed: f32,
    stepped_last_time: bool,
}

impl Default for Transport {
    fn default() -> Self {
        Self { is_paused: false, speed: 1.0, owed: 0.0, stepped_last_time: false }
    }
}

impl Transport {
    /// Game seconds per real second.
    pub const SPEEDS: [f32; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    pub fn speed(&self) -> f32 {
        self.speed
    }

    /// The next speed up, or the top one.
    pub fn faster(&self) -> f32 {
        Self::SPEEDS.into_iter().find(|&speed| speed > self.speed).unwrap_or(self.speed)
    }

    /// The next speed down, or the lowest.
    pub fn slower(&self) -> f32 {
        Self::SPEEDS.into_iter().rfind(|&speed| speed < self.speed).unwrap_or(self.speed)
    }

    pub(crate) fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        self.owed = 0.0;
    }

    pub(crate) fn set_speed(&mut self, speed: f32) {
        self.speed = speed.max(Self::SPEEDS[0]).min(Self::SPEEDS[Self::SPEEDS.len() - 1]);
    }

    /// False while real time is passing but has not yet added up to a step.
    pub(crate) fn stepped_last_time(&self) -> bool {
        self.stepped_last_time || self.is_paused
    }

    pub(crate) fn steps_due(&mut self, elapsed: f32, dt: f32) -> u32 {
        if self.is_paused {
            return 0;
        }
        self.owed += elapsed.clamp(0.0, LONGEST_FRAME) * self.speed;
        // Rounding to the nearest keeps a display that runs at the game's rate at one step a frame.
        let steps = (self.owed / dt).round().max(0.0);
        self.owed -= steps * dt;
        self.stepped_last_time = steps > 0.0;
        steps as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn steps_in_ten_seconds(transport: &mut Transport, frames_per_second: u32) -> u32 {
        (0..frames_per_second * 10).map(|_| transport.steps_due(1.0 / frames_per_second as f32, 1.0 / 60.0)).sum()
    }

    #[test]
    fn the_game_keeps_its_pace_on_any_display() {
        for rate in [24, 60, 144] {
            assert_eq!(steps_in_ten_seconds(&mut Transport::default(), rate), 600);
        }
    }

    #[test]
    fn speed_scales_time_and_a_pause_stops_it() {
        let mut transport = Transport::default();
        transport.set_speed(transport.slower());
        assert_eq!(steps_in_ten_seconds(&mut transport, 60), 300);
        transport.set_paused(true);
        assert_eq!(steps_in_ten_seconds(&mut transport, 60), 0);
    }

    #[test]
    fn a_stall_is_not_caught_up() {
        assert_eq!(Transport::default().steps_due(30.0, 1.0 / 60.0), 6);
    }
}
