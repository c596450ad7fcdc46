//! Shots, blows and blasts, and the health and death of players.

use glam::{Quat, Vec3};

use super::{MatchState, Player, World, unknown_player};
use crate::base::{Guid, PlayerId, ViewDelta};
use crate::content::{ClothingSlot, GrenadeDef, HitZoneDamage, SurfaceKind};
use crate::sim::pawn::ShotPellets;
use crate::sim::{
    AimLine, DamageCause, DamageInfo, DamageTarget, GameEvent, HitSurface, HitZone, MeleeAttack,
    Pawn, Ray, RequestRefusal, TraceHit,
};

/// A blow that misses along the aim ray is tried this many degrees to each side, above and below.
const MELEE_SPREAD_DEGREES: f32 = 9.0;
/// A blast is traced from this far above its centre, in metres, so that the ground does not hide it.
const BLAST_LIFT: f32 = 0.15;
/// Metres a second, for a loose item at a blast's centre.
const BLAST_PUSH: f32 = 16.0;
/// Metres within which zombies hear one.
const BLAST_NOISE: f32 = 90.0;

impl World {
    fn converge_aim(&self, by: PlayerId, line: AimLine) -> AimLine {
        line.converged(|ray, range| Some(self.trace(by, ray, range)?.0))
    }

    pub(super) fn aim_of(&self, pawn: &Pawn) -> AimLine {
        self.converge_aim(pawn.id, pawn.aim_line(self.step_context()))
    }

    pub(super) fn shoot(&mut self, by: PlayerId, mut volley: ShotPellets) {
        volley.line = self.converge_aim(by, volley.line);
        let guid = volley.gun;
        let from = volley.line.eye;
        let content = self.content.clone();
        let Some(gun) = content.gun(guid) else { return };
        self.events.push(GameEvent::Fired { by, gun: guid, from });
        for ray in volley {
            let found = self.trace(by, ray, gun.range);
            let to = found.map_or(ray.at(gun.range), |(hit, _)| hit.point);
            self.events.push(GameEvent::BulletTrace { by, gun: guid, from, to });
            self.on_bullet_passed(by, ray, from.distance(to));
            if let Some(found) = found {
                self.apply_hit(DamageCause::Shot(by), found, ray.direction, gun.damage());
            }
        }
        self.make_noise(by, from, gun.noise_radius);
    }

    pub(super) fn melee_attack(&mut self, pawn: &Pawn, blow: MeleeAttack) {
        let line = self.aim_of(pawn);
        let aim = line.crosshair();
        let facing = line.facing;
        let along = |aside: ViewDelta| {
            let [right, down] = (aside * MELEE_SPREAD_DEGREES).map(f32::to_radians).to_array();
            let turn = Quat::from_rotation_y(-right) * Quat::from_rotation_x(-down);
            self.trace(pawn.id, Ray { direction: facing * turn * Vec3::NEG_Z, ..aim }, blow.reach)
        };
        let ways =
            [ViewDelta::ZERO, ViewDelta::X, ViewDelta::NEG_X, ViewDelta::Y, ViewDelta::NEG_Y];
        let on_target = ways.into_iter().filter_map(along).find(|(_, target)| {
            matches!(target, Some(DamageTarget::Actor(_) | DamageTarget::Player(_)))
        });
        if let Some(found) = on_target.or_else(|| along(ViewDelta::ZERO)) {
            self.apply_hit(DamageCause::Melee(pawn.id), found, aim.direction, blow.damage);
        }
    }

    fn apply_hit(
        &mut self,
        cause: DamageCause,
        found: (TraceHit, Option<DamageTarget>),
        direction: Vec3,
        damage: HitZoneDamage,
    ) {
        let (mut hit, mut target) = found;
        // What takes no damage earns no hit mark.
        if let (Some(DamageTarget::Prop(prop)), DamageCause::Melee(by)) = (target, cause) {
            self.harvest(by, prop, damage.torso, hit.point);
        }
        let spared = target.take_if(|target| !self.can_hurt(cause, *target));
        if let Some(DamageTarget::Actor(_) | DamageTarget::Player(_)) = spared {
            hit.struck = HitSurface::World(SurfaceKind::Cloth);
        }
        self.events.extend(cause.attacker().map(|by| GameEvent::Hit { by, hit }));
        let amount = match hit.struck {
            HitSurface::Body(zone) => {
                zone.damage_from(damage) * self.absorb_with_armour(target, zone)
            }
            HitSurface::Plate { .. } | HitSurface::World(_) => damage.torso,
        };
        if let Some(target) = target {
            self.deal_damage(target, DamageInfo { amount, cause, direction });
        }
    }

