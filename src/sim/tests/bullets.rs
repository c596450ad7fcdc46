//! Flying bullets.

use glam::Vec3;

use crate::base::{Rng, ViewAngles};
use crate::content::Content;
use crate::content::{DragFunction, RoundDef, SurfaceKind};
use crate::sim::ballistics::{SIGHT_HEIGHT, TrajectoryTable, zero_angle};
use crate::sim::systems::{items, placing, spawning};
use crate::sim::testing::{ME, OTHER, PLOT, holding, tapping};
use crate::sim::{
    Actor, ActorKind, ActorSpawnKind, CommandButton, GameEvent, GameMode, HitSurface, HitZone,
    PlayerCommand, SightAdjustment, TraceHit, Wind, World,
};

fn ballistic_range(gear: &[&str]) -> World {
    let mut world = World::of(GameMode::Range, 0);
    world.is_lever_pulled = true;
    world.actors.clear();
    world.arm(gear);
    world
}

impl World {
    /// Steadies the sight on `point`, fires once, and returns each hit with the seconds that it took.
    pub(super) fn shoot_at(&mut self, point: Vec3) -> Vec<(TraceHit, f32)> {
        let steady = holding(&[CommandButton::Aim, CommandButton::HoldBreath]);
        for tick in 0..300 {
            let pawn = self.me();
            let look = ViewAngles::from_direction(point - pawn.motion.eye())
                + -(pawn.aim.offset + pawn.aim.sway);
            let pressed =
                if tick == 60 { tapping(CommandButton::Fire).pressed } else { Default::default() };
            self.tick(PlayerCommand { look, pressed, ..steady });
        }
        let hit = |event| match event {
            GameEvent::Hit { hit, seconds, .. } => Some((hit, seconds)),
            _ => None,
        };
        std::mem::take(&mut self.events).into_iter().filter_map(hit).collect()
    }

    fn add_dummy(&mut self, feet: Vec3) -> Vec3 {
        self.actors.clear();
        self.actors.insert(Actor::spawned(ActorSpawnKind::Dummy, &Content::shared(), feet, 180.0));
        feet + Vec3::Y * 1.35
    }
}

#[test]
fn with_almost_no_drag_a_bullet_falls_as_a_stone_does() {
    let round = RoundDef { drag: DragFunction::G7, bc: 1e6, muzzle_speed: 400.0 };
    for row in TrajectoryTable::new(round, 0.0, 0.0, 5.0).take(8) {
        let seconds = f32::from(row.range_m) / 400.0;
        assert!((row.time_s / seconds - 1.0).abs() < 1e-4, "{row:?}");
        assert!((row.drop_m / (9.80665 / 2.0 * seconds * seconds) - 1.0).abs() < 1e-3, "{row:?}");
    }
}

#[test]
fn any_load_crosses_the_line_of_sight_at_its_zero_and_drifts_by_its_lag() {
    let mut rng = Rng::keyed(&[]);
    for _ in 0..200 {
        let drag = *rng.pick(&[DragFunction::G1, DragFunction::G7]).unwrap();
        let round =
            RoundDef { drag, bc: rng.between(0.12, 0.7), muzzle_speed: rng.between(280.0, 1200.0) };
        let index = (rng.unit() * 8.0) as usize;
        let angle = zero_angle(round, 100.0 * (index + 1) as f32, SIGHT_HEIGHT).unwrap();
        let row = TrajectoryTable::new(round, angle, SIGHT_HEIGHT, 4.0).nth(index).unwrap();
        assert!(row.path_m.abs() < 0.005, "{round:?} {row:?}");
        // Didion's rule: the drift is the wind times how much later the bullet is than in a vacuum.
        let lag = row.time_s - f32::from(row.range_m) / round.muzzle_speed;
        assert!((row.wind_drift_m / (4.0 * lag) - 1.0).abs() < 0.02, "{round:?} {row:?}");
    }
}

#[test]
fn bullets_fly_in_survival_and_the_trials_and_a_lever_switches_the_range() {
    use GameMode::*;
    let flies =
        [Survival, Trials, Range, Skirmish, Course].map(|mode| World::of(mode, 0).bullets_fly());
    assert_eq!(flies, [true, true, false, false, false]);
    let mut world = World::of(Range, 0);
    let lever = world.space.layout.map.levers[0].at;
    for expected in [true, false] {
        world.act_at(ME, Vec3::new(lever.x, 1.1, lever.y), tapping(CommandButton::Use));
        assert_eq!(world.bullets_fly(), expected);
    }
}

