use glam::{Quat, Vec2, Vec3, vec2};

use super::*;
use crate::base::seconds_to_ticks;

struct SideCameraFixture {
    camera: SideScrollCamera,
    input: SideCameraInput,
    course: CourseDef,
}

/// The player stands at [0, 50], with the default camera, on a course that has only `extras`.
fn new_fixture(extras: &str) -> SideCameraFixture {
    let bare = "loadout = { id = '', name = '', about = '', items = [] }\ncheckpoints = [[0, 0], [9, 0]]\nblocks = []";
    let course: CourseDef = toml_edit::de::from_str(&format!("{bare}\n{extras}")).unwrap();
    let input = SideCameraInput {
        feet: Vec2::Y * 50.0,
        is_supported: true,
        max_z: f32::MAX,
        max_z_nearby: f32::MAX,
        ..SideCameraInput::default()
    };
    SideCameraFixture { camera: SideScrollCamera::new(&input, &course), input, course }
}

impl SideCameraFixture {
    /// Moves the player at their velocity, and returns the camera's offset from them.
    fn run(&mut self, seconds: f32) -> Vec3 {
        for _ in 0..seconds_to_ticks(seconds) {
            self.input.feet += self.input.velocity * TICK_SECONDS;
            self.input.scroll = self.input.scroll.map(|x| x + self.input.auto_speed * TICK_SECONDS);
            self.camera.step(&self.input, &self.course);
        }
        self.framing().position - self.input.feet.extend(0.0)
    }

    fn framing(&self) -> SideCameraFrame {
        self.camera.interpolate(1.0)
    }

    fn fly(&mut self, rise: f32, seconds: f32) -> Vec3 {
        self.input.is_supported = false;
        self.input.velocity.y = rise;
        self.run(seconds)
    }
}

#[track_caller]
fn near(found: f32, expected: f32, within: f32) {
    assert!((found - expected).abs() <= within, "{found} is not {expected}");
}

/// Returns the share of a gap that easing at `rate` closes.
fn eased(rate: f32, seconds: f32) -> f32 {
    1.0 - (-rate * seconds).exp()
}

#[test]
fn at_rest_it_is_20_away_at_50_degrees_but_never_under_10_over_the_bottom_and_a_level_can_lock_it()
{
    let mut plain = new_fixture("");
    assert_eq!((plain.run(1.0), plain.framing().fov), (Vec3::new(3.0, 3.0, 20.0), 50.0));
    assert_eq!(new_fixture("camera.bottom = 48").run(1.0).y, 8.0);
    assert_eq!(
        new_fixture("camera = { lock_y = 57, lock_z = 12 }").run(1.0),
        Vec3::new(3.0, 7.0, 12.0)
    );
}

#[test]
fn the_anchor_eases_at_235() {
    let mut fixture = new_fixture("camera.speed = 1000");
    fixture.input.feet.x = 10.0;
    near(fixture.run(TICK_SECONDS).x, 3.0 - 10.0 * (1.0 - eased(235.0, TICK_SECONDS)), 1e-3);
}

#[test]
fn it_leads_by_the_run_speed_and_a_third_of_the_auto_run() {
    for (speed, auto, lead) in [(6.0, 0.0, 6.0), (-4.0, 0.0, -4.0), (7.0, 6.0, 3.0)] {
        let mut fixture = new_fixture("camera.speed = 1000");
        fixture.input.velocity.x = speed;
        fixture.input.auto_speed = auto;
        near(fixture.run(1.0).x, lead + 3.0, 0.01);
    }
}

#[test]
fn the_offset_changes_side_after_1_67_s_of_the_new_way_which_the_old_way_counts_down() {
    let mut fixture = new_fixture("camera.speed = 1000");
    let found =
        [(-1.0, 1.5), (1.0, 0.5), (0.0, 3.0), (-1.0, 0.65), (-1.0, 0.05)].map(|(push, seconds)| {
            fixture.input.movement.x = push;
            fixture.run(seconds).x
        });
    assert_eq!(found, [3.0, 3.0, 3.0, 3.0, -3.0]);
}

