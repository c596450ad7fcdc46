//! Leaving and coming back, or saving and loading, at any tick has the same outcome as staying.

use glam::{Vec2, Vec3};

use super::reloaded;
use crate::base::{Rng, TimeOfDay, ViewAngles};
use crate::content::Content;
use crate::sim::CommandButton::{self, *};
use crate::sim::systems::{danger, persistence, placing, rejoining, spawning};
use crate::sim::testing::{ME, holding};
use crate::sim::{
    ActorKind, ActorSpawnKind, GameMode, GameRules, PlayerCommand, World, ZombieKind,
};

const TICKS: usize = 420;
const SCENES: [&str; 9] =
    ["fall", "dive", "ladder", "gunplay", "grenade", "meal", "drive", "zombies", "horde"];

fn fresh(mode: GameMode) -> World {
    World::new(Content::shared(), mode, 0).unwrap()
}

fn set_up(scene: &str, rng: &mut Rng) -> World {
    let mut world = fresh(if scene == "horde" { GameMode::Survival } else { GameMode::Range });
    spawning::join(&mut world, ME);
    world.arm(&[match scene {
        "grenade" => "grenade",
        "meal" => "berries",
        _ => rng.pick(&["carbine", "shotgun", "axe"]).unwrap(),
    }]);
    let field = Vec3::new(70.0, 0.0, 30.0);
    let ladder = world.space.layout.attachments.ladders[0];
    let feet = match scene {
        "fall" => field + Vec3::Y * rng.between(9.0, 25.0),
        "dive" => Vec3::new(18.0, -4.0, 80.0),
        "ladder" => ladder.foot.with_y(ladder.foot.y.midpoint(ladder.top.y)),
        "horde" => Vec3::new(-335.0, 5.1, 150.0),
        _ => field,
    };
    placing::teleport(&mut world, ME, feet).unwrap();
    match scene {
        "drive" => drop(world.drive("car", field)),
        "zombies" => {
            for kind in [ZombieKind::Walker, ZombieKind::Runner] {
                let at = field + Vec3::new(rng.signed() * 6.0, 0.0, -6.0);
                placing::spawn_actor(&mut world, ActorSpawnKind::Zombie(kind), at).unwrap();
            }
        }
        "horde" => {
            world
                .set_rules(GameRules { difficulty: crate::sim::Difficulty::Easy, ..world.rules() });
            world.time = TimeOfDay::at(20, 29);
            world.run(8.0, PlayerCommand::IDLE);
        }
        _ => {}
    }
    world
}

/// Makes random commands. Each `look` is where the player should face once recoil is added.
fn commands(rng: &mut Rng) -> Vec<PlayerCommand> {
    let mut all = Vec::new();
    while all.len() < TICKS {
        let buttons = [Jump, Sprint, Crouch, Prone, Fire, Fire, Reload, Melee];
        let held: Vec<CommandButton> = buttons.into_iter().filter(|_| rng.unit() < 0.2).collect();
        let look = ViewAngles { yaw: rng.unit() * 360.0, pitch: rng.between(70.0, 115.0) };
        let movement = if rng.unit() < 0.3 { Vec2::ZERO } else { rng.in_disc() };
        let command = PlayerCommand { look, movement, ..holding(&held) };
        all.push(PlayerCommand { pressed: command.held, ..command });
        all.extend(std::iter::repeat_n(command, (rng.unit() * 40.0) as usize));
    }
    all.truncate(TICKS);
    all
}

fn play(world: &mut World, commands: &[PlayerCommand]) {
    for command in commands {
        world.tick(PlayerCommand { look: command.look + -world.me().aim.offset, ..*command });
    }
}

/// Lists the numbers that must match, each with its name.
fn outcome(world: &World) -> Vec<(String, f32)> {
    let pawn = world.me();
    let vitals = world.me().vitals;
    let mut numbers = vec![
        ("health", vitals.health),
        ("stamina", vitals.stamina * 100.0),
        ("breath", vitals.breath * 100.0),
        ("water", vitals.water * 1000.0),
        ("broken legs", vitals.broken_ticks as f32),
        ("hallucination", vitals.hallucination_ticks as f32),
        ("stance", f32::from(pawn.motion.stance as u8)),
        ("shots", pawn.shots_fired as f32),
        ("rounds", pawn.weapon().map_or(0.0, |weapon| weapon.state.ammo.into())),
        ("things", world.players[&ME].gear.inventory.entries().len() as f32),
        ("danger", danger::is_in_danger(world, ME).into()),
    ];
    numbers.extend(pawn.motion.position.to_array().map(|coordinate| ("position", coordinate)));
    for actor in world.actors.values() {
        if let ActorKind::Zombie { health, ticks_down: 0, .. } = actor.kind {
            numbers.push(("a zombie's health", health));
            numbers.extend(
                actor.position.to_array().map(|coordinate| ("a zombie's position", coordinate)),
            );
        }
    }
    numbers.into_iter().map(|(name, number)| (name.to_owned(), number)).collect()
}

fn assert_changes_nothing(interrupt: impl Fn(World) -> World) {
    let mut compared = 0;
    for (seed, scene) in (0..20 * SCENES.len() as u64).zip(SCENES.into_iter().cycle()) {
        let mut rng = Rng::keyed(&[seed]);
        let commands = commands(&mut rng);
        let tick = (rng.unit().powi(2) * TICKS as f32) as usize;
        // The island takes long to lay out.
        if scene == "horde" && seed > 4 * SCENES.len() as u64 {
            continue;
        }
        let [mut stayed, mut left] = [(); 2].map(|()| set_up(scene, &mut rng.clone()));
        play(&mut stayed, &commands);
        play(&mut left, &commands[..tick]);
        // The dead come back to a new life.
        if !left.me().vitals.is_alive() {
            continue;
        }
        let mut left = interrupt(left);
        play(&mut left, &commands[tick..]);
        let expected = outcome(&stayed);
        let found = outcome(&left);
        assert_eq!(expected.len(), found.len(), "{scene} {seed} at tick {tick}");
        for ((name, expected), (_, found)) in expected.into_iter().zip(found) {
            assert!(
                (expected - found).abs() < 0.05,
                "{scene} {seed} at tick {tick}: {name} {found}, not {expected}"
            );
        }
        compared += 1;
    }
    assert!(compared > 150, "{compared}");
}

#[test]
fn leaving_and_rejoining_at_any_tick_changes_nothing() {
    assert_changes_nothing(|mut world| {
        rejoining::leave(&mut world, ME, "Ash");
        spawning::join(&mut world, ME);
        world
    });
}

#[test]
fn saving_and_loading_at_any_tick_changes_nothing() {
    assert_changes_nothing(|world| {
        let mut loaded = fresh(world.arena.mode);
        persistence::restore(&mut loaded, reloaded(&world)).unwrap();
        spawning::join(&mut loaded, ME);
        loaded
    });
}
