//! What a raider does: they keep watch or patrol, grow aware of what they see, fight, and search for what they have lost.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::sight::RaiderEyes;
use crate::base::{PlayerId, Rng, TICK_SECONDS, TICKS_PER_SECOND, ViewAngles, yaw_rotation};
use crate::content::ClothingSlot;
use crate::server::bots::aim::{BotAim, turn_toward};
use crate::server::bots::brain::buttons;
use crate::sim::{CommandButton, DamageTarget, Pawn, PlayerCommand, daylight_at};

const SCAN_INTERVAL_TICKS: u32 = 12;
/// At the limit of sight a raider is sure of somebody after the first of these seconds, and at arm's length after the second.
const NOTICE_SECONDS: [f32; 2] = [3.0, 0.25];
/// What a raider has half seen is forgotten in this many seconds.
const FORGET_SECONDS: f32 = 6.0;
/// A raider stays on the alert for this long after the last sign of an enemy.
const ALERT_TICKS: u32 = 40 * TICKS_PER_SECOND;
/// A raider shoots at a zombie within this many metres.
const ZOMBIE_RANGE: f32 = 18.0;
/// A raider's pauses between bursts are longer by their own length for each this many metres.
const DELIBERATION_METRES: f32 = 25.0;
/// A raider raises their sight beyond this many metres.
const AIMING_RANGE: f32 = 9.0;
/// One who patrols goes this many metres from their post to search. The others hold their ground.
const LEASH: f32 = 35.0;
/// On watch, the gaze sweeps by these degrees to each side, once in this many seconds.
const SWEEP_DEGREES: f32 = 55.0;
const SWEEP_SECONDS: f32 = 22.0;
/// The gaze is this many degrees below the level, for each metre that the post is above the ground.
const DIP_PER_METRE: f32 = 1.3;
/// A patrol strolls at this share of a walk, and waits this long at each of its points.
const STROLL: f32 = 0.35;
const PAUSE_TICKS: u32 = 5 * TICKS_PER_SECOND;
const WAYPOINT_RADIUS: f32 = 0.6;
/// On the alert, a raider ducks for the first of these ticks in every so many.
const DUCK_TICKS: [u32; 2] = [2 * TICKS_PER_SECOND, 7 * TICKS_PER_SECOND];
/// A raider misplaces a noise by up to this share of its distance.
const HEARING_ERROR: f32 = 0.12;
/// Shots from within this many metres of each other come from one place.
const SAME_PLACE: f32 = 12.0;
/// Raiders fire blindly at a place from the first of these counts of its shots, and place it no better after the second.
const ANSWERED_SHOTS: [u8; 2] = [2, 5];
/// They do so for this long after each shot, from within this many metres.
const ANSWER_TICKS: u32 = 4 * TICKS_PER_SECOND;
const ANSWER_RANGE: f32 = 220.0;
const DETOUR_TICKS: u32 = TICKS_PER_SECOND;

/// Where a raider belongs.
pub struct RaiderOrders {
    pub post: Vec3,
    pub yaw: f32,
    /// The raider walks through these points, and then back to the post.
    pub patrol: Vec<Vec2>,
    /// The raider hurries to the post, from wherever they came into the world.
    pub is_on_the_way: bool,
}

/// The shots that a raider has heard from one place since they were last calm.
#[derive(Clone, Copy)]
struct Gunfire {
    source: Vec3,
    shots: u8,
    last_heard: u32,
}

pub struct RaiderBrain {
    rng: Rng,
    clock: u32,
    orders: RaiderOrders,
    /// The patrol's next point. One past the last is the post.
    leg: usize,
    pause_until: u32,
    /// The raider is sure of somebody once this comes to 1.
    awareness: f32,
    /// What the raider is shooting at, and where the part that they see is from its feet.
    target: Option<(DamageTarget, Vec3)>,
    /// Where the raider believes an enemy to be, and until when they care.
    suspicion: Option<(Vec3, u32)>,
    gunfire: Option<Gunfire>,
    /// The raider is firing at this point, at which they see nobody.
    blind_target: Option<Vec3>,
    aim: BotAim,
    last_stuck_check: Vec3,
    /// The raider goes to this side of their way until then, to get round something.
    detour: (f32, u32),
}

