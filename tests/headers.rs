//! The committed headers are what cbindgen makes of `src/ffi`. `make headers` rewrites them.

use cbindgen::{Bindings, Builder, Config};
use std::path::Path;
use std::{env, fs};

fn read(path: &str) -> String {
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn generate(sources: &[&str], adjust: impl FnOnce(&mut Config)) -> Bindings {
    let mut config = Config::from_file("src/ffi/header/cbindgen.toml").unwrap();
    adjust(&mut config);
    let builder = sources.iter().fold(Builder::new().with_config(config), Builder::with_src);
    builder.generate().unwrap()
}

/// Adds the guard here, because cbindgen would put the C++ trailer outside its own.
fn check(name: &str, bindings: &Bindings) {
    let mut body = Vec::new();
    bindings.write(&mut body);
    let guard = format!("{}_", name.to_uppercase().replace('.', "_"));
    let header = format!(
        "/* Made from src/ffi by `make headers`. Do not edit. */\n\n\
         #ifndef {guard}\n#define {guard}\n\n{}\n\n#endif /* {guard} */\n",
        String::from_utf8(body).unwrap().trim()
    );
    let path = Path::new("include").join(name);
    if env::var_os("UPDATE_HEADERS").is_some() {
        fs::write(&path, &header).unwrap();
    }
    assert!(read(path.to_str().unwrap()) == header, "{name} is stale: run `make headers`");
}

#[test]
fn headers_match_the_source() {
    let extensions = generate(&["src/ffi/ext/mod.rs", "src/observe/counters.rs"], |config| {
        config.export.rename.insert("Counters".into(), "pthreadpool_counters".into());
        config
            .export
            .rename
            .insert("pthreadpool_executor".into(), "struct pthreadpool_executor".into());
        config.includes = vec!["pthreadpool.h".into()];
        config.after_includes = Some(read("src/ffi/header/ext_preamble.h").trim_end().into());
    });
    check("pthreadpool_ext.h", &extensions);

    let main = generate(&["src/ffi/mod.rs"], |config| {
        config.sys_includes = ["stdbool.h", "stddef.h", "stdint.h"].map(String::from).into();
        config.after_includes = Some(read("src/ffi/header/preamble.h").trim_end().into());
        config.trailer = Some(read("src/ffi/header/trailer.hpp"));
        let functions = extensions.functions.iter().map(|function| function.path.to_string());
        let constants = extensions.constants.iter().map(|constant| constant.path.to_string());
        let types = extensions.items.iter().map(|item| item.deref().path().to_string());
        config.export.exclude = functions.chain(constants).chain(types).collect();
    });
    check("pthreadpool.h", &main);
}
