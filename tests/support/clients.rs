//! Programs on XNNPACK, ONNX Runtime and PyTorch.

use super::{HOST, Program, fetch, link_shared, preloaded, root, run, scratch};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Debian's, which has its PyTorch and ONNX.
pub const PYTHON: &str = "/usr/bin/python3";

impl Program {
    /// From these files of the project, with what the examples and benchmarks include.
    pub fn client(files: &[&str]) -> Self {
        let paths: Vec<_> = files.iter().map(|file| format!("../{file}")).collect();
        Self::of(&paths.iter().map(String::as_str).collect::<Vec<_>>()).with_examples()
    }

    pub fn with_examples(self) -> Self {
        self.in_cpp17().headers(root().join("examples"))
    }

    /// Also links the pool inside ExecuTorch, for a preloaded one to replace.
    pub fn with_xnnpack(self) -> Self {
        let xnnpack = fetch("xnnpack");
        let names = ["executorch_backend_xnnpack", "executorch_threadpool", "m"];
        self.headers(xnnpack.join("include")).link(link_shared(&xnnpack.join("lib"), &names))
    }

    /// Runs only through [`on_onnxruntime`].
    pub fn with_onnxruntime(self) -> Self {
        let folder = fetch("onnxruntime");
        let libraries = ["libonnxruntime.so", "libXNNPACK.so"];
        self.headers(folder.join("usr/include"))
            .headers(folder.join("usr/include/onnxruntime"))
            .link(libraries.map(|name| folder.join("libraries").join(name).display().to_string()))
            // They need a newer libc than the linker knows.
            .link(["-Wl,--allow-shlib-undefined"])
    }

    /// GCC's OpenMP, oneTBB and Eigen.
    pub fn with_hosts(self) -> Self {
        self.headers("/usr/include/eigen3".into()).flag("-fopenmp").link(["-fopenmp", "-ltbb"])
    }
}

/// Runs `program` on the loader and the libraries that ONNX Runtime was built for, and on `pool`.
pub fn on_onnxruntime(program: &Path, pool: &Path) -> Command {
    let libraries = fetch("onnxruntime").join("libraries");
    let name = if HOST.starts_with("x86_64") { "x86-64.so.2" } else { "aarch64.so.1" };
    let mut command = preloaded(&libraries.join(format!("ld-linux-{name}")), pool);
    command.arg("--library-path").arg(libraries).arg(program);
    command
}

/// Has `examples/onnxruntime/model.py` write a model into the scratch folder `folder`.
pub fn write_model(folder: &str, arguments: [&str; 3]) -> PathBuf {
    let model = scratch(folder).join(arguments.join("-") + ".onnx");
    let script = root().join("examples/onnxruntime/model.py");
    run(Command::new(PYTHON).arg(script).args(arguments).arg(&model));
    model
}

/// A program of `benches/c`, for a pool to be preloaded into.
pub fn benchmark(name: &str) -> Program {
    let of = |files: &[&str]| {
        let paths: Vec<_> = files.iter().map(|file| format!("benches/c/{file}")).collect();
        let paths: Vec<_> = paths.iter().map(String::as_str).collect();
        Program::client(&[&paths[..], &["benches/c/measure.c", "benches/c/round_trip.c"]].concat())
    };
    let upstream = || link_shared(&fetch("upstream").join("lib"), &["pthreadpool"]);
    match name {
        "networks" => of(&["networks.c", "graph.c", "mobilenet.c", "transformer.c"]).with_xnnpack(),
        "loops" => of(&["loops.c"]).link(upstream()),
        "beside" => of(&["beside.cc"]).with_xnnpack().with_hosts(),
        // Where a short loop lies in its cache line must not decide the contest.
        "gather" => of(&["gather.cc"]).flag("-falign-loops=64").with_hosts().link(upstream()),
        "onnxruntime" => of(&["onnxruntime.cc"]).with_onnxruntime().link(upstream()),
        "measure" => of(&[]).link(["-shared"]),
        _ => unreachable!("{name}"),
    }
}

/// Builds a library that runs pthreadpool's loops on another pool, from `benches/c/peers`.
pub fn peer(name: &str) -> PathBuf {
    let library = Program::client(&[&format!("benches/c/peers/{name}.cc")]).link(["-shared"]);
    let library = match name {
        "openmp" => library.flag("-fopenmp").link(["-fopenmp"]),
        "tbb" => library.link(["-ltbb"]),
        "forkunion" => library.headers(fetch(name).join("include")),
        "highway" => (library.headers(fetch(name).join("include")))
            .link(link_shared(&fetch(name).join("lib"), &["hwy_contrib", "hwy"])),
        _ => library,
    };
    library.build(&format!("peers/{name}"))
}
