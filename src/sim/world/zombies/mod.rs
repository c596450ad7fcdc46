//! Zombie AI. A zombie is an `Actor` with a `ZombieBrain`.
//!
//! A brain thinks ten times a second, or once with nobody near, and its body moves at a constant
//! velocity in between. One zombie at a time searches the shared navigation graph, within a budget.

mod attacks;
mod records;
mod sites;
mod think;

pub use attacks::{BlowTarget, ZombieAttack};
use glam::Vec3;
pub use sites::{ZombieSite, ZombieSites};
use slotmap::SecondaryMap;
pub use think::ZombieContext;

use super::actors::add_actor;
use super::{Actors, Players};
use crate::base::{Aabb, PlayerId};
use crate::sim::zombie::{
    Barrier, BarrierId, ChaseTarget, CrowdSeparation, ZombieBrain, ZombiePrey,
};
use crate::sim::{
    Actor, ActorId, CollisionSpace, MovementPlane, NavGraph, PathResult, RequestRefusal,
    ZombieGoal, ZombieKind, ZombieOrigin,
};

/// No more zombies appear by themselves past this many living ones.
pub const MAX_ZOMBIES: usize = 600;
/// This many navigation nodes may be expanded in a tick, for all routes together.
const NAV_NODE_BUDGET: u32 = 12;
/// A change of solids within this many metres stops a zombie until it next thinks.
const HALT_RANGE: f32 = 3.0;
/// A change within this many metres of the piece that a zombie batters may have opened a better route.
const RETHINK_RANGE: f32 = 30.0;
/// A side-on zombie sees and hears no further than this many metres, which is about the edge of the view.
const SIDE_ON_SENSE_RANGE: f32 = 17.0;
/// A straggler vanishes once every player is this many metres away.
const STRAGGLER_RANGE: f32 = 55.0;

pub struct ZombieAi {
    movement: MovementPlane,
    brains: SecondaryMap<ActorId, ZombieBrain>,
    nav_graph: NavGraph,
    /// The prey is sorted by id. This list and the crowd are kept only to reuse their memory.
    prey: Vec<ZombiePrey>,
    crowd: CrowdSeparation,
    /// The zombie whose search for a route is unfinished.
    pathfinding_for: Option<ActorId>,
    /// Where solids have changed since the last tick.
    changed_bounds: Option<Aabb>,
}

impl ZombieAi {
    pub fn new(movement: MovementPlane) -> Self {
        Self {
            movement,
            brains: SecondaryMap::new(),
            nav_graph: NavGraph::default(),
            prey: Vec::new(),
            crowd: CrowdSeparation::default(),
            pathfinding_for: None,
            changed_bounds: None,
        }
    }

    pub fn spawn(
        &mut self,
        actors: &mut Actors,
        space: &CollisionSpace,
        zombie: Actor,
        origin: ZombieOrigin,
    ) -> Result<ActorId, RequestRefusal> {
        let id = add_actor(actors, space, zombie)?;
        // No two neighbours are in step.
        actors[id].gait.phase = (id.number().wrapping_mul(49) % 128) as f32 / 128.0;
        self.brains.insert(id, ZombieBrain::new(origin, zombie.position, id.number()));
        Ok(id)
    }

    pub fn count(&self) -> usize {
        self.brains.len()
    }

    pub fn room_for_more(&self) -> usize {
        MAX_ZOMBIES.saturating_sub(self.count())
    }

    pub fn count_from(&self, actors: &Actors, origin: ZombieOrigin, kind: ZombieKind) -> usize {
        let is_of_kind =
            |id: ActorId| actors.get(id).is_some_and(|actor| actor.zombie_kind() == Some(kind));
        self.brains.iter().filter(|(id, brain)| brain.origin == origin && is_of_kind(*id)).count()
    }

    /// How far an actor moves in each tick. Only a zombie moves at all.
    pub fn step_per_tick(&self, id: ActorId) -> Vec3 {
        self.brains.get(id).map_or(Vec3::ZERO, |brain| brain.locomotion.step_per_tick)
    }

