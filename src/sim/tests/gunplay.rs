use crate::base::{ViewAngles, ViewDelta};
use crate::sim::CommandButton::{Aim, Crouch, Fire, FireMode, HoldBreath, Prone, Reload};
use crate::sim::testing::{PawnFixture, holding, tapping};
use crate::sim::{GameEvent, PawnAction, PlayerCommand};

fn scoped() -> PawnFixture {
    PawnFixture::empty().holding("marksman_rifle", Some("scope_8x"))
}

fn rounds(fixture: &PawnFixture) -> (u8, u32) {
    fixture.pawn.weapon().map(|weapon| (weapon.state.ammo, weapon.reserve)).unwrap()
}

#[test]
fn the_fire_timer_carries_its_remainder() {
    for (gun, first_to_last) in [("carbine", 174..=174), ("smg", 149..=150)] {
        let mut fixture = PawnFixture::empty().holding(gun, None);
        fixture.run(0.12, PlayerCommand::IDLE);
        let shots: Vec<u32> =
            (0..300).filter(|_| fixture.tick(holding(&[Fire])).is_some()).collect();
        assert_eq!(shots.len(), 30);
        assert!(first_to_last.contains(&(shots[29] - shots[0])), "{shots:?}");
    }
}

#[test]
fn swapping_guns_fires_neither_sooner_than_its_rate() {
    let [shotgun, pistol] =
        ["shotgun", "pistol"].map(|gun| PawnFixture::empty().holding(gun, None));
    let mut fixture = PawnFixture::empty();
    let mut shots = Vec::new();
    for tick in 0..120 {
        let (gun, is_shotgun) = if tick % 4 < 2 { (&shotgun, true) } else { (&pistol, false) };
        fixture.pawn.hold(gun.pawn.in_hand);
        let has_fired = matches!(fixture.tick(tapping(Fire)), Some(PawnAction::Fired(_)));
        if has_fired && is_shotgun {
            shots.push(tick);
        }
    }
    // The shotgun fires 75 rounds a minute.
    assert_eq!(shots, [0, 48, 96]);
}

#[test]
fn a_scope_does_not_sway_the_aim_in_third_person() {
    let sways = [false, true].map(|is_third_person| {
        let mut fixture = scoped();
        fixture.pawn.boom_state.is_third_person = is_third_person;
        fixture.run(1.5, holding(&[Aim])).aim.sway != ViewDelta::ZERO
    });
    assert_eq!(sways, [true, false]);
}

#[test]
fn a_semi_automatic_fires_once_for_each_pull() {
    let mut fixture = scoped();
    fixture.tick(tapping(Fire));
    assert_eq!(fixture.run(2.0, holding(&[Fire])).shots_fired, 1);
}

#[test]
fn the_selector_goes_round_automatic_bursts_of_three_and_single_shots() {
    let mut fixture = PawnFixture::empty().holding("carbine", None);
    let shots = [(); 4].map(|()| {
        let before = fixture.pawn.shots_fired;
        fixture.tick(tapping(Fire));
        fixture.run(0.45, holding(&[Fire]));
        fixture.run(0.2, PlayerCommand::IDLE);
        fixture.tick(tapping(FireMode));
        fixture.pawn.shots_fired - before
    });
    assert_eq!(shots, [5, 3, 1, 5]);
}

#[test]
fn pulling_on_every_tick_fires_no_faster_than_the_guns_rate() {
    // The pistol fires 420 rounds a minute, which is 7 a second.
    assert_eq!(
        PawnFixture::empty().holding("pistol", None).run(2.0, tapping(Fire)).shots_fired,
        14
    );
}

#[test]
fn a_shell_is_one_round_and_eight_rays_inside_the_cone() {
    let mut fixture = PawnFixture::empty().holding("shotgun", None);
    let Some(PawnAction::Fired(pellets)) = fixture.tick(tapping(Fire)) else { panic!("no shot") };
    let mut strays: Vec<f32> = pellets
        .map(|ray| ray.direction.angle_between(ViewAngles::NORTH.forward()).to_degrees())
        .collect();
    strays.dedup();
    assert!(strays.len() == 8 && strays.iter().all(|stray| *stray < 3.61), "{strays:?}");
    assert_eq!(rounds(&fixture), (5, 40));
}

