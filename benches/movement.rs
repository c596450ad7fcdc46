//! A player's step beside rapier's stock controller: `cargo bench --features bench --bench movement`.

use criterion::{Criterion, criterion_group, criterion_main};
use nightglass::MovementBenchmark;

fn movement(criterion: &mut Criterion) {
    const STEPS: u16 = 64_000;
    let mut fixture = MovementBenchmark::new().expect("the island");
    let mut group = criterion.benchmark_group("island step");
    for (name, step) in [
        ("player", MovementBenchmark::step_player as fn(&mut MovementBenchmark) -> f32),
        ("rapier", MovementBenchmark::step_rapier),
    ] {
        // A controller that had got stuck would win.
        let speed = (0..STEPS).map(|_| step(&mut fixture)).sum::<f32>() / f32::from(STEPS) * 60.0;
        println!("{name} walks at {speed:.2} m/s");
        group.bench_function(name, |bench| bench.iter(|| step(&mut fixture)));
    }
}

criterion_group!(benches, movement);
criterion_main!(benches);