impl RaiderBrain {
    pub fn new(id: PlayerId, seed: u64, orders: RaiderOrders, aim_error: f32) -> Self {
        let mut rng = Rng::keyed(&[id.0, seed]);
        Self {
            // The clocks are staggered, so that no two raiders scan or sweep together.
            clock: (rng.unit() * SWEEP_SECONDS / TICK_SECONDS) as u32,
            rng,
            leg: orders.patrol.len(),
            orders,
            pause_until: 0,
            awareness: 0.0,
            target: None,
            suspicion: None,
            gunfire: None,
            blind_target: None,
            aim: BotAim::new(aim_error, DELIBERATION_METRES),
            last_stuck_check: Vec3::ZERO,
            detour: (0.0, 0),
        }
    }

    pub fn is_alert(&self) -> bool {
        self.suspicion.is_some()
    }

    pub fn is_on_the_way(&self) -> bool {
        self.orders.is_on_the_way
    }

    /// Something has been heard from about `source`. The further off it is, the worse the raider places it.
    pub fn alert(&mut self, source: Vec3, from: Vec3) {
        self.suspect(source, HEARING_ERROR * source.distance(from));
    }

    /// Each further shot from one place gives it away better, so a sniper must move on.
    pub fn hear_shot(&mut self, source: Vec3, from: Vec3) {
        let earlier = self.gunfire.filter(|it| it.source.distance(source) < SAME_PLACE);
        let Gunfire { source: first_source, shots, .. } =
            earlier.unwrap_or(Gunfire { source, shots: 0, last_heard: 0 });
        let shots = (shots + 1).min(ANSWERED_SHOTS[1]);
        self.gunfire = Some(Gunfire { source: first_source, shots, last_heard: self.clock });
        self.suspect(source, HEARING_ERROR * source.distance(from) / f32::from(shots));
    }

    fn suspect(&mut self, source: Vec3, error_metres: f32) {
        if self.target.is_none() {
            let error = self.rng.in_disc() * error_metres;
            self.suspicion =
                Some((source + Vec3::new(error.x, 0.0, error.y), self.clock + ALERT_TICKS));
        }
    }

    /// Returns one tick's command, and where somebody is whom the raider has just made out.
    /// `flashes` lists those whose muzzles have just flashed.
    pub fn think(
        &mut self,
        eyes: &RaiderEyes,
        flashes: &[PlayerId],
    ) -> (PlayerCommand, Option<Vec3>) {
        self.clock += 1;
        if self.suspicion.take_if(|(_, until)| *until <= self.clock).is_some() {
            self.gunfire = None;
        }
        let sighting = if self.clock.is_multiple_of(SCAN_INTERVAL_TICKS) {
            self.scan(eyes, flashes)
        } else {
            None
        };
        (self.act(eyes), sighting)
    }

    fn scan(&mut self, eyes: &RaiderEyes, flashes: &[PlayerId]) -> Option<Vec3> {
        let seconds = SCAN_INTERVAL_TICKS as f32 * TICK_SECONDS;
        let world = eyes.world;
        let exposed = world
            .players
            .living_people()
            .filter(|person| !world.space.layout.map.is_in_safezone(person.feet()));
        let glimpses = exposed.filter_map(|person| {
            Some((person, eyes.see_person(person, flashes.contains(&person.pawn.id))?))
        });
        let clearest = glimpses.max_by(|a, b| a.1.clarity.total_cmp(&b.1.clarity));

        let before = self.target.map(|(target, _)| target);
        let mut sighting = None;
        self.target = None;
        match clearest {
            Some((person, glimpse)) => {
                let [slowest, quickest] = NOTICE_SECONDS;
                let keenness = if self.is_alert() { 3.0 } else { 1.0 };
                let to_notice = slowest + (quickest - slowest) * glimpse.clarity.sqrt();
                self.awareness = (self.awareness + keenness * seconds / to_notice).min(1.0);
                if self.awareness == 1.0 {
                    let target = DamageTarget::Player(person.pawn.id);
                    self.target = Some((target, glimpse.point - person.feet()));
                    self.suspicion = Some((glimpse.point, self.clock + ALERT_TICKS));
                    sighting = (before != Some(target)).then_some(glimpse.point);
                }
            }
            None => self.awareness = (self.awareness - seconds / FORGET_SECONDS).max(0.0),
        }
        self.target = self.target.or_else(|| nearest_zombie(eyes));
        let was_answering = self.blind_target.is_some();
        self.blind_target = self.place_to_answer(eyes).filter(|_| self.target.is_none());
        if self.target.map(|(target, _)| target) != before
            || self.blind_target.is_some() != was_answering
        {
            self.aim.lose_sight();
        }
        sighting
    }