    /// What the damage of a hit is multiplied by. The hit wears down the garments that take it.
    pub(super) fn absorb_with_armour(
        &mut self,
        target: Option<DamageTarget>,
        zone: HitZone,
    ) -> f32 {
        let Some(DamageTarget::Player(by)) = target else { return 1.0 };
        let frayed = |slot: ClothingSlot, quality: u8| {
            self.events.push(GameEvent::GarmentDamaged { by, slot, quality })
        };
        self.players
            .get_mut(&by)
            .map_or(1.0, |it| it.kit.wardrobe.absorb_hit(zone, &self.content, frayed))
    }

    /// Damage falls with the square of the way to the edge, and cover stops it.
    pub fn explode(&mut self, by: PlayerId, at: Vec3, radius: f32, grenade: &GrenadeDef) {
        self.events.push(GameEvent::Exploded { by, at, radius, shake: grenade.shake_degrees });
        self.make_noise(PlayerId::NOBODY, at, BLAST_NOISE);
        self.on_blast(at);
        let headroom = self.space.first_entered(at, at + Vec3::Y * 2.0 * BLAST_LIFT);
        let origin = at + Vec3::Y * headroom.map_or(BLAST_LIFT, |ceiling| ceiling.distance / 2.0);
        let is_exposed = |point: &Vec3| self.space.has_line_of_sight(origin, *point);
        let force = |point: Vec3| (1.0 - point.distance(at) / radius).max(0.0).powi(2);
        let away = |point: Vec3| (point - at).normalize_or(Vec3::Y);
        let harm = |points: &[Vec3]| {
            let point = *points.iter().filter(|it| force(**it) > 0.0).find(|it| is_exposed(it))?;
            Some(DamageInfo {
                amount: grenade.damage * force(point),
                cause: DamageCause::Explosion(by),
                direction: away(point),
            })
        };
        let actors =
            self.actors.iter().map(|(id, it)| (DamageTarget::Actor(id), harm(&[it.center()])));
        let players = self.players.iter().map(|(id, Player { pawn, .. })| {
            let feet = pawn.motion.position;
            let eye = pawn.motion.eye();
            (DamageTarget::Player(*id), harm(&[feet.midpoint(eye), eye, feet.lerp(eye, 0.15)]))
        });
        let vehicles = self.vehicles.all.iter().map(|(id, it)| {
            let middle = it.vehicle.chassis.transform().transform_point3(Vec3::Y);
            let is_shielded = || self.space.crosses_solid(origin, middle);
            (
                DamageTarget::Vehicle(*id),
                harm(&[middle.move_towards(at, 1.0)]).filter(|_| !is_shielded()),
            )
        });
        let harms: Vec<_> = actors
            .chain(players)
            .chain(vehicles)
            .filter_map(|(who, harm)| Some((who, harm?)))
            .filter(|(who, harm)| self.can_hurt(harm.cause, *who))
            .collect();
        let lying =
            self.dropped_items.values().map(|it| (it.body, self.space.body_pose(it.body).0));
        let pushes: Vec<_> =
            lying.filter(|(_, point)| force(*point) > 0.0 && is_exposed(point)).collect();
        for (body, point) in pushes {
            self.space.push_body(body, (away(point) + Vec3::Y) * force(point) * BLAST_PUSH / 2.0);
        }
        let pieces =
            self.blast_damage_to_pieces(origin, radius, |point| grenade.damage * force(point));
        let pieces = pieces.into_iter().map(|(id, amount)| {
            (
                DamageTarget::Piece(id),
                DamageInfo { amount, cause: DamageCause::Explosion(by), direction: Vec3::Y },
            )
        });
        for (target, harm) in harms.into_iter().chain(pieces) {
            self.deal_damage(target, harm);
        }
    }

