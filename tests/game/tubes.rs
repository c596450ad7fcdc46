//! Image intensifiers, infrared and thermal sensors, measured from pictures.

use glam::Vec2;
use image::RgbImage;

use crate::harness::{mean_color, rifle_with, run, share_changed};
use crate::lamps::hut;

const GOGGLES: &str = "give goggles_military\nwear goggles_military\ntap vision\n";
const LASER: &str = "give carbine\nequip carbine\ngive ir_laser\nattach ir_laser\n";
const DARK_LANE: &str = "mode range trials\nhud off\ntime 23:30\n";

fn green(picture: &RgbImage, area: [u32; 4]) -> f32 {
    mean_color(picture, area).y
}

#[test]
fn a_halo_is_1_8_degrees_across_at_10_and_at_200_metres_on_low_and_ultra() {
    // The map's one lamp is about 4.4 m up, and 0.9 m south of its post.
    let mut script = format!("{DARK_LANE}set camera.fov 60\n{GOGGLES}");
    let cases = || {
        ["low", "ultra"]
            .into_iter()
            .flat_map(|tier| [10.0, 200.0_f32].map(|it| (tier, it)))
            .enumerate()
    };
    for (index, (tier, metres)) in cases() {
        let pitch = 90.0 - (2.7 / metres).atan().to_degrees();
        script += &format!(
            "set graphics.tier {tier}\nteleport 22 0 {}\nlook 180 {pitch}\nwait 3\nscreenshot {index}.png\n",
            -120.0 - metres
        );
    }
    let outcome = run(&["--size", "1440x1440"], &script);
    for (index, (tier, metres)) in cases() {
        let picture = outcome.picture(&index.to_string());
        // Only an overdriven phosphor has much red in it. The halo's core has most, and its rim about 140.
        let reds = |min: u8| {
            let red = picture.enumerate_pixels().filter(move |(.., pixel)| pixel[0] > min);
            red.map(|(x, y, _)| Vec2::new(x as f32, y as f32))
        };
        let core: Vec<Vec2> =
            reds(150).filter(|at| at.distance(Vec2::splat(720.0)) < 180.0).collect();
        let middle = core.iter().sum::<Vec2>() / core.len() as f32;
        let area = reds(70).filter(|at| at.distance(middle) < 35.0).count() as f32;
        let degrees = (2.0 * (area / std::f32::consts::PI).sqrt() / 720.0
            * 30f32.to_radians().tan())
        .to_degrees();
        println!("{degrees:.2}° at {metres} m on {tier}");
        assert!((degrees - 1.8).abs() < 0.1, "{degrees}° at {metres} m on {tier}");
    }
}

#[test]
fn an_infrared_laser_adds_no_pixel_to_a_naked_eye_and_shows_alike_in_a_tube_on_low_and_ultra() {
    let pictures = |tier: &str, goggles: &str, switch: &str| {
        let script = format!(
            "{DARK_LANE}{goggles}teleport 4 0 -6\nlook 330 95\nseats 2\nseat 2\n{LASER}teleport 0 0 -5\nlook 0 96\nwait 1\n{switch}\nwait 2\nscreenshot both.png"
        );
        run(&["--size", "480x540", "--tier", tier], &script).picture("both")
    };
    let [off, on] = ["wait 0.0167", "tap lamp"];
    assert_eq!(share_changed(&pictures("high", "", off), &pictures("high", "", on), 0), 0.0);
    let [low, ultra] = ["low", "ultra"].map(|tier| {
        let [dark, lit] = [off, on].map(|switch| pictures(tier, GOGGLES, switch));
        // The second player has no tube, and so cannot see even their own.
        let own =
            |picture: &RgbImage| image::imageops::crop_imm(picture, 0, 270, 480, 270).to_image();
        assert_eq!(share_changed(&own(&dark), &own(&lit), 0), 0.0, "{tier}");
        green(&lit, [200, 130, 290, 150]) - green(&dark, [200, 130, 290, 150])
    });
    println!("infrared adds {low} on low, and {ultra} on ultra");
    assert!(low > 15.0 && (0.8..1.25).contains(&(low / ultra)), "{low} {ultra}");
}

#[test]
fn a_monocular_shows_40_degrees_and_no_infrared_outside_them() {
    let script = format!(
        "{DARK_LANE}give night_monocular\nwear night_monocular\ntap vision\n{}look 0 112\nwait 1\nscreenshot off.png\ntap lamp\nwait 1\nscreenshot on.png\ntime 12:00\nscreenshot day.png",
        LASER
    );
    let outcome = run(&["--size", "640x360", "--tier", "low"], &script);
    let day = outcome.picture("day");
    let radius = (0..320).take_while(|x| day[(320 - x, 180)][1] > 100).count() as f32;
    assert!(((radius / 180.0).atan().to_degrees() - 20.0).abs() < 1.0, "{radius}");
    let [off, on] = ["off", "on"].map(|name| outcome.picture(name));
    assert!(green(&on, [300, 160, 340, 200]) > green(&off, [300, 160, 340, 200]) + 40.0);
    // The beam starts to the lower right, outside the circle.
    assert!((green(&on, [0, 255, 640, 360]) - green(&off, [0, 255, 640, 360])).abs() < 0.1);
}