    /// Returns where the raider believes that shots keep coming from, if nothing solid is in the first half of the way.
    fn place_to_answer(&self, eyes: &RaiderEyes) -> Option<Vec3> {
        let Gunfire { shots, last_heard, .. } = self.gunfire?;
        let (point, _) = self.suspicion?;
        let (space, eye) = (&eyes.world.space, eyes.raider.pawn.motion.eye());
        (shots >= ANSWERED_SHOTS[0]
            && self.clock - last_heard < ANSWER_TICKS
            && point.distance(eye) < ANSWER_RANGE
            && space.has_line_of_sight(eye, eye.midpoint(point)))
        .then_some(point)
    }

    /// Returns where to aim, which for somebody who moves is ahead of them by the bullet's flight.
    fn aim_point(&self, eyes: &RaiderEyes) -> Option<Vec3> {
        let world = eyes.world;
        let (target, offset) = self.target?;
        let (feet, velocity) = match target {
            DamageTarget::Player(id) => {
                let person = world.players.get(&id).filter(|person| person.is_alive())?;
                (person.feet(), person.pawn.motion.velocity)
            }
            DamageTarget::Actor(id) => {
                (world.actors.get(id).filter(|zombie| !zombie.is_down())?.position, Vec3::ZERO)
            }
            DamageTarget::Piece(_) | DamageTarget::Prop(_) | DamageTarget::Vehicle(_) => {
                return None;
            }
        };
        let gun = eyes.raider.pawn.gun(&world.content).filter(|_| world.bullets_fly());
        let seconds =
            gun.map_or(0.0, |gun| feet.distance(eyes.raider.feet()) / gun.round.muzzle_speed);
        Some(feet + offset + velocity * seconds)
    }

    fn act(&mut self, eyes: &RaiderEyes) -> PlayerCommand {
        let world = eyes.world;
        let pawn = &eyes.raider.pawn;
        let feet = pawn.motion.position;
        let aim_point = self.aim_point(eyes).or(self.blind_target);
        let stride = if aim_point.is_some() { Vec3::ZERO } else { self.stride(feet) };
        let goal = match aim_point {
            Some(point) => self.aim.track(point, pawn, &mut self.rng),
            None => self.gaze(pawn, stride, feet.y - world.space.terrain_under(feet).0),
        };

        let gun = pawn.gun(&world.content);
        let holds_trigger = aim_point.is_some() && self.aim.holds_trigger(goal, pawn);
        let is_low = gun.zip(pawn.weapon()).is_some_and(|(gun, weapon)| {
            weapon.state.ammo == 0
                || (aim_point.is_none() && weapon.state.ammo < gun.magazine.get() / 2)
        });
        // A scope is kept to the eye on watch, which is what makes it glint.
        let has_scope = pawn.sight(&world.content).is_some_and(|sight| sight.is_scope());
        let aims = aim_point
            .map_or(has_scope && stride == Vec3::ZERO, |point| point.distance(feet) > AIMING_RANGE);
        let ducks = aim_point.is_none()
            && self.is_alert()
            && stride == Vec3::ZERO
            && self.clock % DUCK_TICKS[1] < DUCK_TICKS[0];

        let is_due = self.clock.is_multiple_of(TICKS_PER_SECOND);
        let is_dark = daylight_at(pawn.motion.eye(), world.time, &world.space) < 0.3;
        let lamp_is_on = pawn
            .weapon()
            .filter(|weapon| weapon.state.attachments.lamp.is_some())
            .map(|weapon| weapon.state.is_lamp_on);
        let wardrobe = &eyes.raider.gear.wardrobe;
        let glasses = wardrobe.garment(ClothingSlot::Glasses, &world.content);
        let tube_is_on = glasses
            .and_then(|glasses| glasses.vision)
            .map(|_| wardrobe.vision(&world.content).is_some());

        let local_stride = yaw_rotation(pawn.look().yaw).inverse() * stride;
        PlayerCommand {
            look: turn_toward(goal, pawn),
            movement: Vec2::new(local_stride.x, -local_stride.z),
            held: buttons([
                (CommandButton::Fire, holds_trigger),
                (CommandButton::Aim, aims),
                (CommandButton::Crouch, ducks),
            ]),
            pressed: buttons([
                (CommandButton::Fire, holds_trigger && self.aim.is_pull_due(pawn, gun)),
                (CommandButton::Reload, is_low),
                (CommandButton::Lamp, is_due && lamp_is_on == Some(!is_dark)),
                (CommandButton::Vision, is_due && tube_is_on == Some(!is_dark)),
            ]),
            ..PlayerCommand::IDLE
        }
    }

