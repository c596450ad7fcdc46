//! Runs every zombie: what it notices, where it goes, and its blows.

use glam::{Vec3, Vec3Swizzles};
use slotmap::SecondaryMap;

use super::{Player, World};
use crate::base::{Bounds, Look, PlayerId, TICK_SECONDS, heading};
use crate::content::VisionKind;
use crate::sim::zombie::{Crowd, Legs, Mind, Origin, Prey, Purpose, conspicuousness};
use crate::sim::{
    Actor, ActorId, ActorKind, Cause, Gait, Harm, Search, Skill, Stance, Target, Ways, Work, Zone,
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
/// Metres between feet: it stops, begins a blow, and lands one.
const RANGES: [f32; 3] = [1.0, 1.4, 1.8];
/// Ticks from a blow's start to its landing, and to its end.
const SWING: [u32; 2] = [30, 72];
/// On a course nothing is seen or heard from further, which is about the edge of the view.
const COURSE_SENSES: f32 = 17.0;

#[derive(Default)]
pub struct Horde {
    pub(super) minds: SecondaryMap<ActorId, Mind>,
    ways: Ways,
    prey: Vec<Prey>,
    crowd: Crowd,
    /// Who a route is being found for.
    seeker: Option<ActorId>,
    /// Where solids have changed since the last tick.
    disturbed: Option<Bounds>,
}

impl Horde {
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
        self.horde.minds.get_mut(zombie).into_iter().for_each(|mind| mind.chase(by));
    }

    /// As one of a horde, which never loses its prey.
    #[cfg(test)]
    pub fn send_after(&mut self, zombie: ActorId, prey: PlayerId) {
        self.horde.minds.get_mut(zombie).into_iter().for_each(|it| it.origin = Origin::Horde(prey));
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
        blows.into_iter().for_each(|(target, harm)| self.maul(target, harm));
    }

    fn as_prey(&self, Player { pawn, kit, is_by_a_lamp, .. }: &Player) -> Option<Prey> {
        let (motion, vision) = (&pawn.motion, kit.wardrobe.vision(&self.content));
        let is_lit = *is_by_a_lamp || vision.is_some_and(|it| it.kind == VisionKind::Headlamp);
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
            aboard: pawn.ride.map(|it| it.seat.vehicle),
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
        let ActorKind::Zombie { breed, .. } = zombie.kind else { return None };
        zombie.position = mind.legs.bound_for.unwrap_or(zombie.position);
        let gap = |it: &&Prey| it.feet.distance_squared(zombie.position).to_bits();
        let nearest = prey.iter().min_by_key(gap);
        let quarry = self.notice(id, &zombie, mind, prey, nearest);
        let is_idle = mind.purpose == Purpose::Wander
            && nearest.is_none_or(|it| it.feet.distance(zombie.position) > COMPANY);
        // The first interval differs from one to the next, which spreads them over the ticks.
        let ticks = if is_idle { IDLE_THOUGHT } else { THOUGHT };
        let ticks = ticks - (self.age + 1 + 2 * id.number()) % ticks;
        (mind.wakes_at, mind.patience) = (self.age + ticks, mind.patience.saturating_sub(ticks));

        let (goal, speed) = match (quarry, mind.purpose) {
            (Some(it), _) => (it.feet, breed.build().speed),
            (_, Purpose::Search(at)) => (at, breed.build().speed * SEARCH_PACE),
            // On a course it waits where it was put.
            _ if self.is_a_course() => (zombie.position + heading(zombie.yaw) * Vec3::NEG_Z, 0.0),
            _ => (self.stroll(&zombie, mind), WANDER_SPEED),
        };
        let way = mind.legs.way(zombie.position, goal);
        let turn = (Look::along(way.normalize_or(Vec3::NEG_Z))
            - Look { yaw: zombie.yaw, ..Look::NORTH })
        .x;
        zombie.yaw = (zombie.yaw + turn.clamp(-TURNING * ticks as f32, TURNING * ticks as f32))
            .rem_euclid(360.0);
        let blow = self.swing(&zombie, mind, quarry, ticks);
        let is_close = quarry.is_some_and(|it| self.can_reach(&zombie, it, RANGES[0]));
        let pace = speed * TICK_SECONDS * ticks as f32;
        let stride = way.clamp_length_max(if is_close { 0.0 } else { pace })
            + crowd.push(zombie.position) * pace.min(0.25);
        let stride = if self.is_a_course() { stride.with_z(0.0) } else { stride };
        let was_blocked = mind.legs.is_blocked;
        mind.legs.step(zombie.position, stride.clamp_length_max(pace), ticks, &self.space);
        // Standing under its prey is as good as facing a wall.
        let is_under = way.length() < 0.5
            && (goal.y - zombie.position.y).abs() > RANGES[2]
            && !mind.legs.has_a_route();
        mind.legs.is_blocked =
            (mind.legs.is_blocked || is_under || (was_blocked && mind.swing > 0)) && !is_close;
        zombie.gait.speed = mind.legs.glide.xz().length() / TICK_SECONDS;
        (zombie.is_roused, zombie.swing) =
            (mind.purpose != Purpose::Wander, mind.swing as f32 / SWING[1] as f32);
        self.actors[id] = zombie;
        blow
    }

    /// Brings its purpose up to date, and returns whom it chases.
    fn notice<'a>(
        &self,
        id: ActorId,
        zombie: &Actor,
        mind: &mut Mind,
        prey: &'a [Prey],
        nearest: Option<&'a Prey>,
    ) -> Option<&'a Prey> {
        let find = |id: PlayerId| Some(&prey[prey.binary_search_by_key(&id, |it| it.id).ok()?]);
        let chased =
            |mind: &Mind| if let Purpose::Chase(id) = mind.purpose { find(id) } else { None };
        if mind.purpose == Purpose::Wander
            || (self.age / THOUGHT + id.number()).is_multiple_of(THOUGHTS_A_GLANCE)
        {
            let seen = nearest.filter(|it| {
                it.is_seen_by(zombie, mind.purpose == Purpose::Chase(it.id), &self.space)
            });
            seen.into_iter().for_each(|it| mind.chase(it.id));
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
    fn stroll(&mut self, zombie: &Actor, mind: &Mind) -> Vec3 {
        let turn = self.rng.signed() * 8.0 + if mind.legs.is_blocked { 70.0 } else { 0.0 };
        let homeward = (mind.home - zombie.position) / TERRITORY;
        let pull = if homeward.length() > 1.0 && !mind.legs.is_blocked {
            homeward.normalize() * 0.4
        } else {
            Vec3::ZERO
        };
        zombie.position + (heading(zombie.yaw + turn) * Vec3::NEG_Z + pull).normalize_or_zero()
    }

    fn can_reach(&self, zombie: &Actor, prey: &Prey, range: f32) -> bool {
        let way = prey.feet - zombie.position;
        way.xz().length() < range + prey.aboard.map_or(0.0, |_| 1.0)
            && way.y.abs() < RANGES[1]
            && self.space.is_clear(zombie.center(), prey.feet.lerp(prey.eye, 0.7))
    }

    /// It strikes its prey if it can, and else a piece that it has found no way round.
    fn swing(
        &self,
        zombie: &Actor,
        mind: &mut Mind,
        quarry: Option<&Prey>,
        ticks: u32,
    ) -> Option<(Target, Harm)> {
        let ActorKind::Zombie { breed, .. } = zombie.kind else { return None };
        let (ahead, before) = (heading(zombie.yaw) * Vec3::NEG_Z, mind.swing);
        let batters =
            mind.purpose != Purpose::Wander && mind.legs.is_blocked && !mind.legs.has_a_route();
        let target = |range: f32| {
            let prey = quarry
                .filter(|it| self.can_reach(zombie, it, range))
                .map(|it| it.aboard.map_or(Target::Player(it.id), Target::Vehicle));
            prey.or_else(|| {
                batters
                    .then(|| Legs::piece_ahead(zombie.position, ahead, &self.space))?
                    .map(Target::Piece)
            })
        };
        mind.swing = match before {
            0 => target(RANGES[1]).map_or(0, |_| 1),
            _ => Some(before + ticks).filter(|it| *it < SWING[1]).unwrap_or(0),
        };
        let target = (before < SWING[0] && mind.swing >= SWING[0]).then(|| target(RANGES[2]))??;
        let amount = breed.build().damage[usize::from(matches!(target, Target::Piece(_)))];
        Some((
            target,
            Harm {
                amount: amount * self.rules.difficulty.harshness(),
                cause: Cause::Zombie,
                direction: ahead,
            },
        ))
    }

    fn maul(&mut self, target: Target, harm: Harm) {
        if let Target::Piece(id) = target
            && let Some(&piece) = self.space.built().get(id)
        {
            self.tell_of(PlayerId::NOBODY, &piece, Work::Battered);
        }
        const ZONES: [Zone; 5] = [Zone::Torso, Zone::Head, Zone::Torso, Zone::Leg, Zone::Torso];
        let zone = ZONES[self.rng.between(0.0, 4.999) as usize];
        let amount = harm.amount * self.armour(Some(target), zone);
        self.deal(target, Harm { amount, ..harm });
    }

    /// For one at a time, and the nearest to its goal first.
    fn find_a_route(&self, horde: &mut Horde) -> Option<()> {
        let goal = |mind: &Mind| match mind.purpose {
            Purpose::Chase(id) => Some(self.players.get(&id)?.pawn.motion.position),
            Purpose::Search(at) => Some(at),
            Purpose::Wander => None,
        };
        let lost = horde.minds.iter().filter(|(_, it)| it.legs.wants_a_route(self.age));
        let gaps = lost.filter_map(|(id, it)| {
            Some((goal(it)?.distance_squared(self.actors[id].position).to_bits(), id))
        });
        let id = horde.seeker.take().or_else(|| Some(gaps.min()?.1))?;
        let mind = horde.minds.get_mut(id)?;
        match horde.ways.explore(&self.space, self.actors[id].position, goal(mind)?, SURVEY_BUDGET)
        {
            Search::Found(route) => mind.legs.follow(route, self.age),
            Search::Hopeless => mind.legs.follow(Vec::new(), self.age),
            Search::Unfinished => horde.seeker = Some(id),
        }
        Some(())
    }
}
