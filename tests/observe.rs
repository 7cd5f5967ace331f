//! The report and the trace of programs into which the library is preloaded. Perfetto's own trace
//! processor reads the traces.

mod support;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use support::{PYTHON, Program, benchmark, fetch, libraries, preloaded, root, run, scratch};

const REPORT: (&str, &str) = ("PTHREADPOOL_REPORT", " Yes ");

fn program() -> &'static Path {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    PROGRAM.get_or_init(|| Program::unchanged(&["observed/program.cc"]).build("observed"))
}

fn on_ours(program: &Path) -> Command {
    preloaded(program, &libraries().join("libpthreadpool.so"))
}

fn scene(name: &str) -> Command {
    let mut command = on_ours(program());
    command.arg(name);
    command
}

/// Of a command that succeeds.
fn errors(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{command:?}: {}: {errors}", output.status);
    errors
}

fn report(command: &mut Command) -> String {
    errors(command.envs([REPORT]))
}

/// The words of the rows under a title.
fn table<'a>(report: &'a str, title: &str) -> Vec<Vec<&'a str>> {
    let rows = report.lines().skip_while(|line| !line.contains(title)).skip(1);
    rows.take_while(|row| !row.is_empty()).map(|row| row.split_whitespace().collect()).collect()
}

/// Calls, shared, three times with their units, threads, speed-up and balance come before it.
const NAME: usize = 11;

/// Runs `command` with a trace. Returns its errors, and the files in the order of their names' lengths.
fn trace(command: &mut Command, name: &str) -> (String, Vec<PathBuf>) {
    let folder = tempfile::TempDir::with_prefix_in("run", scratch("traces")).unwrap().keep();
    let errors = errors(command.env("PTHREADPOOL_TRACE", folder.join(name)));
    let mut files: Vec<_> =
        fs::read_dir(folder).unwrap().map(|file| file.unwrap().path()).collect();
    files.sort_by_key(|file| file.as_os_str().len());
    (errors, files)
}

/// What each query's rows are when joined. The trace must load without an error.
fn ask<const N: usize>(trace: &Path, queries: [&str; N]) -> [String; N] {
    let faults = "select name as x from stats where severity != 'info' and value > 0";
    let joined = |query: &&str| format!("select ifnull(group_concat(x, ';'), '') from ({query})");
    let answers = run(Command::new("node")
        .arg(root().join("tests/support/perfetto.js"))
        .args([&fetch("perfetto"), trace])
        .args([faults].iter().chain(&queries).map(joined)));
    let mut answers = answers.lines().map(String::from);
    assert_eq!(answers.next().unwrap(), "");
    queries.map(|_| answers.next().unwrap())
}

const CALLS: &str = "select name as x from slice where category = 'call' order by ts";

#[test]
fn without_a_call_the_report_gives_the_likely_cause() {
    assert_eq!(errors(&mut scene("loops")), "");
    let (nothing, pool) = (report(&mut scene("nothing")), report(&mut scene("pool")));
    assert!(nothing.starts_with("pthreadpool 0.") && nothing.contains(" in program (process "));
    assert!(nothing.contains("no pool was created") && pool.contains("1 with a count of 3"));
    for report in [nothing, pool] {
        assert!(report.contains("No call arrived") && report.contains("hidden copy"), "{report}");
    }
}

#[test]
fn the_report_has_the_pools_the_calls_and_the_tasks_by_name() {
    let report = report(&mut scene("loops"));
    for part in [
        "1 with a count of 2 (the caller and workers); 2 used",
        "2 with a count of 1",
        "1 shared, 6 inline, of which 1 had a NULL pool",
        "#2 void engine::Tile<5>  6/8 x 7/9",
    ] {
        assert!(report.contains(part), "{part}: {report}");
    }
    let row = |name| table(&report, "Costliest").into_iter().find(|row| row[NAME..] == [name]);
    let (lopsided, nap) = (row("lopsided").unwrap(), row("nap").unwrap());
    assert_eq!([lopsided[0], lopsided[1], lopsided[8]], ["1", "100%", "2.0"], "{report}");
    assert_eq!([nap[1], nap[8], nap[9], nap[10]], ["0%", "1.0", "1.0", "100%"], "{report}");
}