#[test]
fn a_rise_faster_than_15_holds_its_height_until_a_landing_or_a_fall_faster_than_10() {
    let mut slow = new_fixture("");
    slow.fly(14.0, 0.3);
    assert!(slow.framing().position.y > 53.1);
    for lands in [false, true] {
        let mut fixture = new_fixture("");
        fixture.fly(16.0, 0.4);
        fixture.fly(-9.0, 0.1);
        assert_eq!(fixture.framing().position.y, 53.0);
        fixture.input.is_supported = lands;
        fixture.input.velocity.y = if lands { 0.0 } else { -11.0 };
        fixture.run(0.05);
        assert!(fixture.framing().position.y > 53.1);
    }
}

#[test]
fn a_fall_takes_it_along_within_the_middle_80_percent_and_past_24_it_gets_below() {
    let band = 0.8 * 20.0 * 25f32.to_radians().tan();
    let mut slow = new_fixture("camera.bottom = -900");
    let mut fixture = new_fixture("camera.bottom = -900");
    assert!(slow.fly(-9.0, 1.0).y > 6.0);
    near(fixture.fly(-15.0, 1.0).y, 3.0, 0.1);
    assert!((0..120).all(|_| fixture.fly(-50.0, TICK_SECONDS).y.abs() <= band));
    assert!(fixture.run(0.0).y < -2.0);
}

#[test]
fn it_looks_the_way_that_a_climber_goes() {
    let [up, down] = [2.0, -2.0].map(|rise| {
        let mut fixture = new_fixture("camera.speed = 10");
        fixture.input.is_climbing = true;
        fixture.input.velocity.y = rise;
        fixture.run(2.0).y
    });
    assert!(up > 4.0 && down < -4.0, "{up} {down}");
}

#[test]
fn holding_down_lowers_it_bit_by_bit_and_it_comes_back() {
    let mut fixture = new_fixture("");
    fixture.input.movement.y = -1.0;
    let [first, second, third] = [0.5, 0.5, 3.0].map(|seconds| fixture.run(seconds).y);
    assert!(
        3.0 > first && first > second && second > third && third < -3.5,
        "{first} {second} {third}"
    );
    fixture.input.movement.y = 0.0;
    near(fixture.run(12.0).y, 3.0, 0.3);
}

#[test]
fn an_enemy_just_out_of_view_on_the_side_just_pressed_pulls_the_frame() {
    // The view's right edge is 3 + 16.6 from the player.
    let pulls = [(23.0, 1.0), (23.0, -1.0), (12.0, 1.0), (40.0, 1.0)].map(|(x, push)| {
        let mut fixture = new_fixture("");
        fixture.input.enemies = vec![vec2(x, 50.0)];
        fixture.input.movement.x = push;
        fixture.run(1.0).x > 5.0
    });
    assert_eq!(pulls, [true, false, false, false]);
}

#[test]
fn it_rises_into_no_ceiling_stays_above_water_and_keeps_short_of_a_wall() {
    let mut roofed = new_fixture("");
    let mut wet = new_fixture("");
    let mut walled = new_fixture("");
    roofed.input.ceiling = Some(51.5);
    wet.input.water = Some(56.0);
    walled.input.max_z = 12.0;
    walled.input.max_z_nearby = 12.0;
    near(roofed.run(20.0).y, 1.5, 0.1);
    assert!(wet.run(5.0).y > 6.0);
    assert_eq!(walled.run(TICK_SECONDS).z, 12.0);
}

#[test]
fn a_focus_zone_sets_place_rotation_and_lens_at_their_rates_and_outside_it_they_return() {
    let mut fixture = new_fixture(
        "focus = [{ within = { x = [5, 9], y = [0, 99] }, position = [7, 53], distance = 12, rotation = [0, 0, 10], fov = 'close' }]",
    );
    fixture.input.feet.x = 3.9;
    assert_eq!((fixture.run(1.0).z, fixture.framing().fov), (20.0, 50.0));
    fixture.input.feet.x = 4.1;
    fixture.run(1.0);
    near(fixture.framing().fov, 50.0 - 14.0 * eased(1.2, 1.0), 0.01);
    near(fixture.camera.distance, 20.0 - 8.0 * eased(1.2, 1.0), 0.01);
    near(
        fixture.framing().rotation.angle_between(Quat::IDENTITY).to_degrees(),
        10.0 * eased(0.6, 1.0),
        0.1,
    );
    near(fixture.framing().position.x, 7.0, 0.01);
    fixture.input.feet.x = 12.0;
    near(fixture.run(15.0).z, 20.0, 0.01);
    assert!(
        fixture.framing().fov > 49.99
            && fixture.framing().rotation.abs_diff_eq(Quat::IDENTITY, 1e-3)
    );
}