    pub fn chasing(&self, prey: PlayerId) -> impl Iterator<Item = ActorId> {
        let chasers =
            self.brains.iter().filter(move |(_, brain)| brain.goal == ZombieGoal::Chase(prey));
        chasers.map(|(id, _)| id)
    }

    pub fn hear(&mut self, actors: &Actors, at: Vec3, radius: f32) {
        let radius = match self.movement {
            MovementPlane::Free => radius,
            MovementPlane::SideOn => radius.min(SIDE_ON_SENSE_RANGE),
        };
        let is_in_earshot =
            |zombie: &Actor| zombie.position.distance_squared(at) <= radius * radius;
        for (id, brain) in &mut self.brains {
            if actors.get(id).is_some_and(is_in_earshot) {
                brain.hear(at);
            }
        }
    }

    pub fn provoke(&mut self, zombie: ActorId, by: PlayerId) {
        if let Some(brain) = self.brains.get_mut(zombie) {
            brain.chase(by);
        }
    }

    /// Sets every zombie within `radius` metres of `at` on `prey`. One that is far off goes to where they are.
    pub fn rally(&mut self, actors: &Actors, at: Vec3, radius: f32, prey: PlayerId) {
        for (id, brain) in &mut self.brains {
            if actors.get(id).is_some_and(|zombie| zombie.position.distance(at) <= radius) {
                brain.chase(prey);
            }
        }
    }

    /// Turns the horde that hunts `prey` into stragglers. With `None` that is every horde.
    pub fn call_off_horde(&mut self, prey: Option<PlayerId>) {
        for brain in self.brains.values_mut() {
            let is_called_off = match brain.origin {
                ZombieOrigin::Horde(hunted) => prey.is_none_or(|prey| prey == hunted),
                ZombieOrigin::Siege => prey.is_none(),
                ZombieOrigin::Site(_) | ZombieOrigin::Straggler | ZombieOrigin::Placed => false,
            };
            if is_called_off {
                brain.origin = ZombieOrigin::Straggler;
            }
        }
    }

    /// Removes old corpses and far stragglers. Where zombies are not allowed, only placed ones stay.
    pub fn despawn(&self, actors: &mut Actors, players: &Players, are_allowed: bool) {
        actors.retain(|id, actor| {
            let is_spent = match self.brains.get(id).map(|brain| brain.origin) {
                None | Some(ZombieOrigin::Placed) => false,
                Some(ZombieOrigin::Site(_) | ZombieOrigin::Horde(_) | ZombieOrigin::Siege) => {
                    !are_allowed
                }
                Some(ZombieOrigin::Straggler) => {
                    !are_allowed || players.distance_to(actor.position) > STRAGGLER_RANGE
                }
            };
            !is_spent && !actor.is_corpse_expired()
        });
    }

    pub fn on_solids_changed(&mut self, bounds: Aabb) {
        self.changed_bounds = Some(self.changed_bounds.map_or(bounds, |old| old.union(bounds)));
    }

    /// Pieces that have just been loaded were there all along, and disturb nobody.
    pub fn clear_changes(&mut self) {
        self.changed_bounds = None;
    }

    /// Runs one tick, and returns the attacks that come in it.
    pub fn step(&mut self, actors: &mut Actors, context: &ZombieContext) -> Vec<ZombieAttack> {
        self.brains.retain(|id, _| actors.get(id).is_some_and(|zombie| !zombie.is_down()));
        self.move_bodies(actors);
        let mut attacks = Vec::new();
        // Thinking keeps to the odd ticks, since the even ones send snapshots.
        if context.age.is_multiple_of(2) || self.brains.is_empty() {
            return attacks;
        }
        self.prey.clear();
        self.prey.extend(context.players.values().filter_map(|player| context.as_prey(player)));
        self.crowd.rebuild(self.brains.keys().map(|id| actors[id].position));
        for (id, brain) in &mut self.brains {
            if brain.next_think_tick <= context.age {
                attacks.extend(context.think(&mut actors[id], brain, &self.prey, &self.crowd));
            }
        }
        if self.movement == MovementPlane::Free {
            self.find_route(actors, context);
        }
        attacks
    }