#[test]
fn a_stripped_task_has_the_offset_that_names_it_in_the_original() {
    let fixed =
        Program::unchanged(&["observed/program.cc"]).link(["-no-pie"]).build("observed-fixed");
    for program in [program(), &fixed] {
        let stripped = program.with_file_name("stripped");
        run(Command::new("strip").arg("-o").arg(&stripped).arg(program));
        let report = report(on_ours(&stripped).arg("child"));
        let offset = table(&report, "Costliest")[0][NAME].strip_prefix("stripped+").expect(&report);
        let name = run(Command::new("addr2line").args(["-f", offset, "-e"]).arg(program));
        assert_eq!(name.lines().next(), Some("in_child_process"));
    }
}

#[test]
fn a_call_without_a_pool_inside_a_task_adds_no_time() {
    let report = report(&mut scene("nested"));
    let outer = table(&report, "Costliest").swap_remove(0);
    assert_eq!(outer[NAME], "calls_without_pool");
    assert!(report.contains(&format!("; {} {} in all", outer[2], outer[3])), "{report}");
}

#[test]
fn a_forked_child_reports_its_own_calls_if_it_has_any() {
    let report = report(&mut scene("fork"));
    let reports: Vec<_> = report.split("pthreadpool 0.").skip(1).collect();
    let names = |report| table(report, "Costliest").iter().map(|row| row[NAME]).collect::<Vec<_>>();
    let names: Vec<_> = reports.into_iter().map(names).collect();
    assert_eq!(names, [["in_child_process"], ["in_parent"]]);
}

#[test]
fn the_trace_has_tracks_calls_and_parts() {
    let (errors, files) = trace(&mut scene("loops"), "My Trace.json");
    assert!(errors.is_empty() && files.len() == 1 && files[0].ends_with("My Trace.json"));
    let slices = "from slice s join thread_track k on track_id = k.id join thread t using (utid)";
    let argument = |name| format!("extract_arg(s.arg_set_id, 'args.{name}')");
    let [shape, thread, steals, wake_ups] = ["shape", "thread", "steals", "wake_ups"].map(argument);
    let parts = format!("{slices} where category = 'part'");
    let [calls, shapes, tracks, sums, dropped] = ask(
        &files[0],
        [
            CALLS,
            &format!("select distinct {shape} as x {slices} order by ts"),
            &format!(
                "select distinct hex(t.name) || ' ' || {thread} || depth as x {parts} order by x"
            ),
            &format!("select (sum({steals}) > 0) || sum({wake_ups}) as x {parts}"),
            "select name as x from slice where name glob '*dropped*'",
        ],
    );
    let tile =
        "void engine::Tile<5>(void*, unsigned long, unsigned long, unsigned long, unsigned long)";
    assert_eq!(calls, format!("lopsided;{tile};{tile};{tile};nap;do_nothing;do_nothing"));
    assert_eq!(shapes, "8;6/8 x 7/9;1");
    let hex = |name: &str| name.bytes().map(|byte| format!("{byte:02X}")).collect::<String>();
    // The caller's part lies inside its call.
    assert_eq!(tracks, format!("{} 01;{} 10", hex("a\"b\\c\n\u{fffd}"), hex("pthreadpool")));
    assert_eq!([sums, dropped], ["11", ""]);
}

#[test]
fn a_full_trace_says_how_many_events_it_dropped() {
    let (_, files) = trace(&mut scene("flood"), "trace.json");
    let notice = "select name as x from slice where category is not 'call'";
    let [kept, notice] = ask(&files[0], ["select count() - 1 as x from slice", notice]);
    let dropped = 600_000 - kept.parse::<usize>().unwrap();
    assert_eq!(notice, format!("The trace is full: {dropped} later events were dropped"));
    fs::remove_file(&files[0]).unwrap();
}

#[test]
fn a_child_writes_a_file_of_its_own() {
    for name in ["fork", "orphan", "spawn"] {
        let (errors, files) = trace(&mut scene(name), "trace.json");
        let [parents, childs] = &files[..] else { panic!("{name}: {files:?}") };
        assert_eq!(ask(parents, [CALLS]), ["in_parent"], "{name}");
        let [calls, pid] = ask(childs, [CALLS, "select pid as x from process where pid != 0"]);
        assert!(calls == "in_child_process" && childs.ends_with(format!("trace.{pid}.json")));
        assert_eq!(errors.contains("is another process's"), name == "spawn", "{name}: {errors}");
    }
}

#[test]
fn a_forked_child_needs_no_lock_that_another_thread_held() {
    assert_eq!(trace(scene("fork_under_locks").envs([REPORT]), "trace.json").1.len(), 9);
}

