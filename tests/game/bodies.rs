//! What hits look like, and creatures from a mod, in the real game.

use std::fs;
use std::path::PathBuf;

use image::RgbImage;

use crate::harness::{run, share_changed, vector};

const FIELD: &str = "hud off\nweather clear\nteleport 30 0 30\nlook 180 90\nwait 1\n";
const FLAGS: [&str; 4] = ["--tier", "low", "--size", "640x360"];

fn count(picture: &RgbImage, matches: fn([i32; 3]) -> bool) -> usize {
    picture.pixels().filter(|pixel| matches(pixel.0.map(i32::from))).count()
}

#[test]
fn blood_shows_unless_it_is_turned_off() {
    let red_pixels = |blood: &str| {
        let script = format!(
            "{FIELD}set camera.blood {blood}\ngive carbine\nequip carbine\nwait 1\nlook 180 97\n\
             spawn zombie 30 0 33\nwait 0.1\nscreenshot before.png\ntap fire\nwait 0.15\nscreenshot after.png\n"
        );
        let output = run(&FLAGS, &script);
        let is_blood = |[red, green, blue]: [i32; 3]| red > 60 && red > 2 * green && red > 2 * blue;
        let [before, after] =
            ["before", "after"].map(|name| count(&output.picture(name), is_blood));
        after.saturating_sub(before)
    };
    let [on, off] = ["on", "off"].map(red_pixels);
    assert!(on > 20 && off < on / 4, "{on} {off}");
}

#[test]
fn a_magazine_fired_into_the_ground_at_arms_length_leaves_most_of_the_view_clear() {
    let script = format!(
        "{FIELD}give carbine\nequip carbine\npress prone\nwait 2\nlook 180 115\nwait 0.5\nscreenshot before.png\n{}\
         wait 0.2\nscreenshot after.png\n",
        "tap fire\nwait 0.1\nlook 180 115\n".repeat(25)
    );
    let output = run(&FLAGS, &script);
    let changed = share_changed(&output.picture("before"), &output.picture("after"), 30);
    assert!((0.001..0.25).contains(&changed), "{changed}");
}

#[test]
#[ignore = "needs NIGHTGLASS_SAMPLES"]
fn two_public_samples_walk_in_the_game_from_a_mod() {
    let samples = PathBuf::from(
        std::env::var_os("NIGHTGLASS_SAMPLES").expect("NIGHTGLASS_SAMPLES is not set"),
    );
    let data = tempfile::tempdir().unwrap();
    let folder = data.path().join("mods/zoo/creatures");
    fs::create_dir_all(&folder).unwrap();
    for (id, sample, settings) in [
        (
            "fox",
            "gltf/Fox/glTF-Binary/Fox.glb",
            "kind = 'animal'\nheight = 0.7\nclips = { walk = 'Walk', run = 'Run' }",
        ),
        (
            "rogue",
            "modder/kaykit-adventurers/Rogue.glb",
            "kind = 'walker'\nheight = 1.8\nclips = { walk = 'Walking_A', run = 'Running_A' }",
        ),
    ] {
        fs::copy(samples.join(sample), folder.join(format!("{id}.glb"))).unwrap();
        fs::write(folder.join(format!("{id}.toml")), format!("file = '{id}.glb'\n{settings}"))
            .unwrap();
    }
    let script = format!(
        "{FIELD}screenshot empty.png\nspawn fox 30 0 32\nwait 0.3\nscreenshot near.png\nwait 2\nscreenshot fled.png\n\
         look 0 90\nspawn rogue 30 0 20\nwait 0.5\nstate\nscreenshot far.png\nwait 2\nstate\nscreenshot close.png\n"
    );
    let output =
        run(&[&FLAGS[..], &["--data-dir", data.path().to_str().unwrap()]].concat(), &script);
    let is_orange = |[red, green, blue]: [i32; 3]| red > green + 20 && green > blue + 50;
    let [empty, near, fled] =
        ["empty", "near", "fled"].map(|name| count(&output.picture(name), is_orange));
    assert!(near > empty + 30 && fled < empty + (near - empty) / 4, "{empty} {near} {fled}");

    // A walker chases at 3 m/s.
    let [from, to] =
        [0, 1].map(|line| vector(&output.lines()[line]["world"]["near_zombies"][0]["position"]));
    assert!((to.z - from.z - 6.0).abs() < 0.5, "{from} {to}");
    assert!(share_changed(&output.picture("far"), &output.picture("close"), 30) > 0.01);
}
