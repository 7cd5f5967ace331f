//! A pool whose callers only wait, while the proxy makes their calls.

use crate::fixture::{Pool, dynamic, fixed};
use crate::{PAIR, TRIO};
use pthreadpool_model::helpers::Supply;
use pthreadpool_model::pool::Setup;
use pthreadpool_model::world::{Bounds, explore};

fn waiting(threads: usize) -> Pool {
    Pool::with(threads, Supply::Own, Setup { caller_waits: true, ..Setup::default() })
}

/// With a processor to spare, both spin before they sleep.
#[test]
fn the_baton_goes_back_and_forth() {
    for processors in [1, 2] {
        explore(Bounds { processors, early_wakes: 1, ..PAIR }, || {
            let pool = waiting(1);
            pool.call(fixed(1, 1));
            pool.call(dynamic(2, 2));
            pool.destroy();
        });
    }
}

#[test]
fn the_caller_sees_what_the_proxys_helper_wrote() {
    explore(Bounds { processors: 2, ..TRIO }, || {
        let pool = waiting(2);
        pool.call(dynamic(1, 2));
        pool.destroy();
    });
}

#[test]
fn rivals_share_the_proxy() {
    explore(Bounds { processors: 1, ..PAIR }, || {
        let pool = waiting(1);
        let rival = pool.spawn(|pool| pool.call(fixed(1, 1)));
        pool.call(fixed(1, 1));
        drop(rival);
        pool.destroy();
    });
}
