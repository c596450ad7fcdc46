//! Wardrobe files, and what clothes and characters look like.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use crate::harness::{ProgramOutput, launch, run, share_changed};

fn wardrobe(verb: &str, paths: &[&Path]) -> ProgramOutput {
    let words = verb.split(' ').chain(paths.iter().map(|path| path.to_str().unwrap()));
    launch(&["wardrobe"].into_iter().chain(words).collect::<Vec<_>>(), "", &[])
}

#[test]
#[ignore = "needs NIGHTGLASS_SAMPLES"]
fn each_public_sample_wardrobe_gives_its_expected_value_or_names_its_fault() {
    let samples = PathBuf::from(std::env::var_os("NIGHTGLASS_SAMPLES").unwrap()).join("wardrobe");
    let all: Value =
        serde_json::from_slice(&fs::read(samples.join("expected.json")).unwrap()).unwrap();
    let dir = tempfile::tempdir().unwrap();
    for (name, expected) in all.as_object().unwrap() {
        let path = samples.join(name);
        let out = dir.path().join(name);
        let shown = wardrobe("show --json", &[&path]);
        let converted = wardrobe("convert", &[&path, &out]);
        if expected == "error" {
            let cause = name
                .trim_end_matches(".dat")
                .replace('-', " ")
                .replace("bytes ", "")
                .replace(" version", "");
            assert!(
                shown.errors.rsplit(".dat").next().unwrap().contains(&cause),
                "{}",
                shown.errors
            );
            assert_eq!((shown.code, converted.code, out.exists()), (Some(1), Some(1), false));
        } else {
            assert_eq!(shown.succeeded().lines()[0], *expected, "{name}");
            assert_eq!(
                fs::read(&out).unwrap() == fs::read(&path).unwrap(),
                expected["version"] == 7
            );
        }
    }
}

#[test]
fn a_wardrobe_is_exported_from_one_world_and_imported_into_another() {
    let dir = tempfile::tempdir().unwrap();
    let [from, to, file] = ["from", "to", "Clothing.dat"].map(|name| dir.path().join(name));
    let play = |world: &Path, script: &str| {
        run(&["--name", "Ash", "--world", world.to_str().unwrap()], script).lines()
    };
    let worn =
        play(&from, "mode survival\ngive gas_mask\nwear gas_mask\ntoggle mythic\nstate").remove(0);
    play(&to, "mode survival");
    assert!(wardrobe("export", &[&from, Path::new("Birch"), &file]).errors.contains("Ash (1)"));
    wardrobe("export", &[&from, Path::new("ash"), &file]).succeeded();
    assert!(wardrobe("show", &[&file]).out.contains("gas_mask, quality 100, state [100]"));
    wardrobe("import", &[&to, Path::new("1"), &file]).succeeded();
    let after = play(&to, "state").remove(0);
    assert_eq!(
        [&after["wardrobe"], &after["toggles"]],
        [&worn["wardrobe"], &json!({"cosmetic": true, "skin": true, "mythic": false})]
    );
}

#[test]
fn sleeves_skins_and_the_shooting_hand_show_in_first_person_and_the_preview() {
    let steps = [
        "",
        "give raincoat\nwear raincoat",
        "character skin.carbine arctic_carbine",
        "character hand left",
    ];
    let shots = (0..).zip(steps).map(|(number, step)| {
        format!("{step}\nwait 2\nscreenshot own{number}.png\ninventory on\nscreenshot preview{number}.png\ninventory off\n")
    });
    let script =
        format!("hud off\ngive carbine\nequip carbine\nlook 0 40\n{}", shots.collect::<String>());
    let outcome = run(&["--size", "480x360", "--tier", "low"], &script);
    for (number, step) in steps.iter().enumerate().skip(1) {
        let changed = |name: &str, [x, y, width, height]: [u32; 4]| {
            let [before, after] = [number - 1, number].map(|index| {
                image::imageops::crop_imm(
                    &outcome.picture(&format!("{name}{index}")),
                    x,
                    y,
                    width,
                    height,
                )
                .to_image()
            });
            share_changed(&before, &after, 40)
        };
        let shares = [changed("own", [0, 200, 480, 160]), changed("preview", [50, 50, 90, 150])];
        assert!(shares.iter().all(|share| *share > 0.01), "{step}: {shares:?}");
    }
}
