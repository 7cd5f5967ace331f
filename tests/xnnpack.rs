//! Real networks on current XNNPACK give the serial run's bits with our pool preloaded.

mod support;

use support::{benchmark, libraries, preloaded, run};

#[test]
fn networks_match_the_serial_run() {
    let program = benchmark("networks").build("xnnpack");
    for network in [
        "mobilenet_v2 64",
        "mobilenet_v2_int8 64",
        "mobilenet_v3 96",
        "encoder 13 64 2",
        "encoder_int8 13 64 2",
        "decoder 40 128 2",
        "generation 40 128 2",
    ] {
        let hash = |threads: &str, situation: &str| {
            let mut command = preloaded(&program, &libraries().join("libpthreadpool.so"));
            let report =
                run(command.args(["ours", threads, situation, "0.05"]).args(network.split(' ')));
            report.split_whitespace().last().unwrap().to_owned()
        };
        let serial = hash("0", "free");
        for (threads, situation) in [("1", "free"), ("2", "free"), ("8", "free"), ("2", "twice")] {
            assert_eq!(hash(threads, situation), serial, "{network} on {threads} threads");
        }
    }
}
