//! Places where a player might hope to stand, and shoot, out of harm's way.

use std::collections::{BTreeMap, HashMap};

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use crate::base::{Rng, TimeOfDay, ViewAngles};
use crate::sim::systems::{placing, rejoining, seats, spawning, tick};
use crate::sim::testing::{ME, PawnFixture, facing, ledge, tapping, walking};
use crate::sim::zombie::ChaseTarget;
use crate::sim::{
    ActorSpawnKind, ChassisState, CollisionSpace, CommandButton, GameEvent, GameMode, GameRules,
    NavGraph, Pawn, PlayerCommand, Stance, Vehicle, World, ZombieKind,
};

/// Whether a zombie that sets out from `from` hurts `ME` within that many seconds.
fn is_hurt_within(world: &mut World, from: Vec3, seconds: u32) -> bool {
    let zombie =
        placing::spawn_actor(world, ActorSpawnKind::Zombie(ZombieKind::Walker), from).unwrap();
    let health = world.me().vitals.health;
    let is_hurt = (0..seconds * 60).any(|_| {
        world.zombie_ai.provoke(zombie, ME);
        world.tick(PlayerCommand::IDLE).vitals.health < health - 2.0
    });
    world.actors.clear();
    is_hurt
}

fn island() -> World {
    let mut world = World::of(GameMode::Survival, 0);
    world.set_rules(GameRules {
        zombies: false,
        raiders: false,
        day_minutes: 0.0,
        ..world.rules()
    });
    world
}

#[test]
fn a_zombie_climbs_every_ledge_that_a_player_can_jump_onto_and_no_wall() {
    for (heights, is_reached) in [
        (&[0.8][..], true),
        (&[1.45], true),
        (&[1.1, 2.2, 3.3], true),
        (&[1.4, 2.8, 4.2], true),
        (&[3.0], false),
    ] {
        let steps =
            (0u8..).zip(heights).map(|(step, height)| ledge(2.0 + 1.2 * f32::from(step), *height));
        let mut world = World::of(GameMode::Range, 0);
        world.space = PawnFixture::with_blocks(&steps.collect::<Vec<_>>()).space;
        placing::teleport(&mut world, ME, Vec3::new(0.0, heights[heights.len() - 1], -8.0))
            .unwrap();
        assert_eq!(is_hurt_within(&mut world, Vec3::Z * 5.0, 30), is_reached, "{heights:?}");
    }
}

#[test]
fn a_zombie_wades_out_to_anybody_who_can_stand() {
    let mut world = island();
    let ground =
        |z: u16| world.space.layout.terrain.on_ground(Vec2::new(255.0, f32::from(z) / 4.0));
    let deepest = (1600..2000).map(ground).take_while(|point| point.y > -1.29).last().unwrap();
    let shore = ground(1640);
    placing::teleport(&mut world, ME, deepest).unwrap();
    assert!(deepest.y < -1.2 && world.run(1.0, PlayerCommand::IDLE).motion.stance == Stance::Stand);
    assert!(is_hurt_within(&mut world, shore, 30));
}

#[test]
fn zombies_rock_and_dent_a_vehicle_that_somebody_is_in_or_on() {
    for kind in ["car", "truck", "helicopter", "plane"] {
        for is_seated in [true, false] {
            let mut world = World::of(GameMode::Range, 0);
            let at = Vec3::new(70.0, 0.0, 30.0);
            let vehicle = Vehicle::new(
                world.content.vehicle_named(kind).unwrap(),
                ChassisState::parked(at, 0.0),
            );
            let id = world.vehicles.add(&mut world.space, vehicle, None).unwrap();
            world.run(3.0, PlayerCommand::IDLE);
            if is_seated {
                seats::board(&mut world, ME, id, 0).unwrap();
            } else {
                placing::teleport(&mut world, ME, at + Vec3::Y * 2.8).unwrap();
            }
            world.run(1.0, PlayerCommand::IDLE);
            let zombie = placing::spawn_actor(
                &mut world,
                ActorSpawnKind::Zombie(ZombieKind::Brute),
                at + Vec3::NEG_Z * 12.0,
            )
            .unwrap();
            world.zombie_ai.send_after(zombie, ME);
            let mut fastest = 0.0f32;
            let mut health = 100.0f32;
            for _ in 0..900 {
                health = health.min(world.tick(PlayerCommand::IDLE).vitals.health);
                fastest =
                    fastest.max(world.vehicles.get(id).unwrap().chassis.angular_velocity.length());
            }
            let is_rocked = world.vehicles.get(id).unwrap().health < 1.0 && fastest > 0.3;
            assert!(is_rocked || (!is_seated && health < 100.0), "{kind} {is_seated}");
        }
    }
}

