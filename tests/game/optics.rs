//! Reticles, the glass and glint, measured from pictures.

use image::RgbImage;

use crate::harness::{mean_color, number, rifle_with, run, share_changed};
use crate::scopes::{MODES, is_marker, marker_diameter};

const STEADY: &str = "press aim\npress hold_breath\nwait 1\n";

/// Returns the pixels between the marks that are about `pixels` to the left of the middle and to its right.
fn span_of_marks(marked: &RgbImage, bare: &RgbImage, pixels: f32) -> f32 {
    // The marks stand out past the hair in this row.
    let y = marked.height() / 2 - 2;
    let [left, right] = [-1.0, 1.0].map(|side| {
        let expected = marked.width() as f32 / 2.0 + side * pixels;
        let columns = (expected - 0.2 * pixels) as u32..=(expected + 0.2 * pixels) as u32;
        let light =
            |picture: &RgbImage, x: u32| picture[(x, y)].0.map(f32::from).iter().sum::<f32>();
        let cover = |x: u32| (1.0 - light(marked, x) / light(bare, x)).max(0.0);
        let total: f32 = columns.clone().map(cover).sum();
        assert!(total > 0.3, "there is no mark near {expected}");
        columns.map(|x| (x as f32 + 0.5) * cover(x)).sum::<f32>() / total
    });
    right - left
}

#[test]
fn marks_span_their_angle_in_every_mode_at_three_fields_of_view_and_each_end_of_the_zoom() {
    let cases = || {
        MODES
            .into_iter()
            .flat_map(|mode| {
                [60.0, 90.0, 110.0_f32].map(|fov| [3.0, 12.0_f32].map(|zoom| (mode, fov, zoom)))
            })
            .flatten()
            .enumerate()
    };
    // The marker is 1 m across, so at 16 m it spans 62.5 mrad.
    let mut script = rifle_with("scope_3_12x") + "spawn marker 0 1.75 -16\n" + STEADY;
    for (index, (mode, fov, zoom)) in cases() {
        script += &format!(
            "release aim\nwait 1\nset graphics.scope_mode {mode}\nset camera.fov {fov}\nzoom {zoom}\nlook 0 90\npress aim\nwait 1\n"
        );
        script +=
            &format!("hud on\nscreenshot {index}.png\nhud off\nscreenshot {index}-bare.png\n");
    }
    let outcome = run(&["--tier", "low", "--set", "graphics.scope_quality=auto"], &script);
    let mut worst: f32 = 0.0;
    for (index, (mode, fov, zoom)) in cases() {
        let [marked, bare] = ["", "-bare"].map(|end| outcome.picture(&format!("{index}{end}")));
        let mrad = zoom * 0.36 / (fov / 2.0).to_radians().tan();
        let span = span_of_marks(&marked, &bare, 30.0 * mrad);
        let errors = [span / (60.0 * mrad), marker_diameter(&bare) / (62.5 * mrad)]
            .map(|it| (it - 1.0).abs());
        assert!(
            errors.iter().all(|error| *error < 0.02),
            "{mode} at {fov}° and {zoom}×: {errors:?}"
        );
        worst = worst.max(errors[0]);
    }
    println!("the marks are at worst {worst} off");
}

#[test]
fn in_the_second_focal_plane_the_marks_keep_the_size_that_is_true_at_the_highest_zoom() {
    let mut script = rifle_with("scope_2_8x") + "spawn marker 0 1.75 -3\n" + STEADY;
    for zoom in [2, 8] {
        script += &format!(
            "zoom {zoom}\nhud on\nscreenshot {zoom}.png\nhud off\nscreenshot {zoom}-bare.png\n"
        );
    }
    let outcome = run(&["--tier", "low"], &script);
    for zoom in [2, 8] {
        let [marked, bare] = ["", "-bare"].map(|end| outcome.picture(&format!("{zoom}{end}")));
        let span = span_of_marks(&marked, &bare, 30.0 * 2.88);
        assert!((span / (60.0 * 2.88) - 1.0).abs() < 0.02, "{span} at {zoom}×");
    }
}

#[test]
fn a_script_ranges_a_figure_from_the_picture_holds_over_by_the_card_and_hits_at_600_metres_in_a_crosswind()
 {
    let flags = [
        "--tier",
        "low",
        "--size",
        "1920x1080",
        "--set",
        "camera.fov=60",
        "--set",
        "rules.bullets=ballistic",
    ];
    let setup = format!(
        "mode range trials\nwind 6 270\ngive bolt_rifle\ngive scope_3_12x\nequip bolt_rifle\nattach scope_3_12x\nzoom 12\nhud off\n{STEADY}"
    );
    let looked = run(
        &flags,
        &format!("{setup}screenshot empty.png\nspawn dummy 0 0 -600\nscreenshot figure.png\nstate"),
    );
    let [empty, figure] = ["empty", "figure"].map(|name| looked.picture(name));
    let differs = |y: &u32| {
        (950..970).any(|x| (0..3).any(|i| empty[(x, *y)][i].abs_diff(figure[(x, *y)][i]) > 14))
    };
    let rows: Vec<u32> = (500..600).filter(differs).collect();
    let mrad = 12.0 * 0.54 / 30f32.to_radians().tan();
    let [head, feet] = [rows[0], rows[rows.len() - 1] + 1].map(|row| (row as f32 - 540.0) / mrad);

    // The card is read between the two rows whose figures bracket the one in the picture.
    let state = looked.lines().remove(0);
    let card = state["weapon"]["range_card"].as_array().unwrap();
    let further = card.iter().position(|row| number(&row["figure_mrad"]) < feet - head).unwrap();
    let metres = 1900.0 / (feet - head);
    let read = |column: &str| {
        let [near, far] = [further - 1, further].map(|row| number(&card[row][column]));
        near + (far - near) * (metres / 100.0).fract()
    };
    let chest = head + 0.33 * (feet - head);
    let [yaw, down] =
        [read("wind_mrad"), chest - read("hold_mrad")].map(|it| (it / 1000.0).to_degrees());
    println!("ranged at {metres} m");
    let shot = format!(
        "{setup}spawn dummy 0 0 -600\nlook {yaw} {}\ntap fire\nwait 1.5\nstate",
        90.0 + down
    );
    let hit = &run(&flags, &shot).lines()[0]["weapon"]["last_hit"];
    assert!(
        hit["what"] == "body" && (number(&hit["distance"]) - 600.0).abs() < 1.0,
        "{hit} from {metres} m"
    );
    assert!((number(&hit["seconds"]) - 0.92).abs() < 0.01 && read("wind_mrad") < -1.5);
}