#[test]
fn a_shot_in_the_game_lands_when_and_where_the_table_says() {
    let mut world = ballistic_range(&["bolt_rifle", "scope_3_12x"]);
    world.weather.set_wind(Wind::new(6.0, 270.0));
    let plate = Actor::plate(Vec3::new(0.0, 0.0, -300.0), 3.0);
    world.actors.insert(plate);
    let round = world.me().gun(&world.content).unwrap().round;
    let angle = zero_angle(round, 100.0, SIGHT_HEIGHT).unwrap();
    let row = TrajectoryTable::new(round, angle, SIGHT_HEIGHT, 6.0).nth(2).unwrap();
    let [(hit, seconds)] = world.shoot_at(plate.center())[..] else { panic!() };
    let expected = plate.center() + Vec3::new(row.wind_drift_m, row.path_m, 0.0);
    // The rifle's own spread is 0.15 mrad.
    assert!(hit.point.distance(expected) < 0.05, "{hit:?} {row:?}");
    assert!((seconds / row.time_s - 1.0).abs() < 0.002, "{seconds}");
}

#[test]
fn a_newcomer_who_puts_the_cross_on_a_chest_hits_it_out_to_200_metres() {
    for gun in ["bolt_rifle", "marksman_rifle"] {
        let mut world = ballistic_range(&[gun, "scope_8x"]);
        world.weather.set_wind(Wind::new(3.0, 270.0));
        for metres in [5.0, 50.0, 100.0, 150.0, 200.0] {
            let chest = world.add_dummy(Vec3::NEG_Z * metres);
            let hits = world.shoot_at(chest);
            assert_eq!(hits[0].0.struck, HitSurface::Body(HitZone::Torso), "{gun} at {metres}");
        }
    }
}

#[test]
fn damage_is_whole_close_by_and_falls_with_the_speed() {
    let mut world = ballistic_range(&["marksman_rifle", "scope_8x"]);
    let mut damage_at = |metres: u16| {
        items::adjust_sight(&mut world, ME, SightAdjustment::Zero(metres)).unwrap();
        let chest = world.add_dummy(Vec3::NEG_Z * f32::from(metres));
        world.shoot_at(chest - Vec3::Y * 0.1);
        let ActorKind::Dummy { health, .. } = world.actors.values().next().unwrap().kind else {
            panic!()
        };
        100.0 - health
    };
    assert_eq!(damage_at(50), 65.0);
    // This load has about 615 m/s left at 300 m, against nine tenths of 790.
    let far = damage_at(300);
    assert!((far - 65.0 * 615.0 / 711.0).abs() < 1.0, "{far}");
}

/// Returns what a shot from `from` meets, on its way to a dummy that stands at `to`.
fn path_through(world: &mut World, from: Vec3, to: Vec3, height: f32) -> Vec<HitSurface> {
    placing::teleport(world, ME, from).unwrap();
    world.add_dummy(to);
    world.shoot_at(to + Vec3::Y * height).iter().map(|(hit, _)| hit.struck).collect()
}

#[test]
fn a_bullet_passes_a_thin_board_with_a_loss_but_no_trunk_and_no_built_wall() {
    let wood = HitSurface::World(SurfaceKind::Wood);
    let mut world = ballistic_range(&["marksman_rifle", "scope_4x"]).with_hut();
    let board =
        path_through(&mut world, Vec3::new(-7.8, 0.0, -20.0), Vec3::new(-7.8, 0.0, -25.6), 1.3);
    assert_eq!(board, [wood, HitSurface::Body(HitZone::Torso)]);
    let ActorKind::Dummy { health, .. } = world.actors.values().next().unwrap().kind else {
        panic!()
    };
    assert!((40.0..60.0).contains(&health), "{health}");

    let oak =
        path_through(&mut world, Vec3::new(-16.0, 0.0, -12.0), Vec3::new(-16.0, 0.0, -20.0), 1.3);
    assert_eq!(oak, [wood]);
    let ground = PLOT.with_y(0.0);
    let wall = path_through(&mut world, ground - Vec3::Z * 8.0, PLOT, 1.3);
    assert_eq!(wall, [wood]);
}

#[test]
fn a_bullet_cracks_past_somebody_before_its_shot_could_be_heard() {
    let mut world = ballistic_range(&["bolt_rifle"]);
    spawning::join(&mut world, OTHER);
    placing::teleport(&mut world, OTHER, Vec3::new(1.5, 0.0, -300.0)).unwrap();
    world.run(1.0, holding(&[CommandButton::Aim]));
    world.tick(PlayerCommand {
        held: holding(&[CommandButton::Aim]).held,
        ..tapping(CommandButton::Fire)
    });
    let is_crack = |event: &GameEvent| {
        matches!(event, GameEvent::BulletPassed { by: OTHER, is_supersonic: true, .. })
    };
    let ticks = (1..120).find(|_| {
        world.tick(PlayerCommand::IDLE);
        world.events.iter().any(is_crack)
    });
    // The bullet takes 0.4 s, and sound 0.88 s.
    assert!((22..=26).contains(&ticks.unwrap()), "{ticks:?}");
    assert!(world.players[&OTHER].danger_ticks > 0);
}