#[test]
fn a_night_counts_only_if_it_is_spent_in_the_game_and_outside_the_safezone() {
    let [safe, open] = [Vec3::new(215.0, 3.6, 380.0), Vec3::new(215.0, 3.6, 330.0)];
    let nights = |by_night: Vec3, is_away: bool, at_dawn: Vec3| {
        let mut world = island();
        // An hour then takes a second.
        world.set_rules(GameRules { day_minutes: 0.4, ..world.rules() });
        world.time = TimeOfDay::at(20, 0);
        world.supply(&[("axe", 1)]);
        placing::teleport(&mut world, ME, by_night).unwrap();
        world.run(1.0, PlayerCommand::IDLE);
        if is_away {
            rejoining::leave(&mut world, ME, "Ash");
            for _ in 0..8 * 60 {
                tick::step(&mut world);
            }
            spawning::join(&mut world, ME);
        } else {
            world.run(8.0, PlayerCommand::IDLE);
        }
        placing::teleport(&mut world, ME, at_dawn).unwrap();
        world.run(1.0, PlayerCommand::IDLE);
        let is_told = world.events.iter().any(|event| {
            matches!(event, GameEvent::ReachedGoal { goal: crate::sim::TutorialGoal::Dawn, .. })
        });
        assert_eq!(is_told, world.players[&ME].career.nights == 1);
        world.players[&ME].career.nights
    };
    let cases = [
        (open, false, open),
        (safe, false, safe),
        (safe, false, open),
        (open, false, safe),
        (open, true, open),
    ];
    assert_eq!(
        cases.map(|(by_night, is_away, at_dawn)| nights(by_night, is_away, at_dawn)),
        [1, 0, 0, 0, 0]
    );
}

/// Positions, indexed by the square metre that they are over.
#[derive(Default)]
struct PositionGrid(HashMap<IVec2, Vec<Vec3>>);

impl PositionGrid {
    fn add(&mut self, position: Vec3) {
        self.0.entry(position.xz().round().as_ivec2()).or_default().push(position);
    }

    fn near(&self, point: Vec3, metres: i32) -> impl Iterator<Item = Vec3> {
        let middle = point.xz().round().as_ivec2();
        let squares = (-metres..=metres)
            .flat_map(move |x| (-metres..=metres).map(move |z| middle + IVec2::new(x, z)));
        squares.filter_map(|square| self.0.get(&square)).flatten().copied()
    }
}

#[derive(Clone, Copy)]
struct StandingSpot<'a> {
    target: ChaseTarget,
    model: &'a str,
}

/// Lists every floor under each point of a grid of metres, at which a player has room and is not swimming.
fn footings(space: &CollisionSpace) -> Vec<StandingSpot<'_>> {
    let terrain = &space.layout.terrain;
    let mut all = Vec::new();
    let size = terrain.size() as u16;
    for (x, z) in (0..size).flat_map(|x| (0..size).map(move |z| (x, z))) {
        let ground = terrain.on_ground(terrain.origin + Vec2::new(x.into(), z.into()) + 0.37);
        if space.water_depth(ground) > 8.0 {
            continue;
        }
        let mut floors = Vec::new();
        let mut from = ground + Vec3::Y * 60.0;
        while let Some(hit) = space.first_entered(from, ground) {
            let model = space.layout.prop(hit.prop.unwrap()).unwrap().0;
            floors.push((hit.point, hit.normal, model));
            from = hit.point - Vec3::Y * 0.01;
        }
        let roof = floors.last().map_or("terrain", |floor| floor.2);
        floors.push((ground, space.terrain_under(ground).1, roof));
        for (point, normal, model) in floors.into_iter().filter(|floor| floor.1.y > 0.58) {
            // On a slope the capsule's round foot rests above the point.
            let feet =
                if point == ground { point } else { point + Vec3::Y * (0.41 / normal.y - 0.4) };
            let heights =
                [Stance::Stand, Stance::Crouch, Stance::Prone].map(Stance::capsule_height);
            let height = heights.into_iter().find(|height| space.body_fits(feet, *height));
            if let Some(height) = height
                && space.water_depth(feet) < 1.3
            {
                all.push(StandingSpot { target: ChaseTarget { feet, height }, model });
            }
        }
    }
    all
}

/// Whether a real player gets from `from` to `to` by a run and a jump, or on their belly.
fn gets_to(world: &World, from: Vec3, to: ChaseTarget) -> bool {
    let yaw = ViewAngles::from_direction((to.feet - from).with_y(0.0).normalize_or(Vec3::X)).yaw;
    let stances: &[(CommandButton, u32)] = if to.height < 2.0 {
        &[(CommandButton::Prone, 999), (CommandButton::Crouch, 0)]
    } else {
        &[(CommandButton::Sprint, 0), (CommandButton::Sprint, 8), (CommandButton::Sprint, 16)]
    };
    stances.iter().any(|&(button, jump_at)| {
        let mut pawn: Pawn = *world.me();
        pawn.motion.teleport(from, &world.space);
        (0..100).any(|tick| {
            let pressed = if tick == jump_at {
                tapping(CommandButton::Jump).pressed
            } else {
                Default::default()
            };
            pawn.step(
                &facing(yaw, 90.0, PlayerCommand { pressed, ..walking(&[button]) }),
                world.step_context(),
            );
            pawn.motion.on_ground() && pawn.motion.position.distance(to.feet) < 0.45
        })
    })
}