    /// `height` is that of the feet above the ground, in metres.
    fn gaze(&self, pawn: &Pawn, stride: Vec3, height: f32) -> ViewAngles {
        let sweep =
            libm::sinf(std::f32::consts::TAU * self.clock as f32 * TICK_SECONDS / SWEEP_SECONDS);
        match self.suspicion {
            Some((point, _)) => {
                let toward = ViewAngles::from_direction(point - pawn.motion.eye());
                ViewAngles { yaw: toward.yaw + sweep * SWEEP_DEGREES / 4.0, ..toward }
            }
            None if stride != Vec3::ZERO => ViewAngles::from_direction(stride),
            None => ViewAngles {
                yaw: self.orders.yaw + sweep * SWEEP_DEGREES,
                pitch: 90.0 + DIP_PER_METRE * height.clamp(0.0, 10.0),
            },
        }
    }

    /// Returns the level way to walk, whose length is the share of a walk's speed.
    fn stride(&mut self, feet: Vec3) -> Vec3 {
        let RaiderOrders { post, ref patrol, is_on_the_way, .. } = self.orders;
        let (goal, pace) = match self.suspicion {
            Some((point, _)) if !patrol.is_empty() => {
                (post.xz() + (point - post).xz().clamp_length_max(LEASH), 1.0)
            }
            Some(_) => return Vec3::ZERO,
            None if is_on_the_way => (post.xz(), 1.0),
            None if self.clock < self.pause_until => return Vec3::ZERO,
            None => (patrol.get(self.leg).copied().unwrap_or(post.xz()), STROLL),
        };
        let (way, distance) = (goal - feet.xz()).normalize_and_length();
        if distance < WAYPOINT_RADIUS {
            if self.suspicion.is_none() {
                self.leg = (self.leg + 1) % (patrol.len() + 1);
                self.pause_until = self.clock + PAUSE_TICKS;
                self.orders.is_on_the_way = false;
            }
            return Vec3::ZERO;
        }

        if self.clock.is_multiple_of(TICKS_PER_SECOND) {
            if self.last_stuck_check.distance(feet) < WAYPOINT_RADIUS / 2.0 {
                self.detour = (
                    self.rng.signed().signum(),
                    self.clock + DETOUR_TICKS * (1 + (self.rng.unit() * 3.0) as u32),
                );
            }
            self.last_stuck_check = feet;
        }
        let (side, until) = self.detour;
        let way = if self.clock < until { way.perp() * side } else { way };
        Vec3::new(way.x, 0.0, way.y) * pace
    }
}

fn nearest_zombie(eyes: &RaiderEyes) -> Option<(DamageTarget, Vec3)> {
    let feet = eyes.raider.feet();
    let zombies = eyes.world.actors.iter().filter(|(_, actor)| {
        actor.is_alerted
            && actor.position.distance_squared(feet) < ZOMBIE_RANGE.powi(2)
            && actor.zombie_kind().is_some()
    });
    let (id, zombie) =
        zombies.min_by_key(|(_, zombie)| zombie.position.distance_squared(feet).to_bits())?;
    eyes.sees_zombie(zombie.center())
        .then(|| (DamageTarget::Actor(id), zombie.center() - zombie.position))
}