    pub(super) fn can_hurt(&self, cause: DamageCause, target: DamageTarget) -> bool {
        let is_safe = |it: &Player| self.space.layout.map.is_in_safezone(it.pawn.motion.position);
        if cause.attacker().and_then(|by| self.players.get(&by)).is_some_and(is_safe) {
            return false;
        }
        let victim = match target {
            DamageTarget::Prop(_) => return false,
            DamageTarget::Actor(id) => return !self.actors[id].is_down(),
            DamageTarget::Piece(_) => return true,
            DamageTarget::Vehicle(id) => {
                return self
                    .vehicle(id)
                    .is_some_and(|it| !self.space.layout.map.is_in_safezone(it.chassis.position));
            }
            DamageTarget::Player(id) => &self.players[&id],
        };
        let dealer = cause.attacker().filter(|by| *by != victim.pawn.id);
        let team = dealer.and_then(|by| self.players.get(&by)?.team);
        let are_mates =
            (team.is_some() && team == victim.team) || (dealer.is_some() && self.is_course());
        let is_spared = are_mates && !self.rules.friendly_fire;
        !is_spared
            && !is_safe(victim)
            && !dealer.is_some_and(|by| self.are_allied(by, victim.pawn.id))
            && victim.pawn.shield_ticks == 0
            && !self.match_state.is_some_and(MatchState::is_over)
    }

    /// What `cause` was dealt with.
    fn weapon_of(&self, cause: DamageCause) -> Option<Guid> {
        match cause {
            DamageCause::Explosion(_) => {
                self.content.items().find(|it| it.grenade.is_some()).map(|it| it.guid)
            }
            _ => self.players.get(&cause.attacker()?)?.pawn.in_hand.guid(),
        }
    }

    pub(super) fn deal_damage(&mut self, target: DamageTarget, harm: DamageInfo) {
        match target {
            DamageTarget::Player(id) => drop(self.hurt(id, harm)),
            DamageTarget::Piece(id) => self.damage_piece(id, harm).unwrap_or_default(),
            DamageTarget::Actor(id) => {
                let felled = self.actors[id].take_damage(harm.amount, harm.direction);
                let by = harm.cause.attacker();
                if let Some(by) = by {
                    self.provoke(id, by);
                }
                if felled {
                    self.events.extend(by.map(|by| GameEvent::Killed { by }));
                    self.on_zombie_killed(id, by);
                }
            }
            DamageTarget::Vehicle(id) => self.damage_vehicle(id, harm).unwrap_or_default(),
            DamageTarget::Prop(_) => {}
        }
    }

    /// A negative amount heals. Neither touches the dead.
    pub fn hurt(&mut self, id: PlayerId, harm: DamageInfo) -> Result<(), RequestRefusal> {
        let player = self.players.get_mut(&id).ok_or_else(|| unknown_player(id))?;
        if player.pawn.vitals.is_alive() {
            player.pawn.vitals.hurt(harm.amount);
            player.interventions += 1;
            self.on_player_hurt(id, harm);
        }
        Ok(())
    }

    /// Lands a player at `speed`, where a vehicle and not their own step ends the fall.
    pub(super) fn end_fall(&mut self, id: PlayerId, speed: f32) {
        if let Some(amount) = self.players.get_mut(&id).and_then(|it| it.pawn.land(speed)) {
            self.hurt(id, DamageInfo { amount, cause: DamageCause::Fall, direction: Vec3::Y }).ok();
        }
    }

    /// For harm that a living player has just taken.
    pub(super) fn on_player_hurt(&mut self, by: PlayerId, harm: DamageInfo) {
        self.events.extend((harm.amount > 0.0).then_some(GameEvent::Hurt { by, harm }));
        let killer = harm.cause.attacker().filter(|killer| *killer != by);
        if let Some(attacker) = killer {
            self.mark_aggressor(attacker, by);
            self.mark_in_danger(attacker);
        }
        if harm.amount > 0.0 && harm.cause != DamageCause::Starvation {
            self.mark_in_danger(by);
        }
        if self.players.get(&by).is_some_and(|it| !it.pawn.vitals.is_alive()) {
            self.eject(by);
        }
        let Some(player) = self.players.get_mut(&by).filter(|it| !it.pawn.vitals.is_alive()) else {
            return;
        };
        player.pawn.die();
        let pawn = player.pawn;
        self.events.push(GameEvent::Died {
            by,
            cause: harm.cause,
            with: self.weapon_of(harm.cause),
        });
        killer.and_then(|killer| self.credit_kill(killer, by));
        self.apply_death_penalty(by);
        self.call_off_horde(Some(by));
        self.events.extend(killer.map(|by| GameEvent::Killed { by }));
        self.count_death(by, killer);
        if !self.is_course() {
            self.drop_on_death(&pawn, harm.cause);
        }
    }
}