#[test]
#[ignore = "long"]
fn on_the_island_each_place_that_no_zombie_can_reach_has_a_reason() {
    let world = island();
    let space = &world.space;
    let layout = &world.space.layout;
    let sites = layout.map.sites.iter().map(|site| site.at + Vec2::X * site.radius * 0.9);
    let starts = sites.map(|at| layout.terrain.on_ground(at));
    let mut trodden = PositionGrid::default();
    for feet in
        NavGraph::all_for_zombies(space, starts.filter(|point| space.body_fits(*point, 2.0)))
    {
        trodden.add(feet);
    }
    let footings = footings(space);
    let is_reached = |spot: &StandingSpot| {
        trodden.near(spot.target.feet, 2).any(|feet| spot.target.is_in_reach(feet, 1.45, space))
    };
    let (reached, safe): (Vec<StandingSpot>, Vec<StandingSpot>) =
        footings.iter().partition(|spot| is_reached(spot));

    let mut reasons = BTreeMap::<&str, BTreeMap<&str, (usize, Vec3)>>::new();
    for StandingSpot { target, model } in safe.iter().copied() {
        let feet = target.feet;
        let is_over_water = |at: Vec3| space.water_depth(layout.terrain.on_ground(at.xz())) > 0.0;
        let starts =
            trodden.near(feet, 5).filter(|point| feet.y - point.y < 1.6 && point.y - feet.y < 8.0);
        let mut starts: Vec<Vec3> = starts.collect();
        starts.sort_by(|a, b| a.distance(feet).total_cmp(&b.distance(feet)));
        let reason = if layout.map.is_in_safezone(feet) {
            "safezone"
        } else if starts.iter().take(12).any(|from| gets_to(&world, *from, target)) {
            if target.height < 2.0 { "crawl" } else { "leap" }
        } else if is_over_water(feet) || (trodden.near(feet, 12).next().is_none() && feet.y < 4.0) {
            "water"
        } else {
            "no way on foot"
        };
        reasons.entry(reason).or_default().entry(model).or_insert((0, feet)).0 += 1;
    }
    println!("{} places, of which {} are safe", footings.len(), safe.len());
    for (reason, models) in &reasons {
        println!("{reason}: {}", models.values().map(|entry| entry.0).sum::<usize>());
        for (model, (count, at)) in models.iter() {
            println!("    {model}: {count}, as at {at}");
        }
    }

    // The manual lists these places. A new kind needs a reason there, or mending.
    let models = |reason: &str| Vec::from_iter(reasons[reason].keys().copied());
    assert_eq!(models("crawl"), ["chapel_refuge", "crag", "pier", "wreck_fuselage"]);
    assert_eq!(models("leap"), ["crag", "fir", "oak"]);
    assert_eq!(models("water"), ["crag", "terrain"]);
    assert!(!models("no way on foot").contains(&"terrain") && safe.len() < footings.len() / 100);

    // A way may exist that a zombie's own search does not find, so real ones are sent to a sample.
    let above = |spot: &&StandingSpot| spot.target.feet.y - space.terrain_under(spot.target.feet).0;
    let high: Vec<&StandingSpot> =
        reached.iter().filter(|spot| above(spot) > 1.0 && spot.target.height == 2.0).collect();
    let mut rng = Rng::keyed(&[]);
    let mut trial = island();
    let mut missed = Vec::new();
    const TRIALS: usize = 200;
    for _ in 0..TRIALS {
        let StandingSpot { target, model } = **rng.pick(&high).unwrap();
        let is_afoot = |point: &Vec3| {
            point.y == space.terrain_under(*point).0 && point.distance(target.feet) > 10.0
        };
        let from = trodden
            .near(target.feet, 30)
            .filter(is_afoot)
            .min_by(|a, b| a.distance(target.feet).total_cmp(&b.distance(target.feet)));
        trial.players.get_mut(&ME).unwrap().pawn.vitals = Default::default();
        placing::teleport(&mut trial, ME, target.feet).unwrap();
        if !layout.map.is_in_safezone(target.feet) && !is_hurt_within(&mut trial, from.unwrap(), 60)
        {
            missed.push((model, target.feet));
        }
    }
    println!("of {TRIALS} among {} raised places, a walker missed {missed:?}", high.len());
    assert!(missed.len() <= TRIALS / 10);
    assert!(
        missed.iter().all(|(model, _)| ["crag", "barn_stocked", "army_container"].contains(model)),
        "{missed:?}"
    );
}
