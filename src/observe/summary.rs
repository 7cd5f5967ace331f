//! The accounts of many pools, added up. Its size does not grow with their number.

use super::loops::MOST_LOOPS;
use super::{Account, Counters, Loop, Profile};
use crate::sys::memory::{OutOfMemory, try_slice, try_vec};

/// More than the report has room for.
const MOST_GROUPS: usize = 4;

/// Pools that are alike.
pub struct Group {
    pub profile: Profile,
    pub pools: u64,
    /// The most helpers that ran items in one of them.
    pub helpers_used: usize,
}

pub struct Summary {
    pub groups: Vec<Group>,
    /// Pools that are in no group.
    pub other_pools: u64,
    pub total: Counters,
    /// By their numbers.
    pub loops: Box<[Counters]>,
}

impl Summary {
    pub fn new() -> Result<Self, OutOfMemory> {
        Ok(Self {
            groups: try_vec(MOST_GROUPS)?,
            other_pools: 0,
            total: Counters::default(),
            loops: try_slice(MOST_LOOPS, |_| Counters::default())?,
        })
    }

    pub fn add_calls(&mut self, account: &Account) {
        self.total.add(&account.total());
        Loop::all().for_each(|task| self.loops[task.number()].add(&account.of_loop(task)));
    }

    pub fn add_pool(&mut self, account: &Account) {
        self.add_calls(account);
        let (profile, helpers_used) = (account.profile, account.helpers_used());
        if let Some(group) = self.groups.iter_mut().find(|group| group.profile == profile) {
            group.pools += 1;
            group.helpers_used = group.helpers_used.max(helpers_used);
        } else if self.groups.len() < MOST_GROUPS {
            self.groups.push(Group { profile, pools: 1, helpers_used });
        } else {
            self.other_pools += 1;
        }
    }
}
