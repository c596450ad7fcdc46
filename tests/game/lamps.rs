//! Light stops at walls, and comes in and goes out by the openings.

use image::RgbImage;

use crate::harness::{ProgramOutput, TIERS, mean_color, pass_names, run, share_changed};

const SIZE: [&str; 2] = ["--size", "320x180"];
/// From here the picture has the hut's south side, and the lawn in front of it.
const OUTSIDE: &str = "teleport 63.5 0 39\nlook 338 101\nwait 0.3\n";
const INSIDE: &str = "teleport 60 0.4 30\nwait 0.3\n";

fn place(item: &str, looks: &[&str]) -> String {
    let taps: String =
        looks.iter().map(|look| format!("look {look}\nwait 0.05\ntap fire\nwait 1.1\n")).collect();
    format!("give {item} {}\nequip {item}\nwait 0.5\n{taps}", looks.len())
}

/// Builds a stone hut on the range, with a shut door to the south, and leaves the player in it.
pub fn hut() -> String {
    let parts = [
        "hud off\nteleport 60 0 36\nwait 0.3\n".into(),
        place("stone_floor", &["0 106.26"]),
        INSIDE.into(),
        place("stone_pillar", &["315 113.93", "225 113.93", "45 113.93", "135 113.93"]),
        place("stone_wall", &["90 94.43", "270 94.43", "0 94.43"]),
        place("stone_doorway", &["180 94.43"]),
        place("stone_door", &["180 94.43"]),
        place("stone_roof", &["0 19.09"]),
        "unequip\n".into(),
    ];
    parts.concat()
}

fn open_door() -> String {
    format!("{INSIDE}look 180 100\nwait 0.1\ntap use\nwait 1\n")
}

/// Each tier takes a picture with the naked eye, and one through goggles.
fn on_every_tier(name: &str) -> String {
    let take = |tier: &str| {
        format!(
            "set graphics.tier {tier}\nscreenshot {name}-{tier}-eye.png\ntap vision\nwait 1\n\
             screenshot {name}-{tier}-goggles.png\ntap vision\nwait 1\n"
        )
    };
    OUTSIDE.to_owned() + &TIERS.map(take).concat()
}

fn brightness(picture: &RgbImage, area: [u32; 4]) -> f32 {
    mean_color(picture, area).element_sum() / 3.0
}

fn whole(outcome: &ProgramOutput, name: &str) -> f32 {
    brightness(&outcome.picture(name), [0, 0, 320, 180])
}

/// The brightness of each small block of the hut and its lawn.
fn blocks(picture: &RgbImage) -> Vec<f32> {
    let corners = (9..22).flat_map(|row| (8..32).map(move |column| [column * 8, row * 8]));
    corners.map(|[x, y]| brightness(picture, [x, y, x + 8, y + 8])).collect()
}

#[test]
#[ignore = "long"]
fn a_sealed_hut_keeps_its_torch_light_in_until_the_door_opens() {
    // Both runs take the same ticks, so the grass and the goggles' grain are alike.
    let [dark, lit] = ["bandage", "torch"].map(|item| {
        let script = [
            hut(),
            "time 00:00\ngive goggles_military\nwear goggles_military\n".into(),
            place(item, &["19 139.73"]),
            "unequip\nwait 4\nscreenshot inside.png\n".into(),
            on_every_tier("shut"),
            open_door(),
            on_every_tier("open"),
        ];
        run(&SIZE, &script.concat())
    });
    assert!(whole(&lit, "inside") > 80.0 && whole(&dark, "inside") < 12.0);
    for (tier, sight) in TIERS.iter().flat_map(|tier| [(tier, "eye"), (tier, "goggles")]) {
        let most_added = |door: &str| {
            let [dark, lit] =
                [&dark, &lit].map(|it| blocks(&it.picture(&format!("{door}-{tier}-{sight}"))));
            dark.iter().zip(lit).map(|(dark, lit)| lit - dark).fold(0.0, f32::max)
        };
        let (shut, open) = (most_added("shut"), most_added("open"));
        println!("{tier}, {sight}: {shut} with the door shut, {open} with it open");
        assert!(shut < 0.5 && open > 40.0, "{tier}, {sight}: {shut} {open}");
    }
}

