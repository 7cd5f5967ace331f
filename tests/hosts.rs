//! The adapters, `PTHREADPOOL_HOST` and the examples, on the real hosts.

mod support;

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use support::{
    PYTHON, Program, check, libraries, on_onnxruntime, preloaded, root, run, write_model,
};

/// LLVM's runtime under GCC's code, through the entry points that it has for that.
const LIBOMP: &str = "-l:libomp.so.5";
const LIBGOMP: &str = "-lgomp";
const MATCHES: &str = "the output matches the serial run's";

fn ours() -> PathBuf {
    libraries().join("libpthreadpool.so")
}

/// The suite's cases about loops run here too, on each adapter.
#[test]
fn adapters_on_openmp_tbb_and_eigen() {
    let suite = ["items_test.c", "float_test.c", "progress_test.c", "callers_test.c"];
    let program = Program::cases(&[&["hosts/adapters_test.cc"], &suite[..]].concat());
    let program = program.without(&["each_pool.c"]).in_cpp17().with_hosts().link_ours();
    let program = program.build("adapters");
    // On more threads than processors, a team that spins takes a time slice for each region.
    check(Command::new(&program).arg("ours").env("OMP_WAIT_POLICY", "passive"));
    let on_libomp = run(Command::new(&program)
        .args(["ours", "openmp_adapter"])
        .envs([("LD_PRELOAD", "libomp.so.5"), ("KMP_VERSION", "1")]));
    assert!(on_libomp.contains("LLVM OMP"), "{on_libomp}");
}

#[test]
fn adapter_on_onnx_runtime() {
    let program = Program::cases(&["hosts/onnxruntime_test.cc"]).with_examples().with_onnxruntime();
    let program = program.link_ours().build("onnxruntime-adapter");
    let model = write_model("onnxruntime-adapter", ["custom", "4", "8"]);
    check(on_onnxruntime(&program, &ours()).arg("ours").env("MODEL", model));
}

fn engine(name: &str, runtime: &str) -> PathBuf {
    Program::unchanged(&["hosts/engine.c", "process.c"])
        .flag("-fopenmp")
        .link(["-shared", runtime])
        .build(name)
}

/// Returns what the library wrote on stderr.
fn load(variable: &[u8], threads: &str, modules: &[&Path]) -> String {
    static LOADER: OnceLock<PathBuf> = OnceLock::new();
    let loader =
        LOADER.get_or_init(|| Program::unchanged(&["hosts/loader.c"]).build("engine-loader"));
    let mut command = preloaded(loader, &ours());
    command.arg(threads).args(modules).env("OMP_WAIT_POLICY", "passive");
    let output = command.env("PTHREADPOOL_HOST", OsStr::from_bytes(variable)).output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{command:?}: {}: {errors}", output.status);
    errors
}

#[test]
fn the_variable_finds_the_engines_own_runtime_although_it_is_private() {
    for (name, runtime, other) in
        [("engine-gomp", LIBGOMP, "libomp.so.5"), ("engine-omp", LIBOMP, "libgomp.so.1")]
    {
        let engine = engine(name, runtime);
        assert_eq!(load(b"openmp", "team", &[&engine]), "");
        assert_eq!(load(b"openmp", "team", &[Path::new(other), &engine]), "");
    }
}

#[test]
fn an_option_about_workers_wins_over_the_variable() {
    let program = Program::of(&["hosts/options.c", "fixtures.c", "process.c"]).link_ours();
    let program = program.link(["-Wl,--no-as-needed", LIBGOMP]).build("options-on-openmp");
    check(Command::new(program).env("PTHREADPOOL_HOST", "openmp"));
}

#[test]
fn the_variable_takes_what_people_type_and_names_what_it_cannot() {
    let engine = engine("engine-variable", LIBGOMP);
    for (value, threads) in [(" OpenMP\t\r\n", "team"), ("OFF ", "own"), ("", "own"), ("  ", "own")]
    {
        assert_eq!(load(value.as_bytes(), threads, &[&engine]), "", "{value:?}");
    }
    assert_eq!(
        load(b"tbb\n\xff", "own", &[&engine]),
        "pthreadpool: PTHREADPOOL_HOST takes off or openmp, not 'tbb\\n\\xff'; using off\n"
    );
    assert_eq!(
        load(b"openmp", "own", &[]),
        "pthreadpool: PTHREADPOOL_HOST is openmp, but no OpenMP runtime is loaded; using own threads\n"
    );
}

#[test]
fn the_onnx_runtime_example() {
    let program = Program::client(&["examples/onnxruntime/main.cc"]).with_onnxruntime().link_ours();
    let program = program.build("example-onnxruntime");
    let model = write_model("example-onnxruntime", ["custom", "40", "64"]);
    assert!(run(on_onnxruntime(&program, &ours()).arg(model)).contains(MATCHES));
}

#[test]
fn the_eigen_example() {
    let program = Program::client(&["examples/eigen.cc"]).with_xnnpack().with_hosts();
    assert!(run(&mut preloaded(&program.build("example-eigen"), &ours())).contains(MATCHES));
}

#[test]
fn the_pytorch_example() {
    let python = |host| {
        let mut command = preloaded(Path::new(PYTHON), &ours());
        command.arg("-B").env("PYTHONPATH", root().join("examples")).env("PTHREADPOOL_HOST", host);
        command
    };
    let list_threads = "import pathlib, pytorch, torch\n\
        torch.set_num_threads(2); pytorch.build_network(40, 64)()\n\
        print(*(name.read_text() for name in pathlib.Path('/proc/self/task').glob('*/comm')))";
    for (host, starts_threads) in [("openmp", false), ("off", true)] {
        assert!(run(python(host).arg(root().join("examples/pytorch.py"))).contains(MATCHES));
        let threads = run(python(host).args(["-c", list_threads]));
        assert_eq!(threads.contains("pthreadpool"), starts_threads, "{host}: {threads}");
    }
}