    fn move_bodies(&mut self, actors: &mut Actors) {
        let changed = self.changed_bounds.take();
        if let Some(bounds) = changed {
            self.nav_graph.invalidate(bounds);
        }
        for (id, ZombieBrain { locomotion, windup_ticks, .. }) in &mut self.brains {
            let zombie = &mut actors[id];
            if let Some(bounds) = changed {
                if bounds.distance(zombie.position) < HALT_RANGE {
                    locomotion.halt();
                }
                if locomotion
                    .barrier
                    .is_some_and(|piece| bounds.distance(piece.point) < RETHINK_RANGE)
                {
                    locomotion.clear_route();
                }
            }
            zombie.glide(locomotion.step_per_tick);
            if zombie.swing > 0.0 && *windup_ticks == 0 {
                zombie.swing = (zombie.swing + 1.0 / attacks::SWING_TICKS as f32).min(1.0);
            }
        }
    }

    /// The zombie that wants a route and is nearest to its goal.
    fn next_for_pathfinding(&self, actors: &Actors, context: &ZombieContext) -> Option<ActorId> {
        let lost =
            self.brains.iter().filter(|(_, brain)| brain.locomotion.wants_route(context.age));
        let by_distance = lost.filter_map(|(id, brain)| {
            let goal = chase_target(brain, context.players)?;
            // The bits of a positive float sort as it does.
            Some((goal.feet.distance_squared(actors[id].position).to_bits(), id))
        });
        by_distance.min().map(|(_, id)| id)
    }

    fn find_route(&mut self, actors: &Actors, context: &ZombieContext) {
        let id = self.pathfinding_for.take().or_else(|| self.next_for_pathfinding(actors, context));
        let Some(id) = id else { return };
        let Some(brain) = self.brains.get_mut(id) else { return };
        let Some(goal) = chase_target(brain, context.players) else { return };
        let from = actors[id].position;
        let space = context.space;
        let (route, barrier) =
            match self.nav_graph.find_zombie_path(space, from, goal, NAV_NODE_BUDGET) {
                PathResult::Found(route) => (route, None),
                PathResult::Blocked(route, barrier)
                    if is_in_the_way(barrier, space, from, goal.feet) =>
                {
                    (route, Some(barrier))
                }
                PathResult::Blocked(..) | PathResult::Unreachable => (Vec::new(), None),
                PathResult::Unfinished => {
                    self.pathfinding_for = Some(id);
                    return;
                }
            };
        brain.locomotion.set_route(route, goal.feet, barrier, context.age);
    }

    /// Makes the zombie one of a horde, which never loses its prey.
    #[cfg(test)]
    pub fn send_after(&mut self, zombie: ActorId, prey: PlayerId) {
        if let Some(brain) = self.brains.get_mut(zombie) {
            brain.origin = ZombieOrigin::Horde(prey);
        }
    }

    #[cfg(test)]
    pub fn is_alerted(&self, zombie: ActorId) -> bool {
        self.brains[zombie].goal != ZombieGoal::Wander
    }
}

fn chase_target(brain: &ZombieBrain, players: &Players) -> Option<ChaseTarget> {
    match brain.goal {
        ZombieGoal::Chase(id) => {
            let motion = &players.get(&id)?.pawn.motion;
            Some(ChaseTarget { feet: motion.position, height: motion.stance.capsule_height() })
        }
        ZombieGoal::Search(feet) => Some(ChaseTarget { feet, height: 1.0 }),
        ZombieGoal::Wander => None,
    }
}

/// Without this test, a zombie would batter whichever base is near somebody that it cannot get at.
fn is_in_the_way(barrier: Barrier, space: &CollisionSpace, from: Vec3, goal: Vec3) -> bool {
    /// No room is further from its house's door than this many metres.
    const HOUSE_SIZE: f32 = 16.0;
    if let BarrierId::Door(_) = barrier.id {
        return barrier.point.distance(goal) < HOUSE_SIZE;
    }
    let between = space.first_entered(from + Vec3::Y, goal + Vec3::Y / 2.0);
    between.is_some_and(|hit| hit.piece.is_some())
        || space.pieces_in(Aabb::from_points([goal]).expanded(3.0)).next().is_some()
}
