//! Threads have no masks and no priorities.

#[derive(Clone, Copy)]
pub struct Heritage {
    pub affinity: Option<()>,
}

impl Heritage {
    pub fn of_this_thread() -> Self {
        Self { affinity: None }
    }

    pub fn apply_to_this_thread(&self) {}
}
