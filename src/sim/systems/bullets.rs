//! Flying bullets: a short ray in each tick, through the world as the shooter saw it.

use glam::Vec3;
use smallvec::SmallVec;

use super::combat;
use crate::base::{PlayerId, TICK_SECONDS};
use crate::content::{GunDef, SurfaceKind};
use crate::sim::ballistics::{MACH_ONE, Projectile};
use crate::sim::mode::ShotOutcome;
use crate::sim::space::CoverHit;
use crate::sim::world::bullets::Bullet;
use crate::sim::world::targets::Target;
use crate::sim::{DamageCause, DamageTarget, GameEvent, HitSurface, Ray, ShotPellets, World};

/// Past this many in the air, the oldest bullet is dropped.
const MAX_BULLETS: usize = 8192;
/// A bullet does its full damage down to this share of its muzzle speed, and from there less in proportion.
const FULL_DAMAGE_SPEED: f32 = 0.9;
/// Entering anything costs this many metres a second, besides what its thickness takes.
const ENTRY_LOSS: f32 = 40.0;
/// A bullet goes on from this many metres past what it went through.
const EXIT_MARGIN: f32 = 0.002;
/// A player hears a bullet that passes within this many metres, and then no other for these ticks.
const CRACK_RANGE: f32 = 5.0;
const CRACK_INTERVAL_TICKS: u32 = 5;

type Bodies = SmallVec<[DamageTarget; 32]>;

/// A bullet flies its first tick at once, so a shot at close range lands as an instant one does.
pub(super) fn launch(world: &mut World, by: PlayerId, mut pellets: ShotPellets, gun: &GunDef) {
    while let Some((sight_line, projectile)) = pellets.next_flying(gun) {
        world.events.push(GameEvent::bullet_launched(by, pellets.gun, &projectile));
        let mut bullet = Bullet {
            by,
            gun: pellets.gun,
            aboard: world.vehicle_of(by),
            sight_line,
            at_muzzle: projectile,
            projectile,
            ticks_behind: world.lag_compensation.ticks_behind(),
            fired_at: world.age,
        };
        if fly_one_tick(world, &mut bullet, bodies_by_search) {
            if world.bullets.len() == MAX_BULLETS {
                world.bullets.remove(0);
            }
            world.bullets.push(bullet);
        }
    }
}

pub(super) fn step(world: &mut World) {
    if world.bullets.is_empty() {
        return;
    }
    world.target_index.rebuild(&world.players, &world.actors);
    let mut bullets = std::mem::take(&mut world.bullets);
    bullets.retain_mut(|bullet| {
        // A bullet that was fired in this tick has had its turn.
        if world.age.wrapping_sub(bullet.fired_at) == 1 {
            return true;
        }
        // Bodies are where they were in the middle of this tick's stretch.
        world.lag_compensation.rewind_by(bullet.ticks_behind - 0.5);
        fly_one_tick(world, bullet, bodies_by_index)
    });
    world.lag_compensation.rewind_to(None);
    world.bullets = bullets;
}

fn bodies_by_search(world: &World, ray: Ray, length: f32) -> Bodies {
    let targets = Target::all(&world.players, &world.actors);
    targets.filter(|target| target.is_near(ray, length)).map(|target| target.id).collect()
}

fn bodies_by_index(world: &World, ray: Ray, length: f32) -> Bodies {
    world.target_index.near(ray, length).collect()
}

