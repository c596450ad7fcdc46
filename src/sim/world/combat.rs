//! Shots, blows and blasts, and the health and death of players.

use glam::{Quat, Vec3};

use super::{Player, Standing, World, absent};
use crate::base::{Guid, PlayerId, Turn};
use crate::content::{Damage, Grenade, Slot, Surface};
use crate::sim::pawn::Volley;
use crate::sim::{
    Blow, Cause, Event, Harm, Hit, Pawn, Ray, Refusal, Sightline, Struck, Target, Zone,
};

/// A blow that misses along the aim ray is tried this many degrees to each side, above and below.
const BLOW_WIDTH: f32 = 9.0;
/// A blast is traced from this far above its centre, in metres, so that the ground does not hide it.
const BLAST_LIFT: f32 = 0.15;
/// Metres a second, for a loose item at a blast's centre.
const BLAST_PUSH: f32 = 16.0;
/// Metres within which zombies hear one.
const BLAST_NOISE: f32 = 90.0;

impl World {
    fn converge(&self, by: PlayerId, line: Sightline) -> Sightline {
        line.converged(|ray, range| Some(self.trace(by, ray, range)?.0))
    }

    pub(super) fn aim_of(&self, pawn: &Pawn) -> Sightline {
        self.converge(pawn.id, pawn.sightline(self.surroundings()))
    }

    pub(super) fn shoot(&mut self, by: PlayerId, mut volley: Volley) {
        volley.line = self.converge(by, volley.line);
        let guid = volley.gun;
        let from = volley.line.eye;
        let content = self.content.clone();
        let Some(gun) = content.gun(guid) else { return };
        self.events.push(Event::Fired { by, gun: guid, from });
        for ray in volley {
            let found = self.trace(by, ray, gun.range);
            let to = found.map_or(ray.at(gun.range), |(hit, _)| hit.point);
            self.events.push(Event::Flew { by, gun: guid, from, to });
            self.note_bullet(by, ray, from.distance(to));
            if let Some(found) = found {
                self.land(Cause::Shot(by), found, ray.direction, gun.damage());
            }
        }
        self.make_noise(by, from, gun.noise_radius);
    }

    pub(super) fn strike(&mut self, pawn: &Pawn, blow: Blow) {
        let line = self.aim_of(pawn);
        let aim = line.crosshair();
        let facing = line.facing;
        let along = |aside: Turn| {
            let [right, down] = (aside * BLOW_WIDTH).map(f32::to_radians).to_array();
            let turn = Quat::from_rotation_y(-right) * Quat::from_rotation_x(-down);
            self.trace(pawn.id, Ray { direction: facing * turn * Vec3::NEG_Z, ..aim }, blow.reach)
        };
        let ways = [Turn::ZERO, Turn::X, Turn::NEG_X, Turn::Y, Turn::NEG_Y];
        let on_target = ways
            .into_iter()
            .filter_map(along)
            .find(|(_, target)| matches!(target, Some(Target::Actor(_) | Target::Player(_))));
        if let Some(found) = on_target.or_else(|| along(Turn::ZERO)) {
            self.land(Cause::Blow(pawn.id), found, aim.direction, blow.damage);
        }
    }

    fn land(
        &mut self,
        cause: Cause,
        found: (Hit, Option<Target>),
        direction: Vec3,
        damage: Damage,
    ) {
        let (mut hit, mut target) = found;
        // What takes no damage earns no hit mark.
        if let (Some(Target::Prop(prop)), Cause::Blow(by)) = (target, cause) {
            self.harvest(by, prop, damage.torso, hit.point);
        }
        let spared = target.take_if(|target| !self.can_hurt(cause, *target));
        if let Some(Target::Actor(_) | Target::Player(_)) = spared {
            hit.struck = Struck::World(Surface::Cloth);
        }
        self.events.extend(cause.dealer().map(|by| Event::Hit { by, hit }));
        let amount = match hit.struck {
            Struck::Body(zone) => zone.takes(damage) * self.armour(target, zone),
            Struck::Plate { .. } | Struck::World(_) => damage.torso,
        };
        if let Some(target) = target {
            self.deal(target, Harm { amount, cause, direction });
        }
    }

