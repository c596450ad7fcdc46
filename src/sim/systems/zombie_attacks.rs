//! What a zombie's blows, screams and spit do to the world.

use glam::Vec3;

use super::{combat, construction, fixtures, siege, vehicle_damage};
use crate::base::{PlayerId, Rng};
use crate::sim::world::zombies::{BlowTarget, ZombieAttack};
use crate::sim::{
    DamageCause, DamageInfo, DamageTarget, GameEvent, HitZone, PieceEventKind, Player, SpitGlob,
    World,
};

/// A zombie's blow lands on one of these zones at random.
const HIT_ZONES: [HitZone; 5] =
    [HitZone::Torso, HitZone::Head, HitZone::Torso, HitZone::Leg, HitZone::Torso];
/// A glob bursts within the first of these many metres of somebody, and hurts whoever is within the second.
const GLOB_RADIUS: f32 = 0.6;
const SPLASH_RADIUS: f32 = 1.7;

pub(super) fn apply(world: &mut World, attack: ZombieAttack) {
    let content = world.content.clone();
    match attack {
        ZombieAttack::Blow { target: BlowTarget::Damageable(target), damage, grab_seconds } => {
            strike(world, target, damage);
            if let DamageTarget::Player(id) = target {
                grab(world, id, grab_seconds);
            }
        }
        ZombieAttack::Blow { target: BlowTarget::Door(id), damage, .. } => {
            fixtures::batter_door(world, id, damage.amount)
        }
        ZombieAttack::Blow { target: BlowTarget::Station, damage, .. } => {
            siege::batter_station(world, damage.amount)
        }
        ZombieAttack::Scream { kind, at, prey } => {
            let Some(scream) = &content.zombies.of(kind).scream else { return };
            world.far_sound(at, &scream.sound);
            world.zombie_ai.rally(
                &world.actors,
                at,
                scream.radius * world.weather.hearing_factor(),
                prey,
            );
        }
        ZombieAttack::Spit { kind, glob } => {
            let Some(spit) = &content.zombies.of(kind).spit else { return };
            world.sound(PlayerId::NOBODY, glob.position, &spit.sound);
            world.events.push(GameEvent::Spat { glob });
            world.spit.push((glob, spit.damage * world.rules.difficulty.severity_factor()));
        }
    }
}

fn strike(world: &mut World, target: DamageTarget, damage: DamageInfo) {
    match target {
        DamageTarget::Piece(id) => {
            if let Some(&piece) = world.space.pieces().get(id) {
                construction::raise_piece_event(
                    world,
                    PlayerId::NOBODY,
                    &piece,
                    PieceEventKind::Battered,
                );
            }
        }
        DamageTarget::Vehicle(id) => vehicle_damage::rock(world, id, damage.direction),
        DamageTarget::Actor(_) | DamageTarget::Player(_) | DamageTarget::Prop(_) => {}
    }
    let zone = Rng::keyed(&[world.seed, world.age.into()]).pick(&HIT_ZONES).copied();
    let amount =
        damage.amount * combat::absorb_with_armour(world, target, zone.unwrap_or(HitZone::Torso));
    combat::deal_damage(world, target, DamageInfo { amount, ..damage });
}

fn grab(world: &mut World, id: PlayerId, seconds: f32) {
    if let Some(player) =
        world.players.get_mut(&id).filter(|player| player.is_alive() && seconds > 0.0)
    {
        player.pawn.vitals.grab(seconds);
        let at = player.pawn.motion.eye();
        world.sound(id, at, "grab");
    }
}

pub(super) fn step_spit(world: &mut World) {
    for (glob, amount) in std::mem::take(&mut world.spit) {
        let Some(next) = glob.stepped() else { continue };
        let touches_somebody = world
            .players
            .living()
            .any(|player| distance_to_body(player, next.position) < GLOB_RADIUS);
        if touches_somebody || !world.space.has_line_of_sight(glob.position, next.position) {
            burst(world, glob, amount);
        } else {
            world.spit.push((next, amount));
        }
    }
}

/// The body is the line from its feet to its eyes.
fn distance_to_body(player: &Player, point: Vec3) -> f32 {
    let motion = &player.pawn.motion;
    let height = (point.y - motion.position.y).clamp(0.0, motion.eye_height);
    point.distance(motion.position + Vec3::Y * height)
}

fn burst(world: &mut World, glob: SpitGlob, amount: f32) {
    let at = glob.position;
    world.sound(PlayerId::NOBODY, at, "splat");
    let is_splashed = |player: &&Player| {
        player.pawn.ride.is_none()
            && distance_to_body(player, at) < SPLASH_RADIUS
            && world.space.has_line_of_sight(at, player.pawn.motion.eye())
    };
    let splashed: Vec<PlayerId> =
        world.players.living().filter(is_splashed).map(|player| player.pawn.id).collect();
    let damage = DamageInfo {
        amount,
        cause: DamageCause::Zombie,
        direction: glob.velocity.normalize_or(Vec3::NEG_Y),
    };
    for target in splashed.into_iter().map(DamageTarget::Player) {
        if combat::can_hurt(world, damage.cause, target) {
            strike(world, target, damage);
        }
    }
}
