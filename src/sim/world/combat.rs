//! Shots, blows and blasts, and the health, death and return of players.

use glam::{Quat, Vec3};

use super::{Player, World, absent};
use crate::base::{PlayerId, TICKS_PER_SECOND, Turn, heading};
use crate::content::{Damage, Grenade};
use crate::sim::pawn::Volley;
use crate::sim::{
    Blow, Button, Cause, Command, Event, Figure, Harm, Hit, Pawn, Ray, Refusal, Sightline, Struck,
    Target, trace,
};

/// The dead may return after the first of these ticks, and do so by themselves after the second.
pub const RESPAWN_TICKS: [u32; 2] = [3 * TICKS_PER_SECOND, 15 * TICKS_PER_SECOND];
/// A blow that misses along the aim ray is tried this many degrees to each side, above and below.
const BLOW_WIDTH: f32 = 9.0;
/// A blast is traced from this far above its centre, in metres, so that the ground does not hide it.
const BLAST_LIFT: f32 = 0.15;
/// Metres a second, for a loose item at a blast's centre.
const BLAST_PUSH: f32 = 16.0;
/// How fast what the dead carried leaves them, outward and upward, in metres a second.
const SPILL: [f32; 2] = [2.2, 3.5];
/// The golden angle, so that any number of items lie evenly.
const SPILL_DEGREES: f32 = 137.5;

impl World {
    pub fn trace(&self, by: PlayerId, ray: Ray, range: f32) -> Option<(Hit, Option<Target>)> {
        let others = self.players.iter().filter(|(id, _)| **id != by);
        let figures = others.map(|(id, player)| (*id, Figure::of(&player.pawn)));
        trace(&self.space, self.actors.iter(), figures, ray, range)
    }

    fn converge(&self, by: PlayerId, line: Sightline) -> Sightline {
        line.converged(|ray, range| Some(self.trace(by, ray, range)?.0))
    }

    pub(super) fn aim_of(&self, pawn: &Pawn) -> Sightline {
        self.converge(pawn.id, pawn.sightline(self.surroundings()))
    }

    pub(super) fn shoot(&mut self, by: PlayerId, mut volley: Volley) {
        volley.line = self.converge(by, volley.line);
        let (guid, from, content) = (volley.gun, volley.line.eye, self.content.clone());
        let Some(gun) = content.gun(guid) else { return };
        self.events.push(Event::Fired { by, gun: guid, from });
        for ray in volley {
            let found = self.trace(by, ray, gun.range);
            let to = found.map_or(ray.at(gun.range), |(hit, _)| hit.point);
            self.events.push(Event::Flew { by, gun: guid, from, to });
            if let Some(found) = found {
                self.land(Cause::Shot(by), found, ray.direction, gun.damage());
            }
        }
        self.actors.values_mut().for_each(|actor| actor.hear(from, gun.noise_radius));
    }

    pub(super) fn strike(&mut self, pawn: &Pawn, blow: Blow) {
        let line = self.aim_of(pawn);
        let (aim, facing) = (line.crosshair(), line.facing);
        let along = |aside: Turn| {
            let [right, down] = (aside * BLOW_WIDTH).map(f32::to_radians).to_array();
            let turn = Quat::from_rotation_y(-right) * Quat::from_rotation_x(-down);
            self.trace(pawn.id, Ray { direction: facing * turn * Vec3::NEG_Z, ..aim }, blow.reach)
        };
        let ways = [Turn::ZERO, Turn::X, Turn::NEG_X, Turn::Y, Turn::NEG_Y];
        let on_target = ways.into_iter().filter_map(along).find(|(_, target)| target.is_some());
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
        let (hit, target) = found;
        self.events.extend(cause.dealer().map(|by| Event::Hit { by, hit }));
        let amount = match hit.struck {
            Struck::Body(zone) => zone.takes(damage),
            Struck::Plate { .. } | Struck::World(_) => damage.torso,
        };
        target.into_iter().for_each(|target| self.deal(target, Harm { amount, cause, direction }));
    }

    /// Damage falls with the square of the way to the edge, and cover stops it.
    pub fn explode(&mut self, by: PlayerId, at: Vec3, radius: f32, grenade: &Grenade) {
        self.events.push(Event::Exploded { by, at, radius, shake: grenade.shake_degrees });
        let is_exposed = |point: &Vec3| self.space.is_clear(at + Vec3::Y * BLAST_LIFT, *point);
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
            let (feet, eye) = (pawn.motion.position, pawn.motion.eye());
            (Target::Player(*id), harm(&[feet.midpoint(eye), eye, feet.lerp(eye, 0.15)]))
        });
        let harms: Vec<_> =
            actors.chain(players).filter_map(|(who, harm)| Some((who, harm?))).collect();
        let lying = self.loose.values().map(|it| (it.body, self.space.body_pose(it.body).0));
        let pushes: Vec<_> =
            lying.filter(|(_, point)| force(*point) > 0.0 && is_exposed(point)).collect();
        for (body, point) in pushes {
            self.space.push_body(body, (away(point) + Vec3::Y) * force(point) * BLAST_PUSH / 2.0);
        }
        harms.into_iter().for_each(|(target, harm)| self.deal(target, harm));
    }

    fn deal(&mut self, target: Target, harm: Harm) {
        match target {
            Target::Player(id) => drop(self.hurt(id, harm)),
            Target::Actor(id) => {
                let felled = self.actors[id].take(harm.amount, harm.direction);
                self.events
                    .extend(harm.cause.dealer().filter(|_| felled).map(|by| Event::Felled { by }));
            }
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

    /// For harm that a living player has just taken.
    pub(super) fn report_harm(&mut self, by: PlayerId, harm: Harm) {
        self.events.extend((harm.amount > 0.0).then_some(Event::Hurt { by, harm }));
        let Some(player) = self.players.get_mut(&by).filter(|it| !it.pawn.vitals.is_alive()) else {
            return;
        };
        player.pawn.die();
        let pawn = player.pawn;
        self.events.push(Event::Died { by, cause: harm.cause });
        let killer = harm.cause.dealer().filter(|killer| *killer != by);
        self.events.extend(killer.map(|by| Event::Felled { by }));
        let carried = self.change_kit(by, |kit, _| Ok(kit.take_all())).unwrap_or_default();
        for (index, item) in (0..=u8::MAX).zip(carried) {
            let outward = heading(f32::from(index) * SPILL_DEGREES) * Vec3::NEG_Z;
            let from = pawn.motion.position + Vec3::Y * pawn.motion.stance.capsule_height() / 2.0;
            self.strew(&pawn, item, from, outward * SPILL[0] + Vec3::Y * SPILL[1]);
        }
    }

    pub(super) fn respawn_if_due(&mut self, by: PlayerId, command: &Command) {
        let Some(Player { pawn, interventions, .. }) = self.players.get_mut(&by) else { return };
        let asks = command.pressed.has(Button::Jump) || command.pressed.has(Button::Use);
        if pawn.vitals.ticks_dead >= RESPAWN_TICKS[usize::from(!asks)] {
            pawn.respawn(command.look, &self.space, &self.rules);
            *interventions += 1;
            self.events.push(Event::Respawned { by });
        }
    }
}