#[test]
fn a_sealed_room_is_black_in_a_tube_by_night_and_by_day_until_infrared_lights_it() {
    let mut script = hut() + GOGGLES + LASER + "look 0 90\n";
    let cases = || {
        ["low", "ultra"]
            .into_iter()
            .flat_map(|tier| ["23:00", "12:00"].map(|time| (tier, time)))
            .enumerate()
    };
    for (index, (tier, time)) in cases() {
        script += &format!(
            "set graphics.tier {tier}\ntime {time}\nwait 1\nscreenshot {index}-dark.png\ntap lamp\nwait 1\nscreenshot {index}-lit.png\ntap lamp\n"
        );
    }
    let outcome = run(&["--size", "320x180"], &script);
    for (index, (tier, time)) in cases() {
        let dark = green(&outcome.picture(&format!("{index}-dark")), [40, 20, 280, 160]);
        let lit = green(&outcome.picture(&format!("{index}-lit")), [150, 82, 170, 98]);
        assert!(dark < 12.0 && lit > 100.0, "{tier} at {time}: {dark} {lit}");
    }
}

#[test]
fn a_tube_still_sees_the_night_from_against_the_outside_of_a_sealed_room() {
    let mut script = hut() + GOGGLES + "time 23:00\n";
    for (index, x) in [62.3, 62.5, 62.7].into_iter().enumerate() {
        script += &format!("teleport {x} 0 30\nlook 90 100\nwait 1\nscreenshot {index}.png\n");
    }
    let outcome = run(&["--size", "320x180", "--tier", "low"], &script);
    for index in 0..3 {
        let ground = green(&outcome.picture(&index.to_string()), [100, 100, 220, 150]);
        assert!(ground > 40.0, "{ground} at {index}");
    }
}

#[test]
fn the_moon_and_cloud_matter_and_a_new_light_overdrives_a_tube_and_then_dims_the_rest() {
    let script = format!(
        "{DARK_LANE}{GOGGLES}moon 8\nwait 1\nscreenshot full.png\nmoon 0\nweather overcast\nwait 1\nscreenshot cloud.png\n\
         weather clear\ngive carbine\nequip carbine\ngive weapon_light\nattach weapon_light\nlook 0 96\nwait 1\nscreenshot before.png\n\
         tap lamp\nscreenshot first.png\nwait 2\nscreenshot settled.png"
    );
    let outcome = run(&["--size", "320x180", "--tier", "low"], &script);
    let aside = |name: &str| green(&outcome.picture(name), [40, 100, 100, 130]);
    let in_beam = |name: &str| mean_color(&outcome.picture(name), [150, 88, 170, 98]).element_sum();
    assert!(aside("full") > aside("cloud") + 15.0, "{} {}", aside("full"), aside("cloud"));
    assert!(in_beam("first") > in_beam("settled") + 60.0 && in_beam("settled") > in_beam("before"));
    assert!(aside("settled") < 0.7 * aside("before"));
}

const CHEST: [u32; 4] = [318, 178, 322, 184];
const BESIDE: [u32; 4] = [340, 190, 350, 200];

fn thermal_setup() -> String {
    format!(
        "{DARK_LANE}time 04:30\n{}spawn dummy 0 0 -40\nlook 0 90.7\npress aim\npress hold_breath\nwait 1\n",
        rifle_with("thermal_scope_4x")
    )
}

#[test]
fn heat_shows_alike_on_low_and_ultra_in_three_palettes_and_rain_flattens_it() {
    let mut script = thermal_setup();
    for tier in ["low", "ultra"] {
        script += &format!("set graphics.tier {tier}\n");
        for palette in ["white", "black", "colour"] {
            script += &format!("screenshot {tier}-{palette}.png\ntap palette\n");
        }
    }
    let outcome = run(&["--size", "640x360"], &(script + "weather storm\nscreenshot rain.png"));
    let contrast = |name: &str| {
        mean_color(&outcome.picture(name), CHEST) - mean_color(&outcome.picture(name), BESIDE)
    };
    for palette in ["white", "black", "colour"] {
        let [low, ultra] = ["low", "ultra"].map(|tier| contrast(&format!("{tier}-{palette}")));
        println!("{palette}: {low} on low, and {ultra} on ultra");
        assert!(low.abs_diff_eq(ultra, 15.0), "{palette}: {low} {ultra}");
    }
    assert!(
        contrast("low-white").min_element() > 120.0 && contrast("low-black").max_element() < -120.0
    );
    assert!(contrast("low-colour").x > contrast("low-colour").z + 40.0);
    assert!(contrast("rain").y < 0.8 * contrast("ultra-white").y);
}

#[test]
fn stone_is_warm_after_sunset_and_a_sensor_s_noise_is_fixed() {
    // The bunker's concrete face is to the left of the lane.
    let script = thermal_setup()
        + "look 338 89.5\nscreenshot cold.png\nwait 0.1\nscreenshot again.png\ntime 20:30\nscreenshot warm.png";
    let outcome = run(&["--size", "640x360", "--tier", "low"], &script);
    let [cold, again, warm] = ["cold", "again", "warm"].map(|name| outcome.picture(name));
    assert!(
        green(&warm, CHEST) > green(&cold, CHEST) + 30.0,
        "{} {}",
        green(&warm, CHEST),
        green(&cold, CHEST)
    );
    let wall = |picture: &RgbImage| image::imageops::crop_imm(picture, 314, 174, 12, 12).to_image();
    assert_eq!(share_changed(&wall(&cold), &wall(&again), 0), 0.0);
    let levels: Vec<u8> = wall(&cold).pixels().map(|pixel| pixel[1]).collect();
    assert!(levels.iter().max().unwrap() - levels.iter().min().unwrap() > 6);
}