#[test]
fn each_copy_of_the_library_in_a_process_has_its_file() {
    let copy = scratch("observed").join("copy.so");
    fs::copy(libraries().join("libpthreadpool.so"), &copy).unwrap();
    for name in ["trace.json", "%p.json"] {
        let (_, files) = trace(scene("second_copy").env("COPY", &copy), name);
        let calls: Vec<_> = files.iter().map(|file| ask(file, [CALLS])).collect();
        assert_eq!(calls, [["in_parent"], ["do_nothing"]]);
    }
}

#[test]
fn a_trace_on_stdout_follows_what_a_log_holds() {
    let mut log = tempfile::NamedTempFile::new().unwrap();
    writeln!(log, "earlier").unwrap();
    errors(
        scene("child")
            .env("PTHREADPOOL_TRACE", "/dev/stdout")
            .stdout(log.as_file().try_clone().unwrap()),
    );
    assert!(fs::read_to_string(log.path()).unwrap().starts_with("earlier\n{"));
}

#[test]
fn a_later_run_replaces_the_file_unless_the_name_has_the_process_id() {
    let (_, files) = trace(&mut scene("loops"), "trace");
    assert_eq!(errors(scene("child").env("PTHREADPOOL_TRACE", &files[0])), "");
    assert_eq!(ask(&files[0], [CALLS]), ["in_child_process"]);
    let (_, files) = trace(&mut scene("fork"), "%p");
    let is_number =
        |file: &PathBuf| file.file_name().unwrap().to_str().unwrap().parse::<u32>().is_ok();
    assert!(files.len() == 2 && files.iter().all(is_number), "{files:?}");
}

#[test]
fn a_path_that_cannot_be_written_gets_one_line() {
    let folder = tempfile::tempdir().unwrap();
    let unread = folder.path().join("pipe");
    run(Command::new("mkfifo").arg(&unread));
    for path in [&folder.path().join("no/such"), folder.path(), &unread, Path::new("/dev/full")] {
        let errors = errors(scene("loops").env("PTHREADPOOL_TRACE", path));
        let start = format!("pthreadpool: PTHREADPOOL_TRACE: cannot write '{}': ", path.display());
        assert!(errors.starts_with(&start) && errors.lines().count() == 1, "{errors}");
    }
}

#[test]
fn a_trace_goes_into_a_pipe_but_not_into_a_file_that_took_its_descriptor() {
    assert!(
        run(scene("child").env("PTHREADPOOL_TRACE", "/dev/stdout")).contains("in_child_process")
    );
    let mut reuse = scene("reuse");
    assert!(trace(&mut reuse, "trace.json").0.contains("cannot write"));
    assert_eq!(run(&mut reuse), "");
}

#[test]
fn a_failed_write_raises_no_signal() {
    let (_, files) = trace(scene("fail_writes").envs([REPORT]), "trace.json");
    assert_eq!(files[0].metadata().unwrap().len(), 10);
}

#[test]
fn the_report_and_the_trace_of_real_engines_agree() {
    let mut network = on_ours(&benchmark("networks").build("observed-network"));
    network.args("ours 2 free 0.01 mobilenet_v3 96".split(' '));
    let mut pytorch = on_ours(Path::new(PYTHON));
    pytorch.arg("-B").arg(root().join("examples/pytorch.py"));
    for mut engine in [network, pytorch] {
        let (report, files) = trace(engine.envs([REPORT]), "trace.json");
        let count = |invited| {
            format!(
                "select count() as x from slice where extract_arg(arg_set_id, 'args.invited') {invited}"
            )
        };
        let [shared, inline] = ask(&files[0], [&count("> 1"), &count("= 1")]);
        assert!(report.contains(&format!("Calls    {shared} shared, {inline} inline")), "{report}");
        assert!(
            report.lines().count() <= 24 && report.contains("XNNPACK") | report.contains("xnn")
        );
    }
}

#[test]
fn the_example_gives_each_operator_its_count() {
    let program = Program::client(&["examples/operator_threads.cc"]).with_xnnpack();
    let (_, files) = trace(&mut on_ours(&program.build("example-threads")), "trace.json");
    let [invited] = ask(
        &files[0],
        ["select extract_arg(arg_set_id, 'args.invited') as x from slice \
          where category = 'call' and extract_arg(arg_set_id, 'args.pool') != 0 order by ts"],
    );
    let invited: Vec<usize> = invited.split(';').map(|count| count.parse().unwrap()).collect();
    assert!(matches!(invited[..], [1..=4, 1, 1..=2, 1, 1..=4]), "{invited:?}");
    assert_eq!(invited[0] > 1, std::thread::available_parallelism().unwrap().get() > 1);
}
