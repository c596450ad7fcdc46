use crate::base::{Look, Turn};
use crate::content::Gun;
use crate::sim::Button::{Aim, Crouch, Fire, HoldBreath, Prone, Reload};
use crate::sim::testing::{Bench, holding, tapping};
use crate::sim::{Command, Deed, Weapon};

fn scoped() -> Bench {
    Bench::empty().holding("marksman_rifle", Some("scope_8x"))
}

fn rounds(bench: &Bench) -> (u8, u32) {
    bench.pawn.weapon.map(|weapon| (weapon.ammo, weapon.reserve)).unwrap()
}

#[test]
fn the_fire_timer_carries_its_remainder() {
    for (rounds_per_minute, first_to_last) in [(600, 174..=174), (700, 149..=150)] {
        let file = crate::content::BUILT_IN.read("items/carbine.toml").unwrap();
        let file = file.replace(
            "rounds_per_minute = 600",
            &format!("rounds_per_minute = {rounds_per_minute}"),
        );
        let item: crate::content::ItemDef = toml_edit::de::from_str(&file).unwrap();
        let (gun, mut weapon): (Gun, _) = (item.gun.unwrap(), Weapon::new(item.guid, None, 30, 0));
        (0..7).for_each(|_| assert_eq!(weapon.step(&gun, &Command::IDLE), None));
        let shots: Vec<u32> =
            (0..300).filter(|_| weapon.step(&gun, &holding(&[Fire])).is_some()).collect();
        assert_eq!(shots.len(), 30);
        assert!(first_to_last.contains(&(shots[29] - shots[0])), "{shots:?}");
    }
}

#[test]
fn a_semi_automatic_fires_once_for_each_pull() {
    let mut bench = scoped();
    bench.tick(tapping(Fire));
    assert_eq!(bench.run(2.0, holding(&[Fire])).shots_fired, 1);
}

#[test]
fn an_empty_gun_reloads_at_the_next_pull_and_cannot_fire_meanwhile() {
    let mut bench = Bench::empty().holding("carbine", None);
    bench.run(4.0, holding(&[Fire]));
    assert!(matches!(bench.tick(tapping(Fire)), Some(Deed::BeganReload)));
    assert_eq!(bench.run(2.0, holding(&[Fire])).shots_fired, 30);
    assert_eq!(rounds(&bench), (0, 40));
    bench.run(0.2, Command::IDLE);
    assert_eq!(rounds(&bench), (30, 10));

    bench.run(2.0, holding(&[Fire]));
    bench.tick(tapping(Reload));
    bench.run(2.2, Command::IDLE);
    assert_eq!(rounds(&bench), (20, 0));
}

#[test]
fn shots_stay_inside_the_spread_cone_and_use_its_width() {
    let mut bench = Bench::empty().holding("carbine", None);
    let mut widest = 0.0f32;
    for _ in 0..180 {
        let aim = bench.pawn.aim_ray().direction;
        if let Some(Deed::Fired(ray)) = bench.tick(holding(&[Fire])) {
            widest = widest.max(ray.direction.angle_between(aim).to_degrees());
        }
    }
    let spread = bench.pawn.gun(&bench.content).unwrap().spread;
    assert!(widest > 0.8 * spread && widest < 1.01 * spread, "{widest}");
}

#[test]
fn recoil_raises_the_aim_and_its_owed_share_comes_back() {
    let mut bench = Bench::empty().holding("carbine", None);
    bench.tick(tapping(Fire));
    let left = -bench.run(5.0, Command::IDLE).aim.offset.y;
    let recoil = &bench.pawn.gun(&bench.content).unwrap().recoil;
    let [least, most] = recoil.rise.map(|rise| rise * (1.0 - recoil.recovery.y));
    assert!((least..=most).contains(&left), "{left}");
}

#[test]
fn the_sight_is_up_in_a_fifth_of_a_second() {
    let mut bench = scoped();
    assert!((bench.run(0.1, holding(&[Aim])).aim.alpha - 0.5).abs() < 1e-5);
    assert_eq!(bench.run(0.1, holding(&[Aim])).aim.alpha, 1.0);
}

#[test]
fn sway_settles_where_the_held_breath_stopped_its_clock() {
    for (stance, factor) in [(Aim, 1.0), (Crouch, 0.85), (Prone, 0.7)] {
        let mut bench = scoped();
        bench.run(2.0, holding(&[Aim, stance]));
        let sway = bench.run(3.0, holding(&[Aim, stance, HoldBreath])).aim.sway;
        let expected = Turn::new(2.0f32.sin(), 1.5f32.sin()) * 1.25 * (1.0 - 1.0 / 8.0) * factor;
        assert!(sway.abs_diff_eq(expected, 1e-3), "{stance:?}: {sway}");
    }
}

#[test]
fn sway_returns_when_the_breath_runs_out() {
    let mut bench = scoped();
    assert_eq!(bench.run(7.9, holding(&[Aim, HoldBreath])).aim.sway, Turn::ZERO);
    assert!(bench.run(1.5, holding(&[Aim, HoldBreath])).aim.sway.x > 0.5);
}

#[test]
fn sway_is_part_of_the_real_aim_and_lowering_the_sight_does_not_move_it() {
    let mut bench = scoped();
    let swayed = bench.run(1.5, holding(&[Aim])).aim_ray().direction;
    assert!(swayed.angle_between(Look::NORTH.forward()).to_degrees() > 1.0);
    for _ in 0..30 {
        bench.tick(Command::IDLE);
        assert!(bench.pawn.aim_ray().direction.abs_diff_eq(swayed, 1e-6));
    }
    assert_eq!(bench.pawn.aim.sway, Turn::ZERO);
}