const LENS: [u32; 4] = [130, 60, 190, 120];

#[test]
fn at_night_a_small_exit_pupil_dims_the_picture_alike_in_every_mode_and_by_day_it_does_not() {
    let mut script = rifle_with("scope_3_12x") + "hud off\nspawn marker 0 1.75 -2\n" + STEADY;
    let cases = || {
        MODES
            .into_iter()
            .flat_map(|mode| {
                [("12:00", 7), ("12:00", 12), ("23:00", 7), ("23:00", 12)].map(|it| (mode, it))
            })
            .enumerate()
    };
    for (index, (mode, (time, zoom))) in cases() {
        script += &format!(
            "set graphics.scope_mode {mode}\ntime {time}\nzoom {zoom}\nscreenshot {index}.png\n"
        );
    }
    let outcome = run(&["--size", "320x180", "--tier", "low"], &script);
    let reds: Vec<f32> = cases()
        .map(|(index, _)| mean_color(&outcome.picture(&index.to_string()), LENS).x)
        .collect();
    for mode in reds.chunks(4) {
        assert!((mode[0] - mode[1]).abs() < 1.0 && (mode[0] - mode[2]).abs() < 1.0, "{reds:?}");
        assert!(mode[3] < mode[2] - 25.0 && (mode[3] - reds[3]).abs() < 2.0, "{reds:?}");
    }
}

#[test]
fn the_sun_veils_a_scope_and_rain_spots_it_unless_it_has_a_sunshade() {
    let script = rifle_with("scope_8x")
        + "give sunshade\nhud off\nteleport 70 0 30\ntime 16:45\nlook 312 92\n"
        + STEADY
        + "screenshot veiled.png\nattach sunshade\nwait 1\nscreenshot shaded.png\n\
           weather storm\nwind 0 0\nspawn marker 0 1.75 -2\nteleport 0 0 0\nlook 0 90\nwait 1\nscreenshot dry.png\n\
           detach sunshade\nwait 1\nscreenshot wet.png";
    let outcome = run(&["--size", "320x180", "--tier", "low"], &script);
    let [veiled, shaded] =
        ["veiled", "shaded"].map(|name| mean_color(&outcome.picture(name), LENS).x);
    assert!(veiled > shaded + 6.0, "{veiled} {shaded}");
    let spotted = share_changed(&outcome.picture("dry"), &outcome.picture("wet"), 4);
    assert!(spotted > 0.002, "{spotted}");
}

#[test]
fn a_far_target_boils_in_the_afternoon_and_holds_still_under_cloud() {
    let motion = |weather: &str| {
        let script = format!(
            "mode range trials\n{}zoom 12\nset camera.fov 60\nhud off\ntime 14:00\nweather {weather}\nwind 0 0\nspawn marker 0 1.75 -80\n{STEADY}\
             screenshot a.png\nwait 0.4\nscreenshot b.png",
            rifle_with("scope_3_12x")
        );
        let outcome = run(&["--tier", "low"], &script);
        let [a, b] = ["a", "b"].map(|name| outcome.picture(name));
        a.pixels().zip(b.pixels()).filter(|(a, b)| is_marker(a) != is_marker(b)).count()
    };
    let [clear, overcast] = ["clear", "overcast"].map(motion);
    assert!(clear > 20 && overcast < clear / 5, "{clear} {overcast}");
}

/// Returns how much brighter, summed over its pixels, the first player's view is when the second aims at them.
fn glint(tier: &str, time: &str, gear: &str) -> f32 {
    // The second player stands 200 m north-west, and looks toward the morning sun.
    let script = format!(
        "hud off\nmode range trials\ntime {time}\nteleport 20 0 -200\nlook 344 90\nseats 2\nseat 2\nteleport -35.1 0 -392.3\n{}{gear}\
         look 164 90\nwait 1\nscreenshot lowered.png\n{STEADY}screenshot raised.png",
        rifle_with("scope_8x")
    );
    let outcome = run(&["--size", "640x720", "--tier", tier], &script);
    let [lowered, raised] =
        ["lowered", "raised"].map(|name| mean_color(&outcome.picture(name), [312, 172, 328, 188]));
    (raised - lowered).element_sum() / 3.0
}

#[test]
fn a_lens_that_faces_the_sun_glints_as_brightly_on_low_as_on_ultra_and_a_sunshade_stops_it() {
    let [low, ultra] = ["low", "ultra"].map(|tier| glint(tier, "07:15", ""));
    println!("a glint adds {low} on low, and {ultra} on ultra");
    assert!(low > 3.0 && (0.75..1.33).contains(&(low / ultra)), "{low} {ultra}");
    let none =
        [glint("low", "07:15", "give sunshade\nattach sunshade\n"), glint("low", "12:00", "")];
    assert!(none.iter().all(|added| added.abs() < 1.0), "{none:?}");
}
