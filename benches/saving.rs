//! What saving and starting cost as a world grows: `cargo bench --features bench --bench saving`.
//!
//! The worlds take turns, so that a noisy disk treats them alike.

use std::time::Duration;

use nightglass::SavingBench;

/// Each world has this many pieces and past players.
const SIZES: [(usize, u64); 3] = [(1000, 100), (100_000, 100), (1000, 50_000)];
const SAVES: usize = 200;
const STARTS: usize = 15;

fn summarize(mut times: Vec<Duration>) -> String {
    times.sort();
    let milliseconds = |index: usize| times[index].as_secs_f64() * 1000.0;
    let [median, p99, worst] =
        [times.len() / 2, times.len() * 99 / 100, times.len() - 1].map(milliseconds);
    format!("median {median:.3} ms, p99 {p99:.3}, worst {worst:.3}")
}

fn main() -> anyhow::Result<()> {
    let dir = tempfile::tempdir()?;
    let mut games = Vec::new();
    for (pieces, players) in SIZES {
        let path = dir.path().join(format!("{pieces}-{players}.world"));
        games.push((SavingBench::new(&path, pieces, players)?, path));
    }
    let mut times: [[Vec<Duration>; 3]; SIZES.len()] = Default::default();
    for _ in 0..SAVES {
        for ((game, _), [ticks, saves, _]) in games.iter_mut().zip(&mut times) {
            let [in_the_tick, in_all] = game.time_save_after_one_change()?;
            ticks.push(in_the_tick);
            saves.push(in_all);
        }
    }
    for _ in 0..STARTS {
        for ((game, _), [.., starts]) in games.iter_mut().zip(&mut times) {
            starts.push(game.time_start()?);
        }
    }
    for (((pieces, players), (_, path)), [ticks, saves, starts]) in
        SIZES.iter().zip(games).zip(times)
    {
        println!("{pieces} pieces, {players} past players, {} kB", path.metadata()?.len() / 1000);
        println!("  a save, of its tick: {}", summarize(ticks));
        println!("  a save, in all:      {}", summarize(saves));
        println!("  a start:             {}", summarize(starts));
    }
    let ticks = SavingBench::time_saves_on_full_server(&dir.path().join("full.world"), SAVES)?;
    println!("100 players and the ground full\n  a save, of its tick: {}", summarize(ticks));
    Ok(())
}
