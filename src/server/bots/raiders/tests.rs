//! A raider's sight, against what the drawn world would show a player in their place.

use glam::{Vec3, Vec3Swizzles};

use super::brain::RaiderOrders;
use super::{RaiderBrain, RaiderEyes};
use crate::base::{Rng, TimeOfDay, ViewAngles};
use crate::content::model::PartLod;
use crate::sim::systems::{commands, placing, raiders};
use crate::sim::testing::{ME, OTHER, holding, tapping, walking};
use crate::sim::{
    AirDensity, CommandButton, GameMode, PlayerCommand, RaiderDuty, SightScreens, WeatherKind,
    World,
};

/// A clear lane of the range runs north from here.
const LANE: Vec3 = Vec3::new(0.0, 0.0, -20.0);

fn with_raider(mode: GameMode, kind: &str, feet: Vec3) -> (World, SightScreens) {
    let mut world = World::of(mode, 0);
    assert!(raiders::add(
        &mut world,
        OTHER,
        RaiderDuty { kind: kind.to_owned(), post: None },
        feet,
        0.0
    ));
    let screens = SightScreens::new(&world.space.layout, &world.content);
    (world, screens)
}

/// Turns the raider to face `ME`, and returns the point of them that they see.
fn look_at_me(world: &mut World, screens: &SightScreens) -> Option<Vec3> {
    let offset = world.me().motion.eye() - world.players[&OTHER].pawn.motion.eye();
    commands::run_command(
        world,
        OTHER,
        &PlayerCommand { look: ViewAngles::from_direction(offset), ..PlayerCommand::IDLE },
    );
    let sight = world.content.raiders[&world.garrisons.duties[&OTHER].kind].sight;
    let eyes = RaiderEyes { world, screens, raider: &world.players[&OTHER], sight };
    eyes.see_person(&world.players[&ME], false).map(|glimpse| glimpse.point)
}

/// Returns the furthest of some distances from which a marksman sees `ME` walk.
fn sight_range(
    hour: u32,
    weather: WeatherKind,
    stance: &[CommandButton],
    has_lamp: bool,
) -> (f32, World) {
    let (mut world, screens) = with_raider(GameMode::Range, "marksman", LANE);
    world.time = TimeOfDay::at(hour, 0);
    world.weather.set_kind(weather);
    if has_lamp {
        world.dress(ME, &["headlamp"]);
        commands::run_command(&mut world, ME, &tapping(CommandButton::Vision));
    }
    let mut furthest = 0.0;
    for metres in (1..60u8).map(|step| f32::from(step) * 4.0) {
        placing::teleport(&mut world, ME, LANE + Vec3::NEG_Z * metres).unwrap();
        for _ in 0..60 {
            commands::run_command(&mut world, ME, &holding(stance));
        }
        for _ in 0..5 {
            commands::run_command(&mut world, ME, &walking(stance));
        }
        if look_at_me(&mut world, &screens).is_some() {
            furthest = metres;
        }
    }
    (furthest, world)
}

#[test]
fn a_raider_sees_less_of_a_low_stance_next_to_nothing_in_the_dark_and_a_lamp_from_afar() {
    let range = |hour, stance: &[CommandButton], has_lamp| {
        sight_range(hour, WeatherKind::Clear, stance, has_lamp).0
    };
    // A marksman sees 170 m, times 0.55 crouching and 1.25 for a light. The night leaves 10 m.
    assert_eq!(range(12, &[], false), 168.0);
    assert_eq!(range(12, &[CommandButton::Crouch], false), 92.0);
    assert_eq!(range(0, &[], false), 8.0);
    assert_eq!(range(0, &[], true), 212.0);
}

#[test]
fn in_fog_a_raider_sees_no_further_than_a_third_of_a_bodys_light_carries() {
    for has_lamp in [false, true] {
        let (metres, world) =
            sight_range(if has_lamp { 0 } else { 12 }, WeatherKind::Fog, &[], has_lamp);
        // The renderer's fog is made of the same density.
        let air = AirDensity::at(world.time, world.weather.conditions);
        let transmittance = (-(air.even + air.mist) * metres).exp();
        assert!(metres > 20.0 && transmittance > 0.33, "{metres} m, {transmittance}");
    }
}

