//! `nightglass ballistics`, and the trials' records.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::harness::{launch, number, run};

fn table(flags: &str) -> Value {
    let arguments: Vec<&str> =
        ["ballistics", "--json"].into_iter().chain(flags.split(' ')).collect();
    launch(&arguments, "", &[]).succeeded().lines().remove(0)
}

#[test]
#[ignore = "needs NIGHTGLASS_SAMPLES"]
fn each_public_sample_load_flies_within_one_percent_of_an_outside_solver() {
    let samples = PathBuf::from(std::env::var_os("NIGHTGLASS_SAMPLES").unwrap());
    let all: Value =
        serde_json::from_slice(&fs::read(samples.join("ballistics/expected.json")).unwrap())
            .unwrap();
    let mut worst: f32 = 0.0;
    for load in all["loads"].as_array().unwrap() {
        let flown = table(&format!(
            "--drag {} --bc {} --muzzle {} --zero {} --sight-height 0.05 --wind 4",
            load["drag_model"].as_str().unwrap(),
            load["bc_lb_per_in2"],
            load["muzzle_m_s"],
            load["zero_m"]
        ));
        let [ours, theirs] = [&flown, load].map(|it| it["rows"].as_array().unwrap());
        assert_eq!(ours.len(), theirs.len());
        for (ours, theirs) in ours.iter().zip(theirs) {
            for column in ["range_m", "time_s", "speed_m_s", "drop_m", "wind_drift_m"] {
                let error = (number(&ours[column]) / number(&theirs[column]) - 1.0).abs();
                assert!(error < 0.01, "{}: {column} of {ours} against {theirs}", load["id"]);
                worst = worst.max(error);
            }
            assert!((number(&ours["hold_mrad"]) - number(&theirs["hold_mrad"])).abs() < 0.05);
        }
    }
    println!("the worst error is {worst}");
}

#[test]
fn a_gun_flies_its_rounds_and_wrong_usage_is_named() {
    assert_eq!(table("--gun marksman_rifle"), table("--drag g7 --bc 0.243 --muzzle 790"));
    assert!(number(&table("--gun pistol --wind -4")["rows"][0]["wind_drift_m"]) < 0.0);
    for (flags, code, words) in [
        ("--gun axe", 1, "not a gun"),
        ("--gun bolt_riffle", 1, "bolt_rifle"),
        ("--drag G2 --bc 0.2 --muzzle 800", 2, "G1 and G7"),
        ("--drag G1 --bc 0 --muzzle 800", 2, "0.02"),
        ("--drag G1 --bc 0.2", 2, "--muzzle"),
        ("--drag G1 --bc 0.02 --muzzle 20 --zero 5000", 1, "never reaches"),
    ] {
        let arguments: Vec<&str> = ["ballistics"].into_iter().chain(flags.split(' ')).collect();
        let outcome = launch(&arguments, "", &[]);
        assert!(
            outcome.code == Some(code) && outcome.errors.contains(words),
            "{flags}: {}",
            outcome.errors
        );
    }
}

#[test]
fn a_rangefinder_gives_the_slant_and_the_level_distance() {
    let script = "give rangefinder\nequip rangefinder\nlook 0 120\npress aim\npress hold_breath\nwait 1\nstate";
    let measured = &run(&[], script).lines()[0]["weapon"]["measured"];
    // The eye is 1.75 m up, and looks 30° down.
    assert!(
        (number(&measured["slant"]) - 3.5).abs() < 0.1
            && (number(&measured["level"]) - 3.03).abs() < 0.1,
        "{measured}"
    );
}

#[test]
fn a_stage_s_best_score_is_kept_for_the_next_game() {
    let data = tempfile::tempdir().unwrap();
    let flags = ["--data-dir", data.path().to_str().unwrap()];
    let mut script = String::from("mode trials\ntrial 7\npress aim\n");
    for [x, z] in [[-3.0, -30.0], [5.0, -50.0], [9.0, -55.0_f32]] {
        let pitch = 90.0 + (0.5 / x.hypot(z)).atan().to_degrees();
        script += &format!("wait 2\nlook {} {pitch}\ntap fire\n", x.atan2(-z).to_degrees());
    }
    let trial = &run(&flags, &(script + "wait 1\nstate")).lines()[0]["trial"];
    assert_eq!(trial["score"], 100, "{trial}");
    let lines = run(&flags, "mode trials\nwait 0.1\nstate\ntrial 7\nstate").lines();
    assert_eq!(
        [&lines[0]["trial"]["best_score"], &lines[1]["trial"]["best_score"]],
        [&Value::Null, &100.into()]
    );
}