    /// What the damage of a hit is multiplied by. The hit wears down the garments that take it.
    pub(super) fn armour(&mut self, target: Option<Target>, zone: Zone) -> f32 {
        let Some(Target::Player(by)) = target else { return 1.0 };
        let frayed =
            |slot: Slot, quality: u8| self.events.push(Event::Frayed { by, slot, quality });
        self.players
            .get_mut(&by)
            .map_or(1.0, |it| it.kit.wardrobe.absorb(zone, &self.content, frayed))
    }

    /// Damage falls with the square of the way to the edge, and cover stops it.
    pub fn explode(&mut self, by: PlayerId, at: Vec3, radius: f32, grenade: &Grenade) {
        self.events.push(Event::Exploded { by, at, radius, shake: grenade.shake_degrees });
        self.make_noise(PlayerId::NOBODY, at, BLAST_NOISE);
        self.note_blast(at);
        let headroom = self.space.first_entered(at, at + Vec3::Y * 2.0 * BLAST_LIFT);
        let origin = at + Vec3::Y * headroom.map_or(BLAST_LIFT, |ceiling| ceiling.distance / 2.0);
        let is_exposed = |point: &Vec3| self.space.is_clear(origin, *point);
        let force = |point: Vec3| (1.0 - point.distance(at) / radius).max(0.0).powi(2);
        let away = |point: Vec3| (point - at).normalize_or(Vec3::Y);
        let harm = |points: &[Vec3]| {
            let point = *points.iter().filter(|it| force(**it) > 0.0).find(|it| is_exposed(it))?;
            Some(Harm {
                amount: grenade.damage * force(point),
                cause: Cause::Blast(by),
                direction: away(point),
            })
        };
        let actors = self.actors.iter().map(|(id, it)| (Target::Actor(id), harm(&[it.center()])));
        let players = self.players.iter().map(|(id, Player { pawn, .. })| {
            let feet = pawn.motion.position;
            let eye = pawn.motion.eye();
            (Target::Player(*id), harm(&[feet.midpoint(eye), eye, feet.lerp(eye, 0.15)]))
        });
        let vehicles = self.garage.all.iter().map(|(id, it)| {
            let middle = it.vehicle.chassis.place().transform_point3(Vec3::Y);
            let is_shielded = || self.space.crosses_a_solid(origin, middle);
            (Target::Vehicle(*id), harm(&[middle.move_towards(at, 1.0)]).filter(|_| !is_shielded()))
        });
        let harms: Vec<_> = actors
            .chain(players)
            .chain(vehicles)
            .filter_map(|(who, harm)| Some((who, harm?)))
            .filter(|(who, harm)| self.can_hurt(harm.cause, *who))
            .collect();
        let lying = self.loose.values().map(|it| (it.body, self.space.body_pose(it.body).0));
        let pushes: Vec<_> =
            lying.filter(|(_, point)| force(*point) > 0.0 && is_exposed(point)).collect();
        for (body, point) in pushes {
            self.space.push_body(body, (away(point) + Vec3::Y) * force(point) * BLAST_PUSH / 2.0);
        }
        let pieces = self.pieces_blasted(origin, radius, |point| grenade.damage * force(point));
        let pieces = pieces.into_iter().map(|(id, amount)| {
            (Target::Piece(id), Harm { amount, cause: Cause::Blast(by), direction: Vec3::Y })
        });
        for (target, harm) in harms.into_iter().chain(pieces) {
            self.deal(target, harm);
        }
    }

