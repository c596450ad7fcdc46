//! What pieces cost as their number grows: `cargo bench --features bench --bench building`.

use criterion::{Criterion, criterion_group, criterion_main};
use nightglass::BuildingBench;

fn building(criterion: &mut Criterion) {
    for built in [500, 50_000] {
        let mut fixture = BuildingBench::new(built).expect("a township");
        // A validator that refused early would win.
        println!(
            "{} of 500 placements are valid",
            (0..500).filter(|_| fixture.validate_next()).count()
        );
        criterion.bench_function(&format!("validate among {built}"), |bench| {
            bench.iter(|| fixture.validate_next())
        });
        for falling in [10, 100, 1000] {
            criterion.bench_function(&format!("{falling} fall among {built}"), |bench| {
                bench.iter_custom(|runs| {
                    (0..runs).map(|_| fixture.time_collapse(falling).expect("a collapse")).sum()
                })
            });
        }
    }
    for ticks_per_frame in [1, 4] {
        let mut times = BuildingBench::time_streaming(5000, ticks_per_frame).expect("a game");
        times.sort_by(f32::total_cmp);
        let fps = 60 / ticks_per_frame;
        let median = times[times.len() / 2];
        let worst = times[times.len() - 1];
        println!(
            "streaming 5000 at {fps} fps: {} frames, median {median:.2} ms, worst {worst:.2} ms",
            times.len()
        );
    }
}

criterion_group!(benches, building);
criterion_main!(benches);
