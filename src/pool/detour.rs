//! The way of every call that is observed, or whose caller only waits. The quick ways know neither.

use super::{Core, Manner};
use crate::helpers::Crew;
use crate::observe::{self, Account, Code, Loop, Meter};
use crate::schedule::{Frame, Work};

#[inline(never)]
pub(super) fn run_without_pool(work: &dyn Work, code: Code) {
    run_here(observe::without_pool(), work, code, Frame::is_inside_any().then_some(0));
}

#[inline(never)]
fn run_here(account: Option<&Account>, work: &dyn Work, code: Code, nested_as: Option<usize>) {
    let run = || work.run_all(nested_as.unwrap_or(0));
    let Some(account) = account else { return run() };
    account.time_inline(Loop::of(code, work.shape()), nested_as.is_some(), run);
}

impl Core {
    #[cold]
    #[inline(never)]
    pub(super) fn call_by_detour(
        &self, work: &dyn Work, site: u64, manner: Manner, cap: u16, nested_as: Option<usize>,
        code: Code,
    ) {
        let account = self.recipe.meter.as_ref().and_then(Meter::account);
        // A clone, because without the turn the pool may be gone after the last item.
        let alone: &dyn Fn() = &|| run_here(account.cloned().as_deref(), work, code, nested_as);
        let has_one_item = work.items() == 1;
        let is_serial = (has_one_item || self.threads() == 1) && !self.recipe.caller_waits;
        if is_serial || nested_as.is_some() {
            self.rest_if(manner.rests);
            if nested_as.is_some() && !has_one_item {
                return self.lobby.run_nested(self.id(), alone);
            }
            return alone();
        }
        let cap = if has_one_item { 1 } else { cap };
        let observed = account.map(|_| Loop::of(code, work.shape()));
        let mut lead = |crew: &mut Crew| {
            crew.observe(observed, |crew| self.lead(crew, work, site, manner, cap))
        };
        // SAFETY: any thread may run the work, and we hold the turn for whichever uses the crew.
        self.in_turn(alone, |crew| unsafe { crew.on_first_seat(&self.recipe, &mut lead) });
    }
}
