//! `benches/c/shapes.cc`, loaded into this process with a pool of its own.

use super::{Program, fetch, libraries, link_shared};
use libloading::Library;
use std::ffi::{CStr, c_char};

#[derive(Clone, Copy)]
#[repr(C)]
pub enum Source {
    NoPool,
    OwnThreads,
    Executor,
    HostLoop,
}

pub struct Shapes(Library);

impl Shapes {
    /// Statically, because the two shared libraries have one name.
    pub fn on_ours() -> Self {
        Self::load("shapes-ours", |program| program.link_static(libraries()))
    }

    pub fn on_upstream() -> Self {
        let upstream = link_shared(&fetch("upstream").join("lib"), &["pthreadpool"]);
        Self::load("shapes-upstream", |program| program.link(upstream))
    }

    fn load(name: &str, link: impl FnOnce(Program) -> Program) -> Self {
        let path = link(Program::client(&["benches/c/shapes.cc"])).link(["-shared"]).build(name);
        // SAFETY: its initialisers only fill a table.
        Self(unsafe { Library::new(path) }.unwrap())
    }

    fn function<F: Copy>(&self, name: &CStr) -> F {
        // SAFETY: each caller below names the type that the C++ file gives it.
        *unsafe { self.0.get(name.to_bytes_with_nul()) }.unwrap()
    }

    pub fn names(&self) -> Vec<String> {
        let name: extern "C" fn(usize) -> *const c_char = self.function(c"shape_name");
        let names = (0..).map(|shape| name(shape)).take_while(|name| !name.is_null());
        // SAFETY: they are string literals.
        names.map(|name| unsafe { CStr::from_ptr(name) }.to_string_lossy().into()).collect()
    }

    /// The pool ends with `action`, so that its helpers never spin beside another's.
    pub fn with_pool<R>(&self, source: Source, threads: usize, action: impl FnOnce() -> R) -> R {
        let use_source: extern "C" fn(Source, usize) = self.function(c"use_source");
        use_source(source, threads);
        let result = action();
        use_source(Source::NoPool, 1);
        result
    }

    pub fn run(&self, shape: usize, items: usize, calls: u64) {
        self.function::<extern "C" fn(usize, usize, u64)>(c"run_shape")(shape, items, calls);
    }
}
