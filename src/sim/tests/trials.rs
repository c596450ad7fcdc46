//! The trials can be won by the range card, and explain a miss.

use glam::Vec3;

use crate::base::{TICK_SECONDS, ViewAngles, ViewDelta};
use crate::sim::ballistics::range_card;
use crate::sim::testing::{holding, tapping};
use crate::sim::{
    CommandButton, GameMode, MissCause, PlayerCommand, TrialState, World, start_trial_stage,
};

fn state(world: &World) -> TrialState {
    world.mode_state.as_trial().unwrap()
}

fn target(world: &World) -> Vec3 {
    world.actors.iter().find(|(id, _)| state(world).is_target(*id)).unwrap().1.center()
}

/// Returns the card's wind, hold and lead at `metres`, in milliradians, read between its rows.
fn read_card(world: &World, metres: f32) -> Vec3 {
    let card = range_card(world.me(), &world.content, world.weather.wind).unwrap();
    let rows: Vec<Vec3> =
        card.map(|row| Vec3::new(row.wind_mrad, row.hold_mrad, row.lead_mrad)).collect();
    let place = (metres / 100.0 - 1.0).max(0.0);
    let below = (place as usize).min(rows.len() - 2);
    rows[below].lerp(rows[below + 1], place - below as f32)
}

/// Fires once, allowing for the given shares of the card's wind, hold and lead.
fn shoot(world: &mut World, allowed: Vec3) {
    let steady = holding(&[CommandButton::Aim, CommandButton::HoldBreath, CommandButton::Crouch]);
    let mut has_fired = false;
    let before = state(world);
    let mut last = target(world);
    for tick in 0..900 {
        if (state(world).hits, state(world).misses) != (before.hits, before.misses) {
            return;
        }
        let now = target(world);
        let eastward = (now.x - std::mem::replace(&mut last, now).x) / TICK_SECONDS / 4.5;
        let pawn = world.me();
        let card = read_card(world, now.distance(pawn.motion.eye())) * allowed;
        let turn = ViewDelta::new(card.x + card.z * eastward, -card.y) * 0.001f32.to_degrees();
        let look = ViewAngles::from_direction(now - pawn.motion.eye())
            + turn
            + -(pawn.aim.offset + pawn.aim.sway);
        let weapon = pawn.weapon().unwrap();
        // A moving target is taken in the middle of its run.
        let is_ready = tick > 80
            && !has_fired
            && !weapon.is_reloading()
            && pawn.aim.alpha == 1.0
            && (eastward == 0.0 || now.x.abs() < 1.0);
        let button = if weapon.state.ammo == 0 {
            Some(CommandButton::Reload)
        } else {
            is_ready.then_some(CommandButton::Fire)
        };
        has_fired |= button == Some(CommandButton::Fire);
        world.tick(PlayerCommand { look, pressed: button.into_iter().collect(), ..steady });
    }
    panic!("the shot never landed");
}

#[test]
fn whoever_shoots_by_the_card_wins_every_stage_on_any_seed() {
    for seed in 0..3 {
        let mut world = World::of(GameMode::Trials, seed);
        let layout = world.space.layout.clone();
        assert_eq!(layout.map.trials.len(), 10);
        for (index, stage) in (0..).zip(&layout.map.trials) {
            assert_eq!(state(&world).stage, index);
            for _ in &stage.targets {
                shoot(&mut world, Vec3::ONE);
                assert_eq!(
                    state(&world).last_miss,
                    None,
                    "{} on seed {seed}, {:?}",
                    stage.id,
                    state(&world)
                );
                world.run(2.0, PlayerCommand::IDLE);
            }
            assert_eq!(state(&world).final_score(&layout), Some(100));
            world.tick(tapping(CommandButton::Use));
        }
        assert_eq!(state(&world).stage, 9, "the last stage is the end");
    }
}

#[test]
fn the_first_stage_cannot_be_won_without_its_lesson() {
    let mut world = World::of(GameMode::Trials, 0);
    shoot(&mut world, Vec3::ZERO);
    world.run(2.0, PlayerCommand::IDLE);
    shoot(&mut world, Vec3::ZERO);
    assert_eq!(state(&world).hits, 1);
    assert_eq!(state(&world).last_miss.unwrap().cause, MissCause::Zero);
}

#[test]
fn a_miss_is_blamed_on_what_was_not_allowed_for_and_costs_points() {
    let mut world = World::of(GameMode::Trials, 0);
    let mut miss = |stage: u8, allowed: [f32; 3]| {
        start_trial_stage(&mut world, stage).unwrap();
        shoot(&mut world, allowed.into());
        state(&world).last_miss.unwrap()
    };
    let dropped = miss(2, [1.0, 0.0, 1.0]);
    // The bolt rifle's bullet is 0.93 m low at 400 m.
    assert!(
        dropped.cause == MissCause::Zero && (dropped.offset().y + 0.93).abs() < 0.08,
        "{dropped:?}"
    );
    assert_eq!(miss(2, [1.0, -1.0, 1.0]).cause, MissCause::TooLittleHold);
    assert_eq!(miss(2, [1.0, 2.0, 1.0]).cause, MissCause::TooMuchHold);
    assert_eq!(miss(3, [3.0, 1.0, 1.0]).cause, MissCause::TooMuchWind);
    assert_eq!(miss(4, [1.0, 1.0, 2.5]).cause, MissCause::TooMuchLead);
    let blown = miss(3, [-1.0, 1.0, 1.0]);
    assert!(blown.cause == MissCause::TooLittleWind && blown.offset().x > 0.5, "{blown:?}");
    assert_eq!(miss(4, [1.0, 1.0, 0.0]).cause, MissCause::TooLittleLead);
    assert_eq!(miss(2, [1.0, 30.0, 1.0]).cause, MissCause::Wild);

    for _ in 0..4 {
        shoot(&mut world, Vec3::ONE);
        world.run(2.0, PlayerCommand::IDLE);
    }
    assert_eq!(state(&world).final_score(&world.space.layout), Some(((70 + 300) / 4) as u8));
}