#[test]
fn scrolling_it_moves_by_itself_at_one_height_whatever_the_player_does() {
    let mut fixture = new_fixture("chase = { x = [0, 300], y = 54, speed = 6, boss = '' }");
    fixture.input.scroll = Some(0.0);
    fixture.input.auto_speed = 6.0;
    fixture.run(20.0);
    fixture.input.movement = -Vec2::ONE;
    fixture.input.feet.x = 125.0;
    fixture.fly(-12.0, 0.5);
    near(fixture.framing().position.x, 123.0, 0.1);
    near(fixture.framing().position.y, 54.0, 0.1);
}

#[test]
fn x_eases_at_50_s_z_at_30_s_and_y_at_2_5_s_times_what_is_left() {
    let mut fixture = new_fixture("");
    fixture.course.camera.offset += vec2(4.0, 4.0);
    fixture.course.camera.lock_z = Some(16.0);
    let moved = fixture.run(0.2) - Vec3::new(3.0, 3.0, 20.0);
    near(moved.x, 4.0 * eased(10.0, 0.2), 0.01);
    near(moved.z, -4.0 * eased(6.0, 0.2), 0.01);
    // A gap that shrinks at k times its own square is g / (1 + k·g·t).
    near(moved.y, 4.0 - 4.0 / (1.0 + 0.5 * 4.0 * 0.2), 0.03);
}

#[test]
fn coming_back_from_death_or_a_gap_of_over_30_skips_the_easing() {
    let snaps = [(25.0, 0), (35.0, 0), (5.0, 1)].map(|(x, teleports)| {
        let mut fixture = new_fixture("");
        fixture.input.feet.x = x;
        fixture.input.teleports = teleports;
        fixture.run(TICK_SECONDS).x > 2.0
            && fixture.camera.interpolate(0.0).position == fixture.framing().position
    });
    assert_eq!(snaps, [false, true, true]);
}

#[test]
fn a_quake_shakes_it_for_its_time() {
    let mut fixture = new_fixture("quakes = [{ x = 0.001, seconds = 3, metres = 0.5 }]");
    fixture.input.feet.x = 0.002;
    let mut reach = |ticks: u32| {
        (0..ticks).map(|_| (fixture.run(TICK_SECONDS).y - 3.0).abs()).fold(0.0, f32::max)
    };
    let found = [reach(120), reach(62), reach(60)];
    assert!((0.3..=0.5).contains(&found[0]) && found[1] > 0.0 && found[2] == 0.0, "{found:?}");
}

#[test]
fn it_fades_in_at_the_start_and_out_on_death_at_the_levels_speed_and_a_cave_brings_gloom() {
    let mut fixture = new_fixture("camera.fade_speed = 0.5\ncaves = [{ x = [5, 9], y = [0, 99] }]");
    let fades = [(false, 1.0), (false, 2.0), (true, 0.5)].map(|(is_dead, seconds)| {
        fixture.input.is_dead = is_dead;
        fixture.run(seconds);
        fixture.framing().fade
    });
    assert!(Vec3::from(fades).abs_diff_eq(Vec3::new(0.5, 0.0, 0.25), 0.01), "{fades:?}");
    fixture.input.feet.x = 7.0;
    assert!(
        fixture.framing().cave_darkness == 0.0
            && fixture.run(3.0).is_finite()
            && fixture.framing().cave_darkness > 0.99
    );
}

#[test]
fn steady_running_gives_even_steps_at_144_fps_and_one_path_from_30_to_240() {
    let path = |fps: u32| {
        let mut fixture = new_fixture("");
        let mut ticks = 0;
        fixture.input.velocity.x = 7.0;
        let frames = (1..=4 * fps).map(|frame| {
            while ticks * fps < frame * 60 {
                fixture.run(TICK_SECONDS);
                ticks += 1;
            }
            fixture
                .camera
                .interpolate(1.0 - (ticks * fps - frame * 60) as f32 / fps as f32)
                .position
                .x
        });
        frames.collect::<Vec<_>>()
    };
    for pair in path(144)[288..].windows(2) {
        near(pair[1] - pair[0], 7.0 / 144.0, 1e-4);
    }
    for fps in [60, 144, 240] {
        for sixth in 1..24 {
            near(path(fps)[(sixth * fps / 6 - 1) as usize], path(30)[sixth as usize * 5 - 1], 1e-4)
        }
    }
}