#[test]
fn a_headlamp_and_a_muzzle_flash_stay_in_the_hut_even_against_its_wall() {
    // The second player watches from outside, in the lower half of the screen.
    let script = hut()
        + "time 00:00\nseats 2\nseat 2\nteleport 54 0 30\nlook 90 105\nseat 1\nteleport 58.5 0.4 30\nlook 270 100\n\
           give carbine\nequip carbine\ngive headlamp\nwear headlamp\nwait 2\nscreenshot dark.png\n\
           tap vision\nwait 1\nscreenshot lamp.png\ntap vision\nwait 1\npress fire\nwait 0.02\nscreenshot flash.png\n";
    for tier in ["low", "high"] {
        let outcome = run(&["--size", "320x360", "--tier", tier], &script);
        let halves = |name: &str| {
            [[0, 0, 320, 170], [60, 260, 260, 360]].map(|it| brightness(&outcome.picture(name), it))
        };
        let [dark_inside, dark_outside] = halves("dark");
        for [inside, outside] in ["lamp", "flash"].map(halves) {
            assert!(inside > dark_inside + 15.0, "{tier}: {inside} {dark_inside}");
            assert!(outside < dark_outside + 0.5, "{tier}: {outside} {dark_outside}");
        }
    }
}

#[test]
fn by_day_a_sealed_hut_is_dark_on_every_tier_and_its_door_lets_the_light_in() {
    let take = |name: &str| {
        let each =
            TIERS.map(|tier| format!("set graphics.tier {tier}\nscreenshot {name}-{tier}.png\n"));
        format!("look 0 100\nwait 4\n{}", each.concat())
    };
    let outcome = run(&SIZE, &[hut(), take("shut"), open_door(), take("open")].concat());
    let [shut, open] =
        ["shut", "open"].map(|door| TIERS.map(|tier| whole(&outcome, &format!("{door}-{tier}"))));
    println!("{shut:?} {open:?}");
    for (shut, open) in shut.into_iter().zip(open) {
        assert!(shut < 25.0 && open > 2.5 * shut, "{shut} {open}");
    }
    assert!(open.iter().all(|level| (level / open[2] - 1.0).abs() < 0.15), "{open:?}");
}

#[test]
fn the_eye_opens_indoors_by_day_and_hardly_at_all_by_night() {
    let gain_at = |hour: &str| {
        // The steps are short, so that the eye does not count them as a cut.
        let script = format!(
            "{}{}time {hour}\nteleport 60 0 34\nwait 5\n{INSIDE}look 0 100\nscreenshot first.png\nwait 5\nscreenshot later.png",
            hut(),
            open_door()
        );
        let outcome = run(&["--size", "320x180", "--tier", "low"], &script);
        whole(&outcome, "later") - whole(&outcome, "first")
    };
    let (day, night) = (gain_at("12:00"), gain_at("00:00"));
    assert!(day > 12.0 && night < 1.0, "{day} {night}");
}

#[test]
fn from_high_a_body_casts_a_shadow_in_a_headlamp_and_a_still_lamp_costs_nothing() {
    let script = "hud off\ntime 00:00\nteleport 60 0 36\nlook 0 95\nspawn dummy 60 0 33.5\ngive headlamp\nwear headlamp\n\
                  tap vision\nwait 2\nscreenshot true.png\nset graphics.lamp_shadows soft_walls\nscreenshot walls.png\npasses\npasses";
    let outcome = run(&["--size", "320x180", "--tier", "high"], script);
    let (cast, walls) = (outcome.picture("true"), outcome.picture("walls"));
    assert!(share_changed(&cast, &walls, 30) > 0.002);
    assert!(!pass_names(&outcome.lines()[1]).contains(&"lamp_shadows"));
}
