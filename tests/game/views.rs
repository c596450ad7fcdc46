//! The profiler's views, and the settings that change the picture.

use glam::Vec3;

use crate::harness::{drawing_passes, launch, mean_color, number, rifle_with, run, share_changed};

const SMALL: [&str; 2] = ["--size", "160x90"];

#[test]
fn every_passs_output_can_be_shown_and_the_other_passes_still_run() {
    let flags = [&SMALL[..], &["--tier", "ultra", "--set", "graphics.scope_quality=low"]].concat();
    let scene = rifle_with("night_scope_6x") + "hud off\npress aim\nwait 1\npasses\n";
    let plain = run(&flags, &scene).lines().remove(0);
    // The last two draw straight to the screen.
    let names = drawing_passes(&plain);
    let shown = &names[..names.len() - 2];
    let views: String = shown.iter().map(|name| format!("view {name}\npasses\n")).collect();
    for (name, line) in shown.iter().zip(&run(&flags, &(scene + &views)).lines()[1..]) {
        let mut expected = names.clone();
        expected.insert(names.len() - 1, "inspect/show");
        expected.insert(names.iter().position(|other| other == name).unwrap() + 1, "inspect");
        assert_eq!(drawing_passes(line), expected);
    }
}

#[test]
fn the_world_pass_is_shown_before_the_gun_is_drawn_over_it() {
    let script = "hud off\nview world\nscreenshot bare.png\ngive carbine\nequip carbine\nwait 1\n\
        screenshot world.png\nview viewmodel\nscreenshot gun.png";
    let outcome = run(&[&SMALL[..], &["--tier", "low"]].concat(), script);
    let changed = |name| share_changed(&outcome.picture("bare"), &outcome.picture(name), 40);
    assert!(
        changed("world") < 0.02 && changed("gun") > 0.05,
        "{} {}",
        changed("world"),
        changed("gun")
    );
    assert!(launch(&["run", "-"], "view wrold", &[]).errors.contains("did you mean `world`"));
}

#[test]
fn false_colours_show_the_sky_shaded_once_and_the_ground_underfoot_in_the_finest_cascade_and_level()
{
    let script = "hud off\ntime 12:00\nteleport 70 0 30\nlook 0 1\nview overdraw\nscreenshot sky.png\nlook 0 179\n\
        view cascades\nscreenshot cascades.png\nview levels\nscreenshot levels.png";
    let outcome = run(&SMALL, script);
    let once = outcome.picture("sky").pixels().filter(|pixel| pixel.0 == [64, 110, 217]).count();
    assert!(once > 160 * 90 / 2, "{once}");
    for name in ["cascades", "levels"] {
        let color = mean_color(&outcome.picture(name), [0, 0, 160, 90]);
        assert!(color.z > color.y && color.y > color.x, "{name}: {color}");
    }
}

#[test]
fn a_full_screen_pass_runs_three_vertex_shaders_and_about_one_fragment_shader_a_pixel() {
    let line = run(&["--size", "256x256"], "passes").lines().remove(0);
    let tonemap = line["passes"].as_array().unwrap().iter().find(|pass| pass["name"] == "tonemap");
    let counts = &tonemap.unwrap()["invocations"];
    assert_eq!(counts["vertex"], 3);
    assert!((1.0..1.1).contains(&(number(&counts["fragment"]) / 65_536.0)), "{counts}");
}

#[test]
fn brightness_lightens_the_world_and_reduced_flashes_keep_a_shot_from_lighting_the_night() {
    let lightness = |setting: &str, script: &str| {
        let flags = [&SMALL[..], &["--tier", "low", "--set", setting]].concat();
        let outcome = run(
            &flags,
            &format!("hud off\ntime 23:00\nteleport 70 0 30\n{script}\nscreenshot it.png"),
        );
        mean_color(&outcome.picture("it"), [0, 0, 160, 90]).dot(Vec3::ONE)
    };
    assert!(lightness("display.brightness=2", "") > lightness("display.brightness=1", "") * 1.2);
    let armed = "give carbine\nequip carbine\nwait 1\n";
    let dark = lightness("camera.reduced_flashes=off", armed);
    let shot = format!("{armed}tap fire");
    let flash =
        |reduced: &str| lightness(&format!("camera.reduced_flashes={reduced}"), &shot) - dark;
    assert!(
        flash("off") > 10.0 && flash("on") < flash("off") / 2.0,
        "{} {}",
        flash("off"),
        flash("on")
    );
}
