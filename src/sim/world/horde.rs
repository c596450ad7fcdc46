//! Runs every zombie: what it notices, and where it goes.

use glam::{Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use smallvec::SmallVec;

use super::mauling::{RANGES, SWING};
use super::{Player, World};
use crate::base::{Bounds, Look, PlayerId, Rng, TICK_SECONDS, heading};
use crate::content::VisionKind;
use crate::sim::space::Grain;
use crate::sim::zombie::{
    BATTERING_DISTANCE, Crowd, Mind, Origin, Prey, Purpose, Quarry, conspicuousness,
};
use crate::sim::{
    Actor, ActorId, BlockingBody, Gait, Harm, Ray, Search, Skill, Stance, Target, Walker, Ways,
};

/// Ticks between thoughts. Both are even, so that all thinking stays off the ticks that send snapshots.
const THOUGHT: u32 = 6;
const IDLE_THOUGHT: u32 = 60;
/// With nobody within these metres, one that only wanders is idle.
const COMPANY: f32 = 70.0;
/// It looks about at one thought in this many.
const THOUGHTS_A_GLANCE: u32 = 4;
/// Spots that may be surveyed in a tick, for all routes together.
const SURVEY_BUDGET: u32 = 12;
/// Metres a second, and the share of its chasing speed at which it searches.
const WANDER_SPEED: f32 = 0.7;
const SEARCH_PACE: f32 = 0.7;
const TERRITORY: f32 = 12.0;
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
const COURSE_SENSES: f32 = 17.0;

#[derive(Default)]
pub struct Horde {
    pub(super) minds: SecondaryMap<ActorId, Mind>,
    ways: Ways,
    prey: Vec<Prey>,
    crowd: Crowd,
    /// Whether the sites have had their zombies since the rule last brought them.
    pub(super) has_filled_sites: bool,
    /// Who a route is being found for.
    seeker: Option<ActorId>,
    /// Where solids have changed since the last tick.
    disturbed: Option<Bounds>,
}

impl Horde {
    /// Pieces that have just been loaded were there all along, and disturb nobody.
    pub(super) fn settle(&mut self) {
        self.disturbed = None;
    }

    pub(super) fn disturb(&mut self, bounds: Bounds) {
        self.disturbed = Some(self.disturbed.map_or(bounds, |it| it.union(bounds)));
    }
}

impl World {
    /// Zombies within `radius` hear it, or less if `by` is stealthy.
    pub(super) fn make_noise(&mut self, by: PlayerId, at: Vec3, radius: f32) {
        let stealth = self.players.get(&by).map(|it| it.pawn.skills.mastery(Skill::Stealth));
        let radius = radius * stealth.map_or(1.0, |it| it.reduces_by(0.5));
        let radius = if self.is_a_course() { radius.min(COURSE_SENSES) } else { radius };
        for (id, mind) in &mut self.horde.minds {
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
        if let Some(mind) = self.horde.minds.get_mut(zombie) {
            mind.chase(by);
        }
    }

    /// As one of a horde, which never loses its prey.
    #[cfg(test)]
    pub fn send_after(&mut self, zombie: ActorId, prey: PlayerId) {
        if let Some(it) = self.horde.minds.get_mut(zombie) {
            it.origin = Origin::Horde(prey);
        }
    }

    #[cfg(test)]
    pub fn is_alerted(&self, zombie: ActorId) -> bool {
        self.horde.minds[zombie].purpose != Purpose::Wander
    }

    pub(super) fn step_horde(&mut self) {
        let mut horde = std::mem::take(&mut self.horde);
        horde.minds.retain(|id, _| self.actors.get(id).is_some_and(|it| !it.is_down()));
        let disturbed = horde.disturbed.take().inspect(|it| horde.ways.forget(*it));
        for (id, Mind { legs, .. }) in &mut horde.minds {
            let zombie = &mut self.actors[id];
            if disturbed.is_some_and(|it| it.distance(zombie.position) < 3.0) {
                legs.halt();
            }
            if disturbed
                .zip(legs.barrier)
                .is_some_and(|(at, it)| at.distance(it.point) < RETHINK_RANGE)
            {
                legs.forget_route();
            }
            zombie.position += legs.glide;
            zombie.gait.walked = (zombie.gait.walked + legs.glide.xz().length()) % Gait::LAP;
        }
        let mut blows = Vec::new();
        if self.age % 2 == 1 && !horde.minds.is_empty() {
            horde.prey.clear();
            horde.prey.extend(self.players.values().filter_map(|it| self.as_prey(it)));
            horde.crowd.gather(horde.minds.keys().map(|id| self.actors[id].position));
            let now = self.age;
            for (id, mind) in horde.minds.iter_mut().filter(|(_, it)| it.wakes_at <= now) {
                blows.extend(self.think(id, mind, &horde.prey, &horde.crowd));
            }
            if !self.is_a_course() {
                self.find_a_route(&mut horde);
            }
        }
        self.horde = horde;
        for (target, harm) in blows {
            self.maul(target, harm);
        }
    }

    fn as_prey(&self, Player { pawn, kit, is_by_a_lamp, .. }: &Player) -> Option<Prey> {
        let motion = &pawn.motion;
        let vision = kit.wardrobe.vision(&self.content);
        let is_lit = *is_by_a_lamp || vision.is_some_and(|it| it.kind == VisionKind::Headlamp);
        let underfoot = || {
            let down = Ray { origin: motion.position + Vec3::Y, direction: Vec3::NEG_Y };
            Some(self.space.cast_at_vehicles(down, 2.0, Grain::Hull, None)?.0)
        };
        let seen_from =
            pawn.run.map_or(conspicuousness(motion.stance, self.time, is_lit), |_| COURSE_SENSES);
        (pawn.vitals.is_alive()
            && pawn.shield_ticks == 0
            && !self.space.layout.map.is_safe(motion.position))
        .then(|| Prey {
            id: pawn.id,
            feet: motion.position,
            eye: motion.eye(),
            seen_from,
            velocity: motion.velocity,
            height: motion.stance.capsule_height(),
            vehicle: pawn.ride.map(|it| it.seat.vehicle).or_else(underfoot),
            is_seated: pawn.ride.is_some(),
        })
    }

    /// Returns the blow that it lands.
    fn think(
        &mut self,
        id: ActorId,
        mind: &mut Mind,
        prey: &[Prey],
        crowd: &Crowd,
    ) -> Option<(Target, Harm)> {
        let mut zombie = self.actors[id];
        let breed = zombie.breed()?;
        zombie.position = mind.legs.bound_for.unwrap_or(zombie.position);
        let gap = |it: &&Prey| it.feet.distance_squared(zombie.position).to_bits();
        let nearest = prey.iter().min_by_key(gap);
        let quarry = self.notice(&zombie, mind, prey, nearest);
        let is_idle = mind.purpose == Purpose::Wander
            && nearest.is_none_or(|it| it.feet.distance(zombie.position) > COMPANY);
        // The first interval differs from one to the next, which spreads them over the ticks.
        let ticks = if is_idle { IDLE_THOUGHT } else { THOUGHT };
        let ticks = ticks - (self.age + 1 + 2 * mind.phase) % ticks;
        mind.wakes_at = self.age + ticks;
        mind.patience = mind.patience.saturating_sub(ticks);

        let (goal, speed) = match (quarry, mind.purpose) {
            (Some(it), _) => (it.feet, breed.build().speed),
            (_, Purpose::Search(at)) => (at, breed.build().speed * SEARCH_PACE),
            // On a course it waits where it was put.
            _ if self.is_a_course() => (zombie.position + heading(zombie.yaw) * Vec3::NEG_Z, 0.0),
            _ => (self.stroll(&zombie, mind), WANDER_SPEED),
        };
        if mind.purpose == Purpose::Wander {
            mind.legs.forget_route();
        }
        let way = mind.legs.way(zombie.position, goal);
        let barrier = mind.legs.barrier.filter(|it| it.is_in_reach(zombie.position, &self.space));
        let facing = barrier.map_or(way, |it| (it.point - zombie.position).with_y(0.0));
        turn_toward(&mut zombie, facing, ticks);

        let blow = self.swing(&zombie, mind, quarry, ticks);
        let is_close = quarry.is_some_and(|it| self.can_reach(&zombie, it, RANGES[0]));
        let pace = speed * TICK_SECONDS * ticks as f32;
        let stride = way.clamp_length_max(if is_close { 0.0 } else { pace })
            + crowd.push(zombie.position) * pace.min(0.25);
        let bodies = self.bodies_of(prey, nearest, zombie.position);
        let height = Stance::Stand.capsule_height();
        let walker = Walker { space: &self.space, height, bodies: &bodies };
        let is_busy = is_close || barrier.is_some();
        if mind.purpose != Purpose::Wander && !is_busy && !self.is_a_course() {
            mind.legs.begin_climb(walker, zombie.position, way);
        }
        // It presses close to reach up at somebody on a ledge.
        let reaches_up =
            goal.y > zombie.position.y + 1.0 && barrier.is_none() && way.length() < 2.0 * RANGES[1];
        let is_held_up = mind.legs.is_at_a_standstill() && !reaches_up;
        let off_the_wall = is_held_up.then(|| self.back_off(&zombie)).flatten();
        let stride = step_back(&bodies, zombie.position).or(off_the_wall).unwrap_or(stride);
        let stride = if self.is_a_course() { stride.with_z(0.0) } else { stride };
        mind.legs.step(walker, zombie.position, stride.clamp_length_max(pace), ticks);
        // Standing under its prey is as good as facing a wall.
        let is_under = way.length() < RANGES[0]
            && !mind.legs.has_a_route()
            && (quarry.is_some() || (goal.y - zombie.position.y).abs() > RANGES[2]);
        mind.legs.is_blocked =
            (mind.legs.is_blocked || is_under || off_the_wall.is_some()) && !is_busy;
        zombie.gait.speed = mind.legs.glide.xz().length() / TICK_SECONDS;
        zombie.is_roused = mind.purpose != Purpose::Wander;
        zombie.swing = mind.swing as f32 / SWING[1] as f32;
        self.actors[id] = zombie;
        blow
    }

    /// The stride that keeps its outstretched arms out of a wall that it faces.
    fn back_off(&self, zombie: &Actor) -> Option<Vec3> {
        let face = zombie.position + Vec3::Y * FACE_HEIGHT;
        let ahead = heading(zombie.yaw) * Vec3::NEG_Z;
        let wall = self.space.first_entered(face, face + ahead * BATTERING_DISTANCE)?;
        Some(ahead * (wall.distance - BATTERING_DISTANCE + 0.05).min(0.0))
    }

    /// The bodies of the players who are near enough to get in its way.
    fn bodies_of(
        &self,
        prey: &[Prey],
        nearest: Option<&Prey>,
        feet: Vec3,
    ) -> SmallVec<[BlockingBody; 4]> {
        let is_near = |it: &&Prey| it.feet.distance_squared(feet) < BlockingBody::RANGE.powi(2);
        if self.is_a_course() || nearest.filter(is_near).is_none() {
            return SmallVec::new();
        }
        let on_foot = prey.iter().filter(is_near).filter(|it| !it.is_seated);
        let body = |it: &Prey| BlockingBody {
            feet: it.feet,
            height: it.height,
            clearance: CLEARANCE,
            lead: it.velocity * THOUGHT as f32 * TICK_SECONDS,
            pushes: true,
        };
        on_foot.map(body).collect()
    }

    /// Brings its purpose up to date, and returns whom it chases.
    fn notice<'a>(
        &self,
        zombie: &Actor,
        mind: &mut Mind,
        prey: &'a [Prey],
        nearest: Option<&'a Prey>,
    ) -> Option<&'a Prey> {
        let find = |id: PlayerId| Some(&prey[prey.binary_search_by_key(&id, |it| it.id).ok()?]);
        let chased =
            |mind: &Mind| if let Purpose::Chase(id) = mind.purpose { find(id) } else { None };
        if mind.purpose == Purpose::Wander
            || (self.age / THOUGHT + mind.phase).is_multiple_of(THOUGHTS_A_GLANCE)
        {
            let seen = nearest.filter(|it| {
                it.is_seen_by(zombie, mind.purpose == Purpose::Chase(it.id), &self.space)
            });
            if let Some(it) = seen {
                mind.chase(it.id);
            }
        }
        let hunted = if let Origin::Horde(id) = mind.origin { find(id) } else { None };
        match (mind.purpose, chased(mind), hunted) {
            (Purpose::Chase(_), Some(_), _) if mind.patience > 0 => {}
            (_, _, Some(it)) => mind.chase(it.id),
            (Purpose::Chase(_), Some(it), _) => mind.search(it.feet),
            (Purpose::Search(at), ..)
                if mind.patience > 0 && at.distance(zombie.position) > RANGES[2] => {}
            _ => mind.purpose = Purpose::Wander,
        }
        chased(mind)
    }

    /// A little way ahead, bending toward home.
    fn stroll(&self, zombie: &Actor, mind: &Mind) -> Vec3 {
        let mut rng = Rng::keyed(&[self.seed, self.age.into(), mind.phase.into()]);
        let turn = rng.signed() * 8.0 + if mind.legs.is_blocked { 70.0 } else { 0.0 };
        let homeward = (mind.home - zombie.position) / TERRITORY;
        let pull = if homeward.length() > 1.0 && !mind.legs.is_blocked {
            homeward.normalize() * 0.4
        } else {
            Vec3::ZERO
        };
        zombie.position + (heading(zombie.yaw + turn) * Vec3::NEG_Z + pull).normalize_or_zero()
    }

    /// For one at a time, and the nearest to its goal first.
    fn find_a_route(&self, horde: &mut Horde) -> Option<()> {
        let goal = |mind: &Mind| match mind.purpose {
            Purpose::Chase(id) => {
                let motion = &self.players.get(&id)?.pawn.motion;
                Some(Quarry { feet: motion.position, height: motion.stance.capsule_height() })
            }
            Purpose::Search(feet) => Some(Quarry { feet, height: 1.0 }),
            Purpose::Wander => None,
        };
        let lost = horde.minds.iter().filter(|(_, it)| it.legs.wants_a_route(self.age));
        let gaps = lost.filter_map(|(id, it)| {
            Some((goal(it)?.feet.distance_squared(self.actors[id].position).to_bits(), id))
        });
        let id = horde.seeker.take().or_else(|| Some(gaps.min()?.1))?;
        let mind = horde.minds.get_mut(id)?;
        let from = self.actors.get(id)?.position;
        let to = goal(mind)?;
        match horde.ways.explore(&self.space, from, to, SURVEY_BUDGET) {
            Search::Found(route) => mind.legs.follow(route, to.feet, None, self.age),
            Search::Barred(route, barrier) if self.is_sheltered_by_pieces(from, to.feet) => {
                mind.legs.follow(route, to.feet, Some(barrier), self.age)
            }
            Search::Barred(..) | Search::Hopeless => {
                mind.legs.follow(Vec::new(), to.feet, None, self.age)
            }
            Search::Unfinished => horde.seeker = Some(id),
        }
        Some(())
    }

    /// Otherwise it would batter whichever base is near somebody that it cannot get at.
    fn is_sheltered_by_pieces(&self, from: Vec3, goal: Vec3) -> bool {
        let between = self.space.first_entered(from + Vec3::Y, goal + Vec3::Y / 2.0);
        between.is_some_and(|it| it.piece.is_some())
            || self.space.pieces_in(Bounds::around([goal]).grown(3.0)).next().is_some()
    }
}

fn turn_toward(zombie: &mut Actor, way: Vec3, ticks: u32) {
    let Some(direction) = way.try_normalize() else { return };
    let turn = (Look::along(direction) - Look { yaw: zombie.yaw, ..Look::NORTH }).x;
    let most = TURNING * ticks as f32;
    zombie.yaw = (zombie.yaw + turn.clamp(-most, most)).rem_euclid(360.0);
}

/// The stride that takes it out of a player who has fallen, or been put, too near.
fn step_back(bodies: &[BlockingBody], feet: Vec3) -> Option<Vec3> {
    bodies.iter().filter(|it| (it.feet.y - feet.y).abs() < RANGES[1]).find_map(|body| {
        let away = (feet - body.feet).with_y(0.0);
        (away.length() < TOO_NEAR).then(|| away.normalize_or(Vec3::X) * (CLEARANCE - away.length()))
    })
}