/// Returns whether the bullet is still in the air.
fn fly_one_tick(
    world: &mut World,
    bullet: &mut Bullet,
    find_bodies: fn(&World, Ray, f32) -> Bodies,
) -> bool {
    let wind = world.weather.wind_on_bullets(&world.mode_rules);
    let tick_end = bullet.projectile.seconds + TICK_SECONDS;
    let mut struck = None;
    while !bullet.projectile.is_spent() {
        let from = bullet.projectile;
        let to = from.after(tick_end - from.seconds, wind);
        let (direction, length) = (to.position - from.position).normalize_and_length();
        let ray = Ray { origin: from.position, direction };
        let cover = world.lag_compensation.first_cover(&world.space, ray, length, bullet.aboard);
        let reach = cover.map_or(length, |cover| cover.contact.distance);
        let bodies = find_bodies(world, ray, reach);
        if cover.is_none() && bodies.is_empty() {
            bullet.projectile = to;
            return true;
        }
        let found = world.trace_among(bullet.by, &bodies, cover, ray, reach);
        pass_players(world, bullet, &bodies, ray, found.map_or(length, |(hit, _)| hit.distance));
        let Some((mut hit, target)) = found else {
            bullet.projectile = to;
            return true;
        };

        let arrived = from.after((tick_end - from.seconds) * hit.distance / length, wind);
        hit.distance = hit.point.distance(bullet.sight_line.origin);
        let speed_share = arrived.velocity.length() / from.round.muzzle_speed;
        if let Some(damage) = world.content.gun(bullet.gun).map(GunDef::damage) {
            let damage = damage.scaled((speed_share / FULL_DAMAGE_SPEED).min(1.0));
            let cause = DamageCause::Shot(bullet.by);
            combat::apply_hit(world, cause, (hit, target), direction, damage, arrived.seconds);
        }
        struck = target;
        let cover = cover.filter(|_| matches!(hit.struck, HitSurface::World(_)));
        let Some(beyond) = cover.and_then(|cover| pass_through(arrived, cover, direction)) else {
            break;
        };
        bullet.projectile = beyond;
        // The rest of a tick that is all but over is too short to have a direction.
        if tick_end - beyond.seconds < TICK_SECONDS / 100.0 {
            return true;
        }
    }
    let Bullet { sight_line, at_muzzle, ticks_behind, .. } = *bullet;
    let ticks_flown = world.age.wrapping_sub(bullet.fired_at);
    let at_muzzle = Some(at_muzzle);
    let outcome = ShotOutcome { sight_line, at_muzzle, ticks_flown, ticks_behind, struck };
    world.arena.mode.controller().on_shot_landed(world, &outcome);
    false
}

/// Returns the bullet on the far side of `cover`, if it has the speed to get there.
fn pass_through(bullet: Projectile, cover: CoverHit, direction: Vec3) -> Option<Projectile> {
    // Each figure is the metres a second that are lost in a metre of the material.
    let stopping_power = match cover.contact.surface {
        SurfaceKind::Cloth => 2400.0,
        SurfaceKind::Wood | SurfaceKind::Glass => 3000.0,
        SurfaceKind::Earth | SurfaceKind::Stone | SurfaceKind::Metal | SurfaceKind::Water => {
            return None;
        }
    };
    let thickness = cover.thickness?;
    let speed = bullet.velocity.length() - ENTRY_LOSS - thickness * stopping_power;
    (speed > bullet.min_speed()).then(|| Projectile {
        position: cover.contact.point + direction * (thickness + EXIT_MARGIN),
        velocity: bullet.velocity.normalize() * speed,
        ..bullet
    })
}

/// Whoever the bullet passes on this stretch is in a fight, and hears it go by.
fn pass_players(
    world: &mut World,
    bullet: &Bullet,
    bodies: &[DamageTarget],
    ray: Ray,
    length: f32,
) {
    let mut is_anybody_near = false;
    for body in bodies {
        let DamageTarget::Player(id) = *body else { continue };
        let Some(player) = world.players.get_mut(&id).filter(|_| id != bullet.by) else { continue };
        is_anybody_near = true;
        let ear = player.pawn.motion.eye();
        let along = (ear - ray.origin).dot(ray.direction);
        let at = ray.at(along);
        // Within the first tick, the shot itself drowns the sound.
        let is_heard = bullet.projectile.seconds > 0.0
            && (0.0..length).contains(&along)
            && at.distance(ear) < CRACK_RANGE;
        let is_rested = |last: u32| world.age.wrapping_sub(last) >= CRACK_INTERVAL_TICKS;
        if is_heard && player.last_crack.is_none_or(is_rested) {
            player.last_crack = Some(world.age);
            let is_supersonic = bullet.projectile.velocity.length() > MACH_ONE;
            world.events.push(GameEvent::BulletPassed { by: id, at, is_supersonic });
        }
    }
    if is_anybody_near {
        world.players.on_bullet_passed(bullet.by, ray, length);
    }
}
