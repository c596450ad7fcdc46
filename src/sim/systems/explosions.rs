//! Grenades and blasts. Damage falls with the square of the distance to the edge, and cover stops it.

use glam::Vec3;

use super::{combat, items, vehicle_pushing};
use crate::base::{Aabb, PlayerId, seconds_to_ticks};
use crate::content::{Content, GrenadeDef};
use crate::sim::world::dropped_items::DroppedItems;
use crate::sim::{
    CollisionSpace, DamageCause, DamageInfo, DamageTarget, GameEvent, LiveGrenadeRecord, Pawn,
    SmokeCloud, World,
};

/// A blast is traced from this many metres above its centre, so that the ground does not hide it.
const BLAST_LIFT: f32 = 0.15;
/// A dropped item at a blast's centre is thrown at this many metres a second.
const BLAST_PUSH: f32 = 16.0;
/// Zombies within this many metres hear a blast.
const BLAST_NOISE: f32 = 90.0;
/// Players within this many metres of a blast, or of a live grenade, are in danger.
pub(super) const DANGER_RANGE: f32 = 25.0;

struct Blast {
    by: PlayerId,
    center: Vec3,
    /// Cover is traced from here.
    origin: Vec3,
    radius: f32,
    max_damage: f32,
}

impl Blast {
    /// The share of the blast's full force that reaches `point`, cover aside.
    fn falloff(&self, point: Vec3) -> f32 {
        (1.0 - point.distance(self.center) / self.radius).max(0.0).powi(2)
    }

    fn reaches(&self, space: &CollisionSpace, point: Vec3) -> bool {
        self.falloff(point) > 0.0 && space.has_line_of_sight(self.origin, point)
    }

    fn direction(&self, point: Vec3) -> Vec3 {
        (point - self.center).normalize_or(Vec3::Y)
    }

    /// The damage at the first of `points` that the blast reaches.
    fn damage(&self, space: &CollisionSpace, points: &[Vec3]) -> Option<DamageInfo> {
        let point = *points.iter().find(|point| self.reaches(space, **point))?;
        Some(DamageInfo {
            amount: self.max_damage * self.falloff(point),
            cause: DamageCause::Explosion(self.by),
            direction: self.direction(point),
        })
    }

    fn hits_on_bodies(&self, world: &World) -> Vec<(DamageTarget, DamageInfo)> {
        let mut hits = Vec::new();
        let mut test = |target: DamageTarget, points: &[Vec3]| {
            if let Some(damage) = self.damage(&world.space, points)
                && combat::can_hurt(world, damage.cause, target)
            {
                hits.push((target, damage));
            }
        };
        for (id, actor) in &world.actors {
            test(DamageTarget::Actor(id), &[actor.center()]);
        }
        for (id, player) in world.players.iter() {
            let feet = player.feet();
            let eye = player.pawn.motion.eye();
            test(DamageTarget::Player(*id), &[feet.midpoint(eye), eye, feet.lerp(eye, 0.15)]);
        }
        for (id, entry) in &world.vehicles.all {
            let middle = entry.vehicle.chassis.transform().transform_point3(Vec3::Y);
            let near_side = middle.move_towards(self.center, 1.0);
            if self.falloff(near_side) > 0.0 && !world.space.crosses_solid(self.origin, middle) {
                test(DamageTarget::Vehicle(*id), &[near_side]);
            }
        }
        hits
    }

    fn hits_on_pieces(
        &self,
        space: &CollisionSpace,
        content: &Content,
    ) -> Vec<(DamageTarget, DamageInfo)> {
        let origin = self.origin;
        let near = space.pieces_in(Aabb::from_points([origin]).expanded(self.radius));
        let hits = near.filter_map(|(id, piece)| {
            let probes = piece.placed_shape(space, content)?.probes(origin);
            let hit = probes
                .into_iter()
                .take_while(|probe| probe.distance(origin) < self.radius)
                .filter_map(|probe| space.first_between(origin, probe))
                .find(|hit| hit.piece == Some(id))?;
            let amount = self.max_damage * self.falloff(hit.point);
            let damage =
                DamageInfo { amount, cause: DamageCause::Explosion(self.by), direction: Vec3::Y };
            (amount >= 1.0).then_some((DamageTarget::Piece(id), damage))
        });
        hits.collect()
    }

    fn push_items(&self, space: &mut CollisionSpace, items: &DroppedItems) {
        for dropped in items.iter() {
            let point = dropped.position(space);
            if self.reaches(space, point) {
                let push =
                    (self.direction(point) + Vec3::Y) * self.falloff(point) * BLAST_PUSH / 2.0;
                space.push_body(dropped.body, push);
            }
        }
    }
}

pub fn explode(world: &mut World, by: PlayerId, at: Vec3, radius: f32, grenade: &GrenadeDef) {
    world.events.push(GameEvent::Exploded { by, at, radius, shake: grenade.shake_degrees });
    world.smoke.add(SmokeCloud::new(at, radius, &world.weather, &world.space));
    world.make_noise(PlayerId::NOBODY, at, BLAST_NOISE);
    world.players.mark_in_danger_near(at, DANGER_RANGE);
    let ceiling = world.space.first_entered(at, at + Vec3::Y * 2.0 * BLAST_LIFT);
    let origin = at + Vec3::Y * ceiling.map_or(BLAST_LIFT, |ceiling| ceiling.distance / 2.0);
    let blast = Blast { by, center: at, origin, radius, max_damage: grenade.damage };
    // Every hit is found before any is dealt, so a wall that breaks still shields what is behind it.
    let mut hits = blast.hits_on_bodies(world);
    hits.extend(blast.hits_on_pieces(&world.space, &world.content));
    blast.push_items(&mut world.space, &world.dropped_items);
    for (target, damage) in hits {
        if let DamageTarget::Vehicle(id) = target {
            vehicle_pushing::push_by_blast(world, id, damage);
        }
        combat::deal_damage(world, target, damage);
    }
}

pub(super) fn throw_grenade(world: &mut World, pawn: &Pawn) {
    let Ok(item) = items::change_gear(world, pawn.id, |gear, _| gear.take_held(1)) else { return };
    let Some(grenade) = world.content.item(item.guid).and_then(|def| def.grenade.as_ref()) else {
        return;
    };
    let ray = combat::aim_of(world, pawn).crosshair();
    let thrown = LiveGrenadeRecord {
        item,
        position: ray.origin,
        velocity: ray.direction * grenade.throw_speed + pawn.motion.velocity,
        ticks_left: seconds_to_ticks(grenade.fuse_seconds),
        owner: pawn.id,
    };
    world.dropped_items.add_grenade(&mut world.space, thrown);
}

pub(super) fn detonate_due_grenades(world: &mut World) {
    while let Some((thrown, at)) = world.dropped_items.pop_due_grenade(&mut world.space) {
        let content = world.content.clone();
        if let Some(grenade) = content.item(thrown.item.guid).and_then(|def| def.grenade.as_ref()) {
            explode(world, thrown.owner, at, grenade.radius, grenade);
        }
    }
}
