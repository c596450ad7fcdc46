//! Building with ordinary input.

use serde_json::json;

use crate::harness::{each, root, run, vector};

#[test]
fn a_script_builds_a_two_storey_house_walks_through_it_and_finds_it_whole_after_a_restart() {
    let dir = tempfile::tempdir().unwrap();
    let world = dir.path().join("a.world");
    let flags = ["--world", world.to_str().unwrap()];
    let script = std::fs::read_to_string(root().join("assets/scripts/house.txt")).unwrap();
    let lines = run(&flags, &(script + "pieces")).lines();
    let [hall, upstairs, outside] =
        [0, 1, 2].map(|index| vector(&lines[index]["player"]["position"]));
    assert!((upstairs.y - hall.y - 3.2).abs() < 0.02 && outside.y == 0.0, "{upstairs} {outside}");

    let pieces = lines[3]["pieces"].as_array().unwrap();
    let count = |ending: &str| {
        pieces.iter().filter(|piece| piece["item"].as_str().unwrap().ends_with(ending)).count()
    };
    assert_eq!(
        ["floor", "pillar", "stairs", "hatch", "roof", "door"].map(count),
        [4, 16, 1, 1, 7, 1]
    );
    assert_eq!((pieces.len(), &lines[2]["inventory"]), (48, &json!([])));
    assert_eq!(run(&flags, "pieces").lines()[0], lines[3]);
}

#[test]
fn a_piece_stands_a_second_after_the_click_at_any_frame_rate() {
    let script = "teleport 70 0 36\ngive wood_floor\nequip wood_floor\nlook 0 108\ntap fire\n\
                  wait 0.95\nstate\nwait 0.1\nstate";
    for fps in ["30", "60", "144", "240"] {
        assert_eq!(each(&run(&["--fps", fps], script).lines(), "/world/pieces"), json!([0, 1]));
    }
}
