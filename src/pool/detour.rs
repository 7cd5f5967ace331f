//! The way of every call that is observed, or whose caller only waits. The quick ways know neither.

use super::{Core, Identity, Manner};
use crate::helpers::Crew;
use crate::observe::{self, Account, Loop, Meter};
use crate::schedule::{Frame, Work};

#[cold]
#[inline(never)]
pub(super) fn run(
    pool: Option<&Core>, work: &dyn Work, identity: Identity, manner: Manner, cap: u16,
) {
    let (ranges, tiles) = work.shape();
    let run_here = |account: Option<&Account>, nested_as: Option<usize>| {
        let run = || work.run_all(nested_as.unwrap_or(0));
        let Some(account) = account else { return run() };
        account.time_inline(Loop::of(identity.code, ranges, tiles), nested_as.is_some(), run);
    };
    let Some(pool) = pool else { return run_here(observe::without_pool(), None) };
    let mut frame = Frame::new(pool.id(), 0);
    let entered = frame.enter();
    let nested_as = entered.is_nested().then(|| entered.thread());
    let account = pool.recipe.meter.as_ref().and_then(Meter::account);
    // A clone, because without the turn the pool may be gone after the last item.
    let alone = || run_here(account.cloned().as_deref(), nested_as);
    let has_one_item = work.items() == 1;
    let is_serial = (has_one_item || pool.threads() == 1) && !pool.recipe.caller_waits;
    if is_serial || nested_as.is_some() {
        pool.rest_if(manner.rests);
        if nested_as.is_some() && !has_one_item {
            return pool.lobby.run_nested(pool.id(), alone);
        }
        return alone();
    }
    let site = identity.site(ranges.iter().copied().fold(1, usize::wrapping_mul));
    let observed = account.map(|_| Loop::of(identity.code, ranges, tiles));
    let cap = if has_one_item { 1 } else { cap };
    let mut lead = |crew: &mut Crew| {
        crew.observe(observed, |crew| pool.lead(crew, work, site, manner, cap));
    };
    // SAFETY: any thread may run the work, and we hold the turn for whichever uses the crew.
    pool.in_turn(alone, |crew| unsafe { crew.on_first_seat(&pool.recipe, &mut lead) });
}
