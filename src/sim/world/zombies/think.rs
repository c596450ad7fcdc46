//! One think of one zombie: what it notices, and the step that it takes until the next.

use glam::{Vec3, Vec3Swizzles};
use smallvec::SmallVec;

use super::SIDE_ON_SENSE_RANGE;
use super::ZombieAttack;
use super::attacks::{HIT_RANGE, STOP_RANGE, SWING_RANGE, SWING_TICKS};
use crate::base::{
    PlayerId, Rng, TICK_SECONDS, TICKS_PER_SECOND, TimeOfDay, smoothstep, yaw_rotation,
};
use crate::content::Content;
use crate::content::ZombieDef;
use crate::sim::space::VehicleColliderSet;
use crate::sim::world::vehicles::Vehicles;
use crate::sim::zombie::{
    BATTERING_DISTANCE, Barrier, CrowdSeparation, WANDER_SPEED, ZombieBrain, ZombiePrey,
};
use crate::sim::zombie::{Illumination, visibility};
use crate::sim::{
    Actor, BlockingBody, CapsuleMover, CollisionSpace, Difficulty, Gait, MovementPlane, Player,
    Players, Ray, Smoke, Stance, ZombieGoal, ZombieOrigin,
};
use crate::sim::{Wind, daylight_at};

/// Ticks between thinks. Both are even, so that all thinking stays off the ticks that send snapshots.
const THINK_TICKS: u32 = 6;
const IDLE_THINK_TICKS: u32 = 60;
/// A wandering zombie with nobody within this many metres is idle.
const IDLE_DISTANCE: f32 = 70.0;
const THINKS_PER_SIGHT_CHECK: u32 = 4;
/// A searching zombie walks at this share of its chasing speed.
const SEARCH_PACE: f32 = 0.7;
/// Within this many metres of its prey, a zombie starts to rush after the first ticks, and is at full speed after the second.
const RUSH_RANGE: f32 = 20.0;
const RUSH_TICKS: [u32; 2] = [2 * TICKS_PER_SECOND, 6 * TICKS_PER_SECOND];
/// A raider is prey only within this many metres of a person.
const RAIDER_PREY_DISTANCE: f32 = 150.0;
/// A wandering zombie turns toward home from beyond this many metres.
const WANDER_RADIUS: f32 = 12.0;
/// A zombie's feet come no nearer to a player's than this many metres.
const CLEARANCE: f32 = 1.05;
/// A zombie steps back from a player who is within this many metres.
const TOO_NEAR: f32 = 0.9;
/// What is lower than this many metres can be climbed, and so is no wall to a zombie.
const FACE_HEIGHT: f32 = 1.75;

/// All that a zombie may know of the world. It changes none of it.
pub struct ZombieContext<'a> {
    pub content: &'a Content,
    pub space: &'a CollisionSpace,
    pub smoke: &'a Smoke,
    pub players: &'a Players,
    pub vehicles: &'a Vehicles,
    pub movement: MovementPlane,
    pub difficulty: Difficulty,
    pub time: TimeOfDay,
    /// The weather leaves this share of a zombie's sight.
    pub sight_factor: f32,
    /// The world's age, in ticks.
    pub age: u32,
    pub seed: u64,
    pub wind: Wind,
    pub besieged_station: Option<Vec3>,
}