#[test]
fn a_shotgun_loads_shell_by_shell_until_it_is_full_or_the_trigger_is_pulled() {
    let mut fixture = PawnFixture::empty().holding("shotgun", None);
    fixture.run(3.0, tapping(Fire));
    fixture.tick(tapping(Reload));
    fixture.run(0.6, PlayerCommand::IDLE);
    assert_eq!(rounds(&fixture), (3, 39));
    fixture.tick(tapping(Fire));
    fixture.run(3.0, PlayerCommand::IDLE);
    assert_eq!(rounds(&fixture), (4, 38));
    fixture.tick(tapping(Reload));
    fixture.run(3.0, PlayerCommand::IDLE);
    assert_eq!(rounds(&fixture), (6, 36));
}

#[test]
fn an_empty_gun_reloads_at_the_next_pull_and_cannot_fire_meanwhile() {
    let mut fixture = PawnFixture::empty().holding("carbine", None);
    fixture.run(4.0, holding(&[Fire]));
    assert!(matches!(
        fixture.tick(tapping(Fire)),
        Some(PawnAction::Cosmetic(GameEvent::BeganReload { .. }))
    ));
    assert_eq!(fixture.run(2.0, holding(&[Fire])).shots_fired, 30);
    assert_eq!(rounds(&fixture), (0, 40));
    fixture.run(0.2, PlayerCommand::IDLE);
    assert_eq!(rounds(&fixture), (30, 10));

    fixture.run(2.0, holding(&[Fire]));
    fixture.tick(tapping(Reload));
    fixture.run(2.2, PlayerCommand::IDLE);
    assert_eq!(rounds(&fixture), (20, 0));
}

#[test]
fn shots_stay_inside_the_spread_cone_and_use_its_width() {
    let mut fixture = PawnFixture::empty().holding("carbine", None);
    let mut widest = 0.0f32;
    for _ in 0..180 {
        let aim = fixture.aim_after(0.0, PlayerCommand::IDLE).direction;
        if let Some(PawnAction::Fired(mut pellets)) = fixture.tick(holding(&[Fire])) {
            let ray = pellets.next().unwrap();
            widest = widest.max(ray.direction.angle_between(aim).to_degrees());
        }
    }
    let spread = fixture.pawn.gun(&fixture.content).unwrap().spread;
    assert!(widest > 0.8 * spread && widest < 1.01 * spread, "{widest}");
}

#[test]
fn recoil_raises_the_aim_and_its_owed_share_comes_back() {
    let mut fixture = PawnFixture::empty().holding("carbine", None);
    fixture.tick(tapping(Fire));
    let left = -fixture.run(5.0, PlayerCommand::IDLE).aim.offset.y;
    let recoil = &fixture.pawn.gun(&fixture.content).unwrap().recoil;
    let [least, most] = recoil.rise.map(|rise| rise * (1.0 - recoil.recovery.y));
    assert!((least..=most).contains(&left), "{left}");
}

#[test]
fn the_sight_is_up_in_a_fifth_of_a_second() {
    let mut fixture = scoped();
    assert!((fixture.run(0.1, holding(&[Aim])).aim.alpha - 0.5).abs() < 1e-5);
    assert_eq!(fixture.run(0.1, holding(&[Aim])).aim.alpha, 1.0);
}

#[test]
fn sway_settles_where_the_held_breath_stopped_its_clock() {
    for (stance, factor) in [(Aim, 1.0), (Crouch, 0.85), (Prone, 0.7)] {
        let mut fixture = scoped();
        fixture.run(2.0, holding(&[Aim, stance]));
        let sway = fixture.run(3.0, holding(&[Aim, stance, HoldBreath])).aim.sway;
        let expected =
            ViewDelta::new(2.0f32.sin(), 1.5f32.sin()) * 1.25 * (1.0 - 1.0 / 8.0) * factor;
        assert!(sway.abs_diff_eq(expected, 1e-3), "{stance:?}: {sway}");
    }
}

#[test]
fn sway_returns_when_the_breath_runs_out() {
    let mut fixture = scoped();
    assert_eq!(fixture.run(7.9, holding(&[Aim, HoldBreath])).aim.sway, ViewDelta::ZERO);
    assert!(fixture.run(1.5, holding(&[Aim, HoldBreath])).aim.sway.x > 0.5);
}

#[test]
fn sway_is_part_of_the_real_aim_and_lowering_the_sight_does_not_move_it() {
    let mut fixture = scoped();
    let swayed = fixture.aim_after(1.5, holding(&[Aim])).direction;
    assert!(swayed.angle_between(ViewAngles::NORTH.forward()).to_degrees() > 1.0);
    for _ in 0..30 {
        fixture.tick(PlayerCommand::IDLE);
        assert!(fixture.aim_after(0.0, PlayerCommand::IDLE).direction.abs_diff_eq(swayed, 1e-6));
    }
    assert_eq!(fixture.pawn.aim.sway, ViewDelta::ZERO);
}