/// The test of Möller and Trumbore.
fn crosses(from: Vec3, to: Vec3, [a, b, c]: [Vec3; 3]) -> bool {
    let (line, offset) = (to - from, from - a);
    let across = line.cross(c - a);
    let along = offset.cross(b - a);
    let [u, v, share] = [offset.dot(across), line.dot(along), (c - a).dot(along)]
        .map(|it| it / (b - a).dot(across));
    u > 0.0 && v > 0.0 && u + v < 1.0 && (0.0..1.0).contains(&share)
}

/// Whether any face that is drawn on every tier lies across the line.
fn is_drawn_between(world: &World, from: Vec3, to: Vec3) -> bool {
    let near = world
        .space
        .layout
        .all_props()
        .filter(|(_, (_, prop))| prop.position.xz().distance(from.midpoint(to).xz()) < 55.0);
    near.into_iter().any(|(_, (id, prop))| {
        let [from, to] = [from, to].map(|point| prop.transform().inverse().transform_point3(point));
        let faces = world.content.models[id]
            .faces
            .iter()
            .filter(|face| matches!(face.lod, PartLod::Always | PartLod::Near | PartLod::Far));
        faces.into_iter().any(|face| {
            let corner = |index: usize| face.positions().nth(index).unwrap();
            (2..face.vertices.len())
                .any(|last| crosses(from, to, [corner(0), corner(last - 1), corner(last)]))
        })
    })
}

#[test]
fn no_raider_sees_through_leaves_that_would_not_stop_a_bullet() {
    let (mut world, screens) =
        with_raider(GameMode::Survival, "marksman", Vec3::new(215.0, 3.5, 340.0));
    world.time = TimeOfDay::NOON;
    let mut rng = Rng::keyed(&[29]);
    let (mut seen, mut hidden_by_leaves) = (0, 0);
    for _ in 0..500 {
        let post = rng.in_disc() * 300.0;
        let places = [(OTHER, post), (ME, post + rng.in_disc() * 60.0)]
            .map(|(id, at)| (id, world.space.layout.terrain.on_ground(at)));
        if places
            .into_iter()
            .any(|(id, feet)| feet.y < 0.0 || placing::teleport(&mut world, id, feet).is_err())
        {
            continue;
        }
        let [eye, head] = [OTHER, ME].map(|id| world.players[&id].pawn.motion.eye());
        match look_at_me(&mut world, &screens) {
            Some(point) => {
                assert!(!is_drawn_between(&world, eye, point), "from {eye} to {point}");
                seen += 1;
            }
            None => hidden_by_leaves += u32::from(world.space.has_line_of_sight(eye, head)),
        }
    }
    assert!(seen > 50 && hidden_by_leaves > 20, "{seen} {hidden_by_leaves}");
}

/// Returns whether a rifleman, who sees nobody, fires after hearing a shot from each of `sources`.
fn answers(sources: &[Vec3]) -> bool {
    let (mut world, screens) = with_raider(GameMode::Range, "rifleman", LANE);
    placing::teleport(&mut world, ME, LANE + Vec3::NEG_Z * 300.0).unwrap();
    let orders = RaiderOrders { post: LANE, yaw: 0.0, patrol: vec![], is_on_the_way: false };
    let mut brain = RaiderBrain::new(OTHER, 0, orders, 1.0);
    let mut has_fired = false;
    for source in sources {
        brain.hear_shot(LANE + *source, LANE);
        for _ in 0..180 {
            let raider = &world.players[&OTHER];
            let eyes = RaiderEyes { world: &world, screens: &screens, raider, sight: 85.0 };
            let (command, _) = brain.think(&eyes, &[]);
            has_fired |= command.held.has(CommandButton::Fire);
            commands::run_command(&mut world, OTHER, &command);
        }
    }
    has_fired
}

#[test]
fn a_raider_fires_back_at_a_second_shot_from_one_place_but_not_at_a_sniper_who_moves() {
    let [first, second] = [130.0, 150.0].map(|metres| Vec3::new(0.0, 1.5, -metres));
    assert!(!answers(&[first]));
    assert!(answers(&[first, first]));
    assert!(!answers(&[first, second, first]));
}
