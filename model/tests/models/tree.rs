//! A helper that has a follower. The models' fan-out is two, so seat 2 heads seat 3.

use crate::TRIO;
use crate::fixture::{Call, Pool, dynamic, fixed};
use pthreadpool_model::world::{Bounds, explore, unexplored};

const FOUR: Bounds = Bounds { processors: 4, ..TRIO };

fn on_four_threads(bounds: Bounds, call: Call<'static>) {
    explore(bounds, move || {
        let pool = Pool::new(4);
        pool.call(call);
        unexplored(|| pool.destroy());
    });
}

#[test]
fn a_head_deals_to_its_follower_and_sees_it_out() {
    on_four_threads(FOUR, Call { waits: &[(0, 3), (1, 3), (2, 3)], ..dynamic(1, 4) });
}

#[test]
fn a_guest_may_come_before_its_head_deals() {
    on_four_threads(FOUR, Call { waits: &[(0, 3), (1, 3), (2, 3)], ..fixed(1, 4) });
}
