//! The CPU's part of a frame: `cargo bench --features bench`.

use criterion::{Criterion, criterion_group, criterion_main};
use nightglass::FrameBench;

fn frame(criterion: &mut Criterion) {
    for scenario in ["range", "scope-dual", "forest", "horde"] {
        let mut group = criterion.benchmark_group(scenario);
        for (name, is_software) in [("plan-gpu", false), ("plan-software", true)] {
            let mut fixture = FrameBench::new(scenario, is_software).expect("a built-in scenario");
            if !is_software {
                group.bench_function("build", |bench| bench.iter(|| fixture.build_frame()));
            }
            // A filter may have left out the stage before this one.
            fixture.build_frame();
            group.bench_function(name, |bench| bench.iter(|| fixture.plan()));
        }
    }
}

fn flight_recorder(criterion: &mut Criterion) {
    let mut fixture = FrameBench::new("walk", false).expect("a built-in scenario");
    criterion.bench_function("flight-recorder", |bench| bench.iter(|| fixture.record_frame()));
}

criterion_group!(benches, frame, flight_recorder);
criterion_main!(benches);
