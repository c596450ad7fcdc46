//! Runs every zombie: what it notices, and where it goes.

use glam::{Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use smallvec::SmallVec;

use super::zombie_attacks::{ATTACK_RANGES, SWING_TICKS};
use super::{Player, World};
use crate::base::{Aabb, PlayerId, Rng, TICK_SECONDS, ViewAngles, yaw_rotation};
use crate::content::VisionEffectKind;
use crate::sim::space::VehicleShapeDetail;
use crate::sim::zombie::{
    BATTERING_DISTANCE, ChaseTarget, CrowdSeparation, PreyInfo, ZombieBrain, ZombieGoal,
    ZombieOrigin, detection_range,
};
use crate::sim::{
    Actor, ActorId, BlockingBody, CapsuleMover, DamageInfo, DamageTarget, Gait, NavGraph,
    PathResult, Ray, Skill, Stance,
};

/// Ticks between thoughts. Both are even, so that all thinking stays off the ticks that send snapshots.
const THINK_TICKS: u32 = 6;
const IDLE_THINK_TICKS: u32 = 60;
/// With nobody within these metres, one that only wanders is idle.
const IDLE_DISTANCE: f32 = 70.0;
/// It looks about at one thought in this many.
const THINKS_PER_SIGHT_CHECK: u32 = 4;
/// Spots that may be surveyed in a tick, for all routes together.
const NAV_NODE_BUDGET: u32 = 12;
/// Metres a second, and the share of its chasing speed at which it searches.
const WANDER_SPEED: f32 = 0.7;
const SEARCH_PACE: f32 = 0.7;
const WANDER_RADIUS: f32 = 12.0;
/// Degrees a tick.
const TURNING: f32 = 7.0;
/// Metres between feet. It comes no nearer to a player than the first, and steps back within the second.
const CLEARANCE: f32 = 1.05;
const TOO_NEAR: f32 = 0.9;
/// Metres. What is lower than this can be climbed, and so is no wall to it.
const FACE_HEIGHT: f32 = 1.75;
/// A change within these metres of the piece that it batters may have opened a better way.
const RETHINK_RANGE: f32 = 30.0;
/// On a course nothing is seen or heard from further, which is about the edge of the view.
const COURSE_SENSE_RANGE: f32 = 17.0;

#[derive(Default)]
pub struct ZombieAi {
    pub(super) brains: SecondaryMap<ActorId, ZombieBrain>,
    nav_graph: NavGraph,
    prey: Vec<PreyInfo>,
    crowd: CrowdSeparation,
    /// Whether the sites have had their zombies since the rule last brought them.
    pub(super) has_filled_sites: bool,
    /// Who a route is being found for.
    pathfinding_for: Option<ActorId>,
    /// Where solids have changed since the last tick.
    changed_bounds: Option<Aabb>,
}

impl ZombieAi {
    /// Pieces that have just been loaded were there all along, and disturb nobody.
    pub(super) fn clear_changes(&mut self) {
        self.changed_bounds = None;
    }

    pub(super) fn on_solids_changed(&mut self, bounds: Aabb) {
        self.changed_bounds = Some(self.changed_bounds.map_or(bounds, |it| it.union(bounds)));
    }
}

impl World {
    /// Zombies within `radius` hear it, or less if `by` is stealthy.
    pub(super) fn make_noise(&mut self, by: PlayerId, at: Vec3, radius: f32) {
        let stealth = self.players.get(&by).map(|it| it.pawn.skills.mastery(Skill::Stealth));
        let radius = radius * stealth.map_or(1.0, |it| it.reduces_by(0.5));
        let radius = if self.is_course() { radius.min(COURSE_SENSE_RANGE) } else { radius };
        for (id, mind) in &mut self.zombie_ai.brains {
            if self
                .actors
                .get(id)
                .is_some_and(|it| it.position.distance_squared(at) <= radius * radius)
            {
                mind.hear(at);
            }
        }
    }

    /// Twice a second.
    pub(super) fn make_footfalls(&mut self, by: PlayerId) -> Option<()> {
        let motion = Some(self.players.get(&by)?.pawn.motion).filter(|it| it.is_moving())?;
        let radius = match motion.stance {
            Stance::Drive => 45.0,
            Stance::Sprint => 14.0,
            Stance::Stand | Stance::Swim | Stance::Climb => 6.0,
            _ => 1.5,
        };
        self.make_noise(by, motion.position, radius);
        Some(())
    }

    pub fn provoke(&mut self, zombie: ActorId, by: PlayerId) {
        if let Some(mind) = self.zombie_ai.brains.get_mut(zombie) {
            mind.chase(by);
        }
    }

    /// As one of a horde, which never loses its prey.
    #[cfg(test)]
    pub fn send_after(&mut self, zombie: ActorId, prey: PlayerId) {
        if let Some(it) = self.zombie_ai.brains.get_mut(zombie) {
            it.origin = ZombieOrigin::Horde(prey);
        }
    }

    #[cfg(test)]
    pub fn is_alerted(&self, zombie: ActorId) -> bool {
        self.zombie_ai.brains[zombie].goal != ZombieGoal::Wander
    }

    pub(super) fn step_zombies(&mut self) {
        let mut horde = std::mem::take(&mut self.zombie_ai);
        horde.brains.retain(|id, _| self.actors.get(id).is_some_and(|it| !it.is_down()));
        let disturbed = horde.changed_bounds.take().inspect(|it| horde.nav_graph.invalidate(*it));
        for (id, ZombieBrain { locomotion: legs, .. }) in &mut horde.brains {
            let zombie = &mut self.actors[id];
            if disturbed.is_some_and(|it| it.distance(zombie.position) < 3.0) {
                legs.halt();
            }
            if disturbed
                .zip(legs.barrier)
                .is_some_and(|(at, it)| at.distance(it.point) < RETHINK_RANGE)
            {
                legs.clear_route();
            }
            zombie.position += legs.step_per_tick;
            zombie.gait.walked =
                (zombie.gait.walked + legs.step_per_tick.xz().length()) % Gait::WRAP_DISTANCE;
        }
        let mut blows = Vec::new();
        if self.age % 2 == 1 && !horde.brains.is_empty() {
            horde.prey.clear();
            horde.prey.extend(self.players.values().filter_map(|it| self.as_prey(it)));
            horde.crowd.rebuild(horde.brains.keys().map(|id| self.actors[id].position));
            let now = self.age;
            for (id, mind) in horde.brains.iter_mut().filter(|(_, it)| it.next_think_tick <= now) {
                blows.extend(self.zombie_think(id, mind, &horde.prey, &horde.crowd));
            }
            if !self.is_course() {
                self.find_zombie_route(&mut horde);
            }
        }
        self.zombie_ai = horde;
        for (target, harm) in blows {
            self.apply_zombie_attack(target, harm);
        }
    }

    fn as_prey(
        &self,
        Player { pawn, kit, is_near_lamp: is_by_a_lamp, .. }: &Player,
    ) -> Option<PreyInfo> {
        let motion = &pawn.motion;
        let vision = kit.wardrobe.vision(&self.content);
        let is_lit =
            *is_by_a_lamp || vision.is_some_and(|it| it.kind == VisionEffectKind::Headlamp);
        let underfoot = || {
            let down = Ray { origin: motion.position + Vec3::Y, direction: Vec3::NEG_Y };
            Some(self.space.cast_at_vehicles(down, 2.0, VehicleShapeDetail::Hull, None)?.0)
        };
        let seen_from = pawn
            .course_run
            .map_or(detection_range(motion.stance, self.time, is_lit), |_| COURSE_SENSE_RANGE);
        (pawn.vitals.is_alive()
            && pawn.shield_ticks == 0
            && !self.space.layout.map.is_in_safezone(motion.position))
        .then(|| PreyInfo {
            id: pawn.id,
            feet: motion.position,
            eye: motion.eye(),
            detection_range: seen_from,
            velocity: motion.velocity,
            height: motion.stance.capsule_height(),
            vehicle: pawn.ride.map(|it| it.seat.vehicle).or_else(underfoot),
            is_seated: pawn.ride.is_some(),
        })
    }

    /// Returns the blow that it lands.
    fn zombie_think(
        &mut self,
        id: ActorId,
        mind: &mut ZombieBrain,
        prey: &[PreyInfo],
        crowd: &CrowdSeparation,
    ) -> Option<(DamageTarget, DamageInfo)> {
        let mut zombie = self.actors[id];
        let breed = zombie.breed()?;
        zombie.position = mind.locomotion.step_end.unwrap_or(zombie.position);
        let gap = |it: &&PreyInfo| it.feet.distance_squared(zombie.position).to_bits();
        let nearest = prey.iter().min_by_key(gap);
        let quarry = self.update_zombie_goal(&zombie, mind, prey, nearest);
        let is_idle = mind.goal == ZombieGoal::Wander
            && nearest.is_none_or(|it| it.feet.distance(zombie.position) > IDLE_DISTANCE);
        // The first interval differs from one to the next, which spreads them over the ticks.
        let ticks = if is_idle { IDLE_THINK_TICKS } else { THINK_TICKS };
        let ticks = ticks - (self.age + 1 + 2 * mind.phase) % ticks;
        mind.next_think_tick = self.age + ticks;
        mind.patience_ticks = mind.patience_ticks.saturating_sub(ticks);

        let (goal, speed) = match (quarry, mind.goal) {
            (Some(it), _) => (it.feet, breed.stats().speed),
            (_, ZombieGoal::Search(at)) => (at, breed.stats().speed * SEARCH_PACE),
            // On a course it waits where it was put.
            _ if self.is_course() => {
                (zombie.position + yaw_rotation(zombie.yaw) * Vec3::NEG_Z, 0.0)
            }
            _ => (self.wander_target(&zombie, mind), WANDER_SPEED),
        };
        if mind.goal == ZombieGoal::Wander {
            mind.locomotion.clear_route();
        }
        let way = mind.locomotion.steer(zombie.position, goal);
        let barrier =
            mind.locomotion.barrier.filter(|it| it.is_in_reach(zombie.position, &self.space));
        let facing = barrier.map_or(way, |it| (it.point - zombie.position).with_y(0.0));
        turn_toward(&mut zombie, facing, ticks);

        let blow = self.step_zombie_swing(&zombie, mind, quarry, ticks);
        let is_close = quarry.is_some_and(|it| self.can_reach(&zombie, it, ATTACK_RANGES[0]));
        let pace = speed * TICK_SECONDS * ticks as f32;
        let stride = way.clamp_length_max(if is_close { 0.0 } else { pace })
            + crowd.separation(zombie.position) * pace.min(0.25);
        let bodies = self.prey_bodies_near(prey, nearest, zombie.position);
        let height = Stance::Stand.capsule_height();
        let walker = CapsuleMover { space: &self.space, height, bodies: &bodies };
        let is_busy = is_close || barrier.is_some();
        if mind.goal != ZombieGoal::Wander && !is_busy && !self.is_course() {
            mind.locomotion.begin_climb(walker, zombie.position, way);
        }
        // It presses close to reach up at somebody on a ledge.
        let reaches_up = goal.y > zombie.position.y + 1.0
            && barrier.is_none()
            && way.length() < 2.0 * ATTACK_RANGES[1];
        let is_held_up = mind.locomotion.is_stalled() && !reaches_up;
        let off_the_wall = is_held_up.then(|| self.back_off(&zombie)).flatten();
        let stride = step_back(&bodies, zombie.position).or(off_the_wall).unwrap_or(stride);
        let stride = if self.is_course() { stride.with_z(0.0) } else { stride };
        mind.locomotion.step(walker, zombie.position, stride.clamp_length_max(pace), ticks);
        // Standing under its prey is as good as facing a wall.
        let is_under = way.length() < ATTACK_RANGES[0]
            && !mind.locomotion.has_route()
            && (quarry.is_some() || (goal.y - zombie.position.y).abs() > ATTACK_RANGES[2]);
        mind.locomotion.is_blocked =
            (mind.locomotion.is_blocked || is_under || off_the_wall.is_some()) && !is_busy;
        zombie.gait.speed = mind.locomotion.step_per_tick.xz().length() / TICK_SECONDS;
        zombie.is_alerted = mind.goal != ZombieGoal::Wander;
        zombie.swing = mind.swing_ticks as f32 / SWING_TICKS[1] as f32;
        self.actors[id] = zombie;
        blow
    }

    /// The stride that keeps its outstretched arms out of a wall that it faces.
    fn back_off(&self, zombie: &Actor) -> Option<Vec3> {
        let face = zombie.position + Vec3::Y * FACE_HEIGHT;
        let ahead = yaw_rotation(zombie.yaw) * Vec3::NEG_Z;
        let wall = self.space.first_entered(face, face + ahead * BATTERING_DISTANCE)?;
        Some(ahead * (wall.distance - BATTERING_DISTANCE + 0.05).min(0.0))
    }

    /// The bodies of the players who are near enough to get in its way.
    fn prey_bodies_near(
        &self,
        prey: &[PreyInfo],
        nearest: Option<&PreyInfo>,
        feet: Vec3,
    ) -> SmallVec<[BlockingBody; 4]> {
        let is_near = |it: &&PreyInfo| it.feet.distance_squared(feet) < BlockingBody::RANGE.powi(2);
        if self.is_course() || nearest.filter(is_near).is_none() {
            return SmallVec::new();
        }
        let on_foot = prey.iter().filter(is_near).filter(|it| !it.is_seated);
        let body = |it: &PreyInfo| BlockingBody {
            feet: it.feet,
            height: it.height,
            clearance: CLEARANCE,
            lead: it.velocity * THINK_TICKS as f32 * TICK_SECONDS,
            pushes: true,
        };
        on_foot.map(body).collect()
    }

    /// Brings its purpose up to date, and returns whom it chases.
    fn update_zombie_goal<'a>(
        &self,
        zombie: &Actor,
        mind: &mut ZombieBrain,
        prey: &'a [PreyInfo],
        nearest: Option<&'a PreyInfo>,
    ) -> Option<&'a PreyInfo> {
        let find = |id: PlayerId| Some(&prey[prey.binary_search_by_key(&id, |it| it.id).ok()?]);
        let chased = |mind: &ZombieBrain| {
            if let ZombieGoal::Chase(id) = mind.goal { find(id) } else { None }
        };
        if mind.goal == ZombieGoal::Wander
            || (self.age / THINK_TICKS + mind.phase).is_multiple_of(THINKS_PER_SIGHT_CHECK)
        {
            let seen = nearest.filter(|it| {
                it.is_seen_by(zombie, mind.goal == ZombieGoal::Chase(it.id), &self.space)
            });
            if let Some(it) = seen {
                mind.chase(it.id);
            }
        }
        let hunted = if let ZombieOrigin::Horde(id) = mind.origin { find(id) } else { None };
        match (mind.goal, chased(mind), hunted) {
            (ZombieGoal::Chase(_), Some(_), _) if mind.patience_ticks > 0 => {}
            (_, _, Some(it)) => mind.chase(it.id),
            (ZombieGoal::Chase(_), Some(it), _) => mind.search(it.feet),
            (ZombieGoal::Search(at), ..)
                if mind.patience_ticks > 0 && at.distance(zombie.position) > ATTACK_RANGES[2] => {}
            _ => mind.goal = ZombieGoal::Wander,
        }
        chased(mind)
    }

    /// A little way ahead, bending toward home.
    fn wander_target(&self, zombie: &Actor, mind: &ZombieBrain) -> Vec3 {
        let mut rng = Rng::keyed(&[self.seed, self.age.into(), mind.phase.into()]);
        let turn = rng.signed() * 8.0 + if mind.locomotion.is_blocked { 70.0 } else { 0.0 };
        let homeward = (mind.home - zombie.position) / WANDER_RADIUS;
        let pull = if homeward.length() > 1.0 && !mind.locomotion.is_blocked {
            homeward.normalize() * 0.4
        } else {
            Vec3::ZERO
        };
        zombie.position + (yaw_rotation(zombie.yaw + turn) * Vec3::NEG_Z + pull).normalize_or_zero()
    }

    /// For one at a time, and the nearest to its goal first.
    fn find_zombie_route(&self, horde: &mut ZombieAi) -> Option<()> {
        let goal = |mind: &ZombieBrain| match mind.goal {
            ZombieGoal::Chase(id) => {
                let motion = &self.players.get(&id)?.pawn.motion;
                Some(ChaseTarget { feet: motion.position, height: motion.stance.capsule_height() })
            }
            ZombieGoal::Search(feet) => Some(ChaseTarget { feet, height: 1.0 }),
            ZombieGoal::Wander => None,
        };
        let lost = horde.brains.iter().filter(|(_, it)| it.locomotion.wants_route(self.age));
        let gaps = lost.filter_map(|(id, it)| {
            Some((goal(it)?.feet.distance_squared(self.actors[id].position).to_bits(), id))
        });
        let id = horde.pathfinding_for.take().or_else(|| Some(gaps.min()?.1))?;
        let mind = horde.brains.get_mut(id)?;
        let from = self.actors.get(id)?.position;
        let to = goal(mind)?;
        match horde.nav_graph.find_zombie_path(&self.space, from, to, NAV_NODE_BUDGET) {
            PathResult::Found(route) => mind.locomotion.set_route(route, to.feet, None, self.age),
            PathResult::Blocked(route, barrier) if self.is_sheltered_by_pieces(from, to.feet) => {
                mind.locomotion.set_route(route, to.feet, Some(barrier), self.age)
            }
            PathResult::Blocked(..) | PathResult::Unreachable => {
                mind.locomotion.set_route(Vec::new(), to.feet, None, self.age)
            }
            PathResult::Unfinished => horde.pathfinding_for = Some(id),
        }
        Some(())
    }

    /// Otherwise it would batter whichever base is near somebody that it cannot get at.
    fn is_sheltered_by_pieces(&self, from: Vec3, goal: Vec3) -> bool {
        let between = self.space.first_entered(from + Vec3::Y, goal + Vec3::Y / 2.0);
        between.is_some_and(|it| it.piece.is_some())
            || self.space.pieces_in(Aabb::from_points([goal]).expanded(3.0)).next().is_some()
    }
}

fn turn_toward(zombie: &mut Actor, way: Vec3, ticks: u32) {
    let Some(direction) = way.try_normalize() else { return };
    let turn = (ViewAngles::from_direction(direction)
        - ViewAngles { yaw: zombie.yaw, ..ViewAngles::NORTH })
    .x;
    let most = TURNING * ticks as f32;
    zombie.yaw = (zombie.yaw + turn.clamp(-most, most)).rem_euclid(360.0);
}

/// The stride that takes it out of a player who has fallen, or been put, too near.
fn step_back(bodies: &[BlockingBody], feet: Vec3) -> Option<Vec3> {
    bodies.iter().filter(|it| (it.feet.y - feet.y).abs() < ATTACK_RANGES[1]).find_map(|body| {
        let away = (feet - body.feet).with_y(0.0);
        (away.length() < TOO_NEAR).then(|| away.normalize_or(Vec3::X) * (CLEARANCE - away.length()))
    })
}
