//! Shows that the models bite: takes each ordering out of the real code in turn, and runs them.

use pthreadpool_model::weakening::CAUGHT;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

/// The orderings whose loss no model catches, by file, kind and a part of their line.
/// `src/schedule/README.md` says why each stands.
const UNCAUGHT: &[(&str, &str, &str)] = &[
    ("door.rs", "Acquire", "try_update(Acquire, Relaxed, enter)"),
    ("share.rs", "Acquire", "swap(0, AcqRel)"),
    ("share.rs", "Release", "swap(0, AcqRel)"),
    ("presence.rs", "Release", "store(state, Release)"),
    ("presence.rs", "Acquire", "compare_exchange(from, to, Acquire"),
];

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let expand = |path: PathBuf| if path.is_dir() { rust_files(&path) } else { vec![path] };
    paths.flat_map(expand).filter(|path| path.extension().is_some_and(|e| e == "rs")).collect()
}

/// The kinds of ordering on a line. An `AcqRel` has two.
fn kinds(line: &str) -> impl Iterator<Item = &'static str> {
    let is_code = !line.starts_with("//") && !line.starts_with("use ");
    ["Acquire", "Release", "SeqCst"].into_iter().filter(move |&kind| {
        is_code && (line.contains(kind) || kind != "SeqCst" && line.contains("AcqRel"))
    })
}

/// The model that fails without the ordering at `site`, if any does.
fn catcher(site: &str) -> Option<String> {
    let mut models = Command::new(env::current_exe().unwrap());
    let output = models.env("WEAKEN", site).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(matches!(output.status.code(), Some(0 | CAUGHT)), "{site}: {errors}");
    errors.split_whitespace().nth(1).map(String::from)
}

#[test]
#[ignore = "runs the models once for each ordering: make weaken"]
fn weakening_an_ordering_fails_a_model() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../src");
    let mut files =
        ["helpers", "pool", "schedule"].map(|part| rust_files(&source.join(part))).concat();
    files.sort();
    let (mut uncaught, mut surprises) = (0, Vec::new());
    for path in files {
        let file = path.strip_prefix(&source).unwrap().to_str().unwrap();
        for (number, line) in (1..).zip(fs::read_to_string(&path).unwrap().lines().map(str::trim)) {
            for kind in kinds(line) {
                let site = format!("{file}:{number}:{kind}");
                let catcher = catcher(&site);
                println!("{site:40} {}", catcher.as_deref().unwrap_or("not caught"));
                let is_listed = UNCAUGHT.iter().any(|known| {
                    file.ends_with(known.0) && kind == known.1 && line.contains(known.2)
                });
                uncaught += usize::from(catcher.is_none());
                if is_listed == catcher.is_some() {
                    surprises.push(site);
                }
            }
        }
    }
    assert_eq!((surprises, uncaught), (Vec::new(), UNCAUGHT.len()));
}