    pub(super) fn can_hurt(&self, cause: Cause, target: Target) -> bool {
        let is_safe = |it: &Player| self.space.layout.map.is_safe(it.pawn.motion.position);
        if cause.dealer().and_then(|by| self.players.get(&by)).is_some_and(is_safe) {
            return false;
        }
        let victim = match target {
            Target::Prop(_) => return false,
            Target::Actor(id) => return !self.actors[id].is_down(),
            Target::Piece(_) => return true,
            Target::Vehicle(id) => {
                return self
                    .vehicle(id)
                    .is_some_and(|it| !self.space.layout.map.is_safe(it.chassis.position));
            }
            Target::Player(id) => &self.players[&id],
        };
        let dealer = cause.dealer().filter(|by| *by != victim.pawn.id);
        let team = dealer.and_then(|by| self.players.get(&by)?.team);
        let are_mates =
            (team.is_some() && team == victim.team) || (dealer.is_some() && self.is_a_course());
        let is_spared = are_mates && !self.rules.friendly_fire;
        !is_spared
            && !is_safe(victim)
            && !dealer.is_some_and(|by| self.are_allied(by, victim.pawn.id))
            && victim.pawn.shield_ticks == 0
            && !self.standing.is_some_and(Standing::is_over)
    }

    /// What `cause` was dealt with.
    fn means(&self, cause: Cause) -> Option<Guid> {
        match cause {
            Cause::Blast(_) => {
                self.content.items().find(|it| it.grenade.is_some()).map(|it| it.guid)
            }
            _ => self.players.get(&cause.dealer()?)?.pawn.in_hand.guid(),
        }
    }

    pub(super) fn deal(&mut self, target: Target, harm: Harm) {
        match target {
            Target::Player(id) => drop(self.hurt(id, harm)),
            Target::Piece(id) => self.strike_piece(id, harm).unwrap_or_default(),
            Target::Actor(id) => {
                let felled = self.actors[id].take(harm.amount, harm.direction);
                let by = harm.cause.dealer();
                if let Some(by) = by {
                    self.provoke(id, by);
                }
                if felled {
                    self.events.extend(by.map(|by| Event::Felled { by }));
                    self.reap(id, by);
                }
            }
            Target::Vehicle(id) => self.strike_vehicle(id, harm).unwrap_or_default(),
            Target::Prop(_) => {}
        }
    }

    /// A negative amount heals. Neither touches the dead.
    pub fn hurt(&mut self, id: PlayerId, harm: Harm) -> Result<(), Refusal> {
        let player = self.players.get_mut(&id).ok_or_else(|| absent(id))?;
        if player.pawn.vitals.is_alive() {
            player.pawn.vitals.hurt(harm.amount);
            player.interventions += 1;
            self.report_harm(id, harm);
        }
        Ok(())
    }

    /// Lands a player at `speed`, where a vehicle and not their own step ends the fall.
    pub(super) fn end_fall(&mut self, id: PlayerId, speed: f32) {
        if let Some(amount) = self.players.get_mut(&id).and_then(|it| it.pawn.land(speed)) {
            self.hurt(id, Harm { amount, cause: Cause::Fall, direction: Vec3::Y }).ok();
        }
    }

    /// For harm that a living player has just taken.
    pub(super) fn report_harm(&mut self, by: PlayerId, harm: Harm) {
        self.events.extend((harm.amount > 0.0).then_some(Event::Hurt { by, harm }));
        let killer = harm.cause.dealer().filter(|killer| *killer != by);
        if let Some(attacker) = killer {
            self.note_attack(attacker, by);
            self.endanger(attacker);
        }
        if harm.amount > 0.0 && harm.cause != Cause::Want {
            self.endanger(by);
        }
        if self.players.get(&by).is_some_and(|it| !it.pawn.vitals.is_alive()) {
            self.eject(by);
        }
        let Some(player) = self.players.get_mut(&by).filter(|it| !it.pawn.vitals.is_alive()) else {
            return;
        };
        player.pawn.die();
        let pawn = player.pawn;
        self.events.push(Event::Died { by, cause: harm.cause, with: self.means(harm.cause) });
        killer.and_then(|killer| self.credit_kill(killer, by));
        self.forfeit(by);
        self.call_off(Some(by));
        self.events.extend(killer.map(|by| Event::Felled { by }));
        self.count_death(by, killer);
        if !self.is_a_course() {
            self.despoil(&pawn, harm.cause);
        }
    }
}