impl ZombieContext<'_> {
    pub(super) fn is_side_on(&self) -> bool {
        self.movement == MovementPlane::SideOn
    }

    /// The dead, the shielded and those in a safezone are no prey.
    pub(super) fn as_prey(&self, player: &Player) -> Option<ZombiePrey> {
        let pawn = &player.pawn;
        let motion = &pawn.motion;
        let is_safe =
            pawn.shield_ticks > 0 || self.space.layout.map.is_in_safezone(motion.position);
        // A post that nobody is near must not be overrun unseen.
        let is_unwatched =
            player.is_raider && self.players.distance_to(motion.position) > RAIDER_PREY_DISTANCE;
        if is_safe || is_unwatched || !player.is_alive() {
            return None;
        }
        let illumination = player.illumination(self.content);
        let daylight = daylight_at(motion.eye(), self.time, self.space);
        let visibility = visibility(motion.stance, daylight, illumination) * self.sight_factor;
        let vehicle_underfoot = || {
            let down = Ray { origin: motion.position + Vec3::Y, direction: Vec3::NEG_Y };
            Some(self.space.cast_at_vehicles(down, 2.0, VehicleColliderSet::Hull, None)?.0)
        };
        Some(ZombiePrey {
            id: pawn.id,
            feet: motion.position,
            eye: motion.eye(),
            visibility,
            is_shining: illumination == Illumination::CarriedLamp && daylight < 0.5,
            velocity: motion.velocity,
            height: motion.stance.capsule_height(),
            vehicle: pawn.ride.map(|ride| ride.seat.vehicle).or_else(vehicle_underfoot),
            is_seated: pawn.ride.is_some(),
        })
    }

    /// Returns what the zombie does to the world.
    pub(super) fn think(
        &self,
        zombie: &mut Actor,
        brain: &mut ZombieBrain,
        prey: &[ZombiePrey],
        crowd: &CrowdSeparation,
    ) -> Option<ZombieAttack> {
        let def = self.content.zombies.of(zombie.zombie_kind()?);
        zombie.position = brain.locomotion.step_end.unwrap_or(zombie.position);
        let feet = zombie.position;
        let nearest = prey.iter().min_by_key(|prey| prey.feet.distance_squared(feet).to_bits());
        let chased = self.update_goal(zombie, def, brain, prey, nearest);
        let is_wandering = brain.goal == ZombieGoal::Wander;
        let is_idle =
            is_wandering && nearest.is_none_or(|prey| prey.feet.distance(feet) > IDLE_DISTANCE);
        let ticks = self.schedule_next_think(brain, is_idle);

        // Steer and turn.
        let chase_speed = self.chase_speed(zombie, def, brain, chased, ticks);
        let (goal, speed) = match (chased, brain.goal) {
            (Some(prey), _) => (prey.feet, chase_speed),
            (None, ZombieGoal::Search(at)) => (at, chase_speed * SEARCH_PACE),
            // A side-on zombie waits where it was put.
            _ if self.is_side_on() => (feet + ahead_of(zombie), 0.0),
            _ => (self.wander_target(zombie, brain), WANDER_SPEED),
        };
        if is_wandering {
            brain.locomotion.clear_route();
        }
        let to_waypoint = brain.locomotion.steer(feet, goal);
        let bodies = self.prey_bodies_near(prey, nearest, feet);
        let height = Stance::Stand.capsule_height();
        let mover = CapsuleMover { space: self.space, height, bodies: &bodies };
        let mut barrier = brain.locomotion.barrier.filter(|it| it.is_in_reach(feet, self.space));
        let meets_wall = !is_wandering && (barrier.is_some() || brain.locomotion.is_blocked);
        if meets_wall && def.climb_height > 0.0 && !self.is_side_on() {
            let toward = barrier.map_or((goal - feet).with_y(0.0), |it| it.direction);
            if brain.locomotion.begin_scaling(mover, feet, toward, def.climb_height) {
                barrier = None;
            }
        }
        zombie.turn_toward(
            barrier.map_or(to_waypoint, |piece| (piece.point - feet).with_y(0.0)),
            ticks,
        );

        let special = self.step_windup(zombie, brain, chased, ticks);
        let is_winding_up = brain.windup_ticks > 0;
        let attack = if is_winding_up {
            None
        } else {
            special.or_else(|| self.step_swing(zombie, brain, chased, ticks))
        };

        // Step, unless there is something to strike.
        let is_close = is_winding_up
            || match chased {
                Some(prey) => self.can_reach(zombie, prey, STOP_RANGE),
                None => self.can_reach_station(zombie),
            };
        let is_busy = is_close || barrier.is_some();
        let max_step = speed * zombie.pace() * TICK_SECONDS * ticks as f32;
        let wanted = to_waypoint.clamp_length_max(if is_close { 0.0 } else { max_step });
        let is_queueing = brain.locomotion.is_queueing() && def.climb_height == 0.0;
        let stride = if is_queueing { crowd.queue(feet, wanted) } else { wanted };
        // One that waits its turn asks for no route, which would lead through those in front.
        let is_waiting = stride != wanted;
        let apart = crowd.separation(feet, brain.phase) * max_step.min(0.25);
        if !is_wandering && !is_busy && !self.is_side_on() {
            brain.locomotion.begin_climb(mover, feet, to_waypoint);
        }
        // A zombie presses close to a wall to reach up at somebody on a ledge.
        let reaches_up =
            goal.y > feet.y + 1.0 && barrier.is_none() && to_waypoint.length() < 2.0 * SWING_RANGE;
        let is_held_up = brain.locomotion.is_stalled() && !reaches_up;
        let off_the_wall = if is_held_up { self.back_off_wall(zombie, barrier) } else { None };
        let onward = match off_the_wall {
            // Neighbours move it along the wall or away, and never into it.
            Some(back) => back + apart - ahead_of(zombie) * apart.dot(ahead_of(zombie)).max(0.0),
            None => stride + apart,
        };
        let mut step = step_back(&bodies, feet).unwrap_or(onward);
        if self.is_side_on() {
            step.z = 0.0;
        }
        brain.locomotion.step(mover, feet, step.clamp_length_max(max_step), ticks);

        // Standing under its prey is as good as facing a wall.
        let is_under_goal = to_waypoint.length() < STOP_RANGE
            && !brain.locomotion.has_route()
            && (chased.is_some() || (goal.y - feet.y).abs() > HIT_RANGE);
        brain.locomotion.is_blocked =
            (brain.locomotion.is_blocked || is_under_goal || off_the_wall.is_some())
                && !is_busy
                && !is_waiting;
        zombie.gait.speed = brain.locomotion.step_per_tick.xz().length() / TICK_SECONDS;
        zombie.gait.heading = Gait::heading_of(brain.locomotion.step_per_tick);
        zombie.is_alerted = !is_wandering;
        if !is_winding_up {
            zombie.swing = brain.swing_ticks as f32 / SWING_TICKS as f32;
        }
        attack
    }

    /// A zombie that stays close behind its prey works up to a rush, so backing away does not last.
    fn chase_speed(
        &self,
        zombie: &Actor,
        def: &ZombieDef,
        brain: &mut ZombieBrain,
        chased: Option<&ZombiePrey>,
        ticks: u32,
    ) -> f32 {
        let is_close = chased.is_some_and(|prey| prey.feet.distance(zombie.position) < RUSH_RANGE);
        brain.rush_ticks = if is_close && !self.is_side_on() {
            (brain.rush_ticks + ticks).min(RUSH_TICKS[1])
        } else {
            brain.rush_ticks.saturating_sub(ticks)
        };
        // A creature that sets its own speed keeps to it.
        if let Some(speed) = zombie.creature_def(self.content).and_then(|it| it.settings.speed) {
            return speed;
        }
        let rush = smoothstep(RUSH_TICKS[0] as f32, RUSH_TICKS[1] as f32, brain.rush_ticks as f32);
        def.speed + (def.rush_speed.unwrap_or(def.speed) - def.speed) * rush
    }

    /// Returns the ticks until the next think. Each zombie has its own phase, which spreads them over the ticks.
    fn schedule_next_think(&self, brain: &mut ZombieBrain, is_idle: bool) -> u32 {
        let period = if is_idle { IDLE_THINK_TICKS } else { THINK_TICKS };
        let ticks = period - (self.age + 1 + 2 * brain.phase) % period;
        brain.next_think_tick = self.age + ticks;
        brain.patience_ticks = brain.patience_ticks.saturating_sub(ticks);
        ticks
    }

    /// Returns the prey that the zombie now chases.
    fn update_goal<'a>(
        &self,
        zombie: &Actor,
        def: &ZombieDef,
        brain: &mut ZombieBrain,
        prey: &'a [ZombiePrey],
        nearest: Option<&'a ZombiePrey>,
    ) -> Option<&'a ZombiePrey> {
        let find = |id: PlayerId| Some(&prey[prey.binary_search_by_key(&id, |prey| prey.id).ok()?]);
        let chased = |brain: &ZombieBrain| match brain.goal {
            ZombieGoal::Chase(id) => find(id),
            ZombieGoal::Search(_) | ZombieGoal::Wander => None,
        };
        let looks_about = brain.goal == ZombieGoal::Wander
            || (self.age / THINK_TICKS + brain.phase).is_multiple_of(THINKS_PER_SIGHT_CHECK);
        if looks_about
            && let Some(prey) = nearest
            && prey.is_seen_by(
                zombie,
                if self.is_side_on() { SIDE_ON_SENSE_RANGE / prey.visibility } else { def.sight },
                brain.goal == ZombieGoal::Chase(prey.id),
                self.space,
                self.smoke,
            )
        {
            brain.chase(prey.id);
        }
        let hunted = if let ZombieOrigin::Horde(id) = brain.origin { find(id) } else { None };
        let has_patience = brain.patience_ticks > 0;
        match (brain.goal, chased(brain), hunted) {
            (ZombieGoal::Chase(_), Some(_), _) if has_patience => {}
            (_, _, Some(hunted)) => brain.chase(hunted.id),
            (ZombieGoal::Chase(_), Some(lost), None) => brain.search(lost.feet),
            (ZombieGoal::Search(at), ..)
                if has_patience && at.distance(zombie.position) > HIT_RANGE => {}
            _ => brain.goal = ZombieGoal::Wander,
        }
        chased(brain)
    }

    /// A point a little way ahead, bending toward home.
    fn wander_target(&self, zombie: &Actor, brain: &ZombieBrain) -> Vec3 {
        let is_blocked = brain.locomotion.is_blocked;
        let mut rng = Rng::keyed(&[self.seed, self.age.into(), brain.phase.into()]);
        let turn = rng.signed() * 8.0 + if is_blocked { 70.0 } else { 0.0 };
        let homeward = (brain.home - zombie.position) / WANDER_RADIUS;
        let pull = if homeward.length() > 1.0 && !is_blocked {
            homeward.normalize() * 0.4
        } else {
            Vec3::ZERO
        };
        zombie.position + (yaw_rotation(zombie.yaw + turn) * Vec3::NEG_Z + pull).normalize_or_zero()
    }

    /// The step that keeps a zombie's outstretched arms out of a wall that it faces.
    /// The barrier counts too, since it may have an opening before the zombie's face.
    fn back_off_wall(&self, zombie: &Actor, barrier: Option<Barrier>) -> Option<Vec3> {
        let face = zombie.position + Vec3::Y * FACE_HEIGHT;
        let ahead = ahead_of(zombie);
        let wall = self.space.first_entered(face, face + ahead * BATTERING_DISTANCE);
        let (toward, distance) = match (wall, barrier) {
            (Some(wall), _) => (ahead, wall.distance),
            (None, Some(it)) => (it.direction, (it.point - zombie.position).dot(it.direction)),
            (None, None) => return None,
        };
        (distance < BATTERING_DISTANCE)
            .then(|| toward * (distance - BATTERING_DISTANCE + 0.05).min(0.0))
    }

    /// The bodies of the players who are near enough to get in the zombie's way.
    fn prey_bodies_near(
        &self,
        prey: &[ZombiePrey],
        nearest: Option<&ZombiePrey>,
        feet: Vec3,
    ) -> SmallVec<[BlockingBody; 4]> {
        let is_near =
            |prey: &ZombiePrey| prey.feet.distance_squared(feet) < BlockingBody::RANGE.powi(2);
        if self.is_side_on() || !nearest.is_some_and(is_near) {
            return SmallVec::new();
        }
        prey.iter()
            .filter(|prey| is_near(prey) && !prey.is_seated)
            .map(|prey| BlockingBody {
                feet: prey.feet,
                height: prey.height,
                clearance: CLEARANCE,
                lead: prey.velocity * THINK_TICKS as f32 * TICK_SECONDS,
                pushes: true,
            })
            .collect()
    }
}

fn ahead_of(zombie: &Actor) -> Vec3 {
    yaw_rotation(zombie.yaw) * Vec3::NEG_Z
}

/// The step that takes a zombie out of a player who has fallen, or been put, too near.
fn step_back(bodies: &[BlockingBody], feet: Vec3) -> Option<Vec3> {
    bodies.iter().filter(|body| (body.feet.y - feet.y).abs() < SWING_RANGE).find_map(|body| {
        let away = (feet - body.feet).with_y(0.0);
        (away.length() < TOO_NEAR).then(|| away.normalize_or(Vec3::X) * (CLEARANCE - away.length()))
    })
}
