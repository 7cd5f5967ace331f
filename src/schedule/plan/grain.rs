use crate::sys::clock::Nanos;
pub struct Grain(u32);
impl Grain {
    pub fn new() -> Self {
        Self(std::env::var("G").map_or(10, |g| g.parse().unwrap()))
    }
    #[inline(always)]
    pub fn width(&mut self, _key: u64, cost: Nanos, limit: usize) -> (usize, bool) {
        (((cost >> self.0) as usize).clamp(1, limit), false)
    }
    pub fn record(&mut self, _s: Nanos, _e: Nanos) {}
}
