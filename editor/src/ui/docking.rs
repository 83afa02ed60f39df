type Title = &'static str;

/// Which panels are up, and what has been asked of them.
#[derive(Default)]
pub struct Docking {
    pub open: Vec<Title>,
    pub in_front: Vec<Title>,
    /// Each with whether to open it.
    pub requests: Vec<(Title, bool)>,
    /// Whether the text and the arena have the window to themselves.
    pub is_text_enlarged: bool,
    pub wants_reset: bool,
    pub wants_drawer_closed: bool,
}

impl Docking {
    /// Whether it has a tab, in front or not.
    pub fn is_open(&self, title: &str) -> bool {
        self.open.contains(&title)
    }

    pub fn is_in_front(&self, title: &str) -> bool {
        self.in_front.contains(&title)
    }

    pub fn set_open(&mut self, title: Title, is_open: bool) {
        self.requests.push((title, is_open));
    }

    pub fn has_requests(&self) -> bool {
        self.wants_reset || self.wants_drawer_closed || !self.requests.is_empty()
    }
}
