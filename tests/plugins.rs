//! Unloading and reloading a plug-in that uses a pool.

mod support;

use std::process::Command;
use support::{Program, check, libraries};

fn load_and_unload(name: &str, link: impl FnOnce(Program) -> Program) {
    let loader = Program::of(&["plugin/loader.c"]).without(&["host.c"]);
    let loader = loader.build(&format!("{name}-loader"));
    let plugin = link(Program::of(&["plugin/plugin.cc", "fixtures.c"]).link(["-shared"]));
    let plugin = plugin.build(name);
    for habit in ["tidy", "untidy", "late", "late and untidy"] {
        check(Command::new(&loader).arg(&plugin).env("PLUGIN_HABIT", habit));
    }
}

#[test]
fn a_plugin_that_brings_the_shared_library() {
    load_and_unload("plugin", |plugin| plugin.link_ours());
}

#[test]
fn a_plugin_with_a_hidden_copy() {
    load_and_unload("static-plugin", |plugin| {
        plugin.link_static(libraries()).link(["-Wl,--exclude-libs,ALL"])
    });
}
