//! The CPU's part of a frame: `cargo bench --features bench`.

use criterion::{Criterion, criterion_group, criterion_main};
use nightglass::FrameBench;

fn frame(criterion: &mut Criterion) {
    for scenario in ["range", "scope-dual", "forest", "island"] {
        let mut fixture = FrameBench::new(scenario).expect("a built-in scenario");
        let mut group = criterion.benchmark_group(scenario);
        group.bench_function("build", |bench| bench.iter(|| fixture.build_frame()));
        // A filter may have left out the stages before the one that is wanted.
        fixture.build_frame();
        group.bench_function("plan", |bench| bench.iter(|| fixture.plan()));
        fixture.plan().expect("a plan");
        group.bench_function("cull", |bench| bench.iter(|| fixture.cull(false)));
        group.bench_function("cull-software", |bench| bench.iter(|| fixture.cull(true)));
    }
}

criterion_group!(benches, frame);
criterion_main!(benches);
