//! The one check of a placement, for the ghost and for both of the server's.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::lattice::{DEGREES_A_TURN, HALF, STOREY, WHOLE};
use super::{Base, BaseId, Layer, Need, PieceId, Site, Spot, Survey};
use crate::base::{Bounds, Guid, PlayerId, heading};
use crate::content::Role;
use crate::sim::space::{Blocker, Contact, Form};
use crate::sim::{Actor, ActorKind, Figure, Stance};

/// In metres.
const REACH: f32 = 16.0;
const DEEPEST_FOOTING: f32 = 6.0;
/// Terrain may rise this far above a floor or a roof.
const DECK_COVER: f32 = 0.25;
/// A piece's supports are all within this.
const SUPPORT_RADIUS: f32 = 4.5;
/// Metres. A floor or a roof can be built by whoever sees this far above the middle of an edge.
const DECK_SIGHT: f32 = 0.3;
/// Nothing is built within this many metres of a spawn, at any height.
const SPAWN_CLEARANCE: f32 = 2.0;
/// A plan within these metres and degrees of a site is for that site.
const SLACK: [f32; 2] = [0.05, 1.0];

/// Where somebody wants a piece.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub position: Vec3,
    pub yaw: f32,
}

impl From<Site> for Plan {
    fn from(site: Site) -> Self {
        Self { position: site.position(), yaw: site.yaw() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr, thiserror::Error)]
#[strum(serialize_all = "snake_case")]
pub enum Denial {
    #[error("that is out of reach")]
    TooFar,
    #[error("nothing would hold it up")]
    Unsupported,
    #[error("that place is taken")]
    Occupied,
    #[error("{0} is in the way")]
    Obstructed(Obstacle),
    #[error("the ground is in the way")]
    Buried,
    #[error("nothing may be built here")]
    NoBuildZone,
    #[error("nothing may be built in this safezone")]
    Safezone,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum Obstacle {
    #[error("a player")]
    Player(PlayerId),
    #[error("the {0}")]
    Thing(String),
}

/// Somebody who stands where a piece might go.
#[derive(Clone, Copy, Debug)]
pub struct Occupant {
    feet: Vec3,
    height: f32,
    who: Result<PlayerId, &'static str>,
}

impl Occupant {
    /// The dead are in nobody's way.
    pub fn player(id: PlayerId, figure: &Figure) -> Option<Self> {
        (figure.fallen == 0.0).then(|| Self {
            feet: figure.position,
            height: figure.stance.capsule_height(),
            who: Ok(id),
        })
    }

    pub fn actor(actor: &Actor) -> Option<Self> {
        let name = match actor.kind {
            ActorKind::Zombie { .. } if !actor.is_down() => "zombie",
            ActorKind::Dummy { .. } => "dummy",
            _ => return None,
        };
        Some(Self { feet: actor.position, height: Stance::Stand.capsule_height(), who: Err(name) })
    }

    /// Refuses a `form` that would touch any of `all`.
    pub fn check(form: &Form, all: impl Iterator<Item = Self>) -> Result<(), Denial> {
        // Of several, a client must name the same one as the server.
        let found = all.filter(|it| form.touches_body(it.feet, it.height)).min_by_key(|it| it.who);
        found.map_or(Ok(()), |it| {
            Err(Denial::Obstructed(
                it.who.map_or_else(|name| Obstacle::Thing(name.to_owned()), Obstacle::Player),
            ))
        })
    }
}

fn require(holds: bool, otherwise: Denial) -> Result<(), Denial> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Survey<'_> {
    /// With no `eye`, as in the workzone, neither reach nor the map's zones count.
    pub fn validate(
        &self,
        kind: Guid,
        plan: Plan,
        eye: Option<Vec3>,
        occupants: impl Iterator<Item = Occupant>,
    ) -> Result<Site, Denial> {
        let is_near = eye.is_none_or(|eye| eye.distance(plan.position) < REACH);
        require(is_near && plan.position.is_finite() && plan.yaw.is_finite(), Denial::TooFar)?;
        require(self.space.within_bounds(plan.position) == plan.position, Denial::NoBuildZone)?;
        let role = self.content.buildable(kind).ok_or(Denial::Unsupported)?.role;
        let site = self.site_for(role, plan);
        let form = self
            .space
            .form(kind, site.clone().unwrap_or(founding(plan)).place(), self.content)
            .ok_or(Denial::Unsupported)?;
        eye.map_or(Ok(()), |_| self.check_zones(form.bounds()))?;
        let site = site?;
        self.check_ground(role, site, &form)?;
        // Sight comes first, or a refusal would tell who and what is behind a wall.
        if let Some(eye) = eye {
            self.check_sight(eye, role, site, &form)?;
        }
        self.check_solids(role, site, &form)?;
        Occupant::check(&form, occupants)?;
        if eye.is_some() {
            self.check_spawns(&form)?;
        }
        Ok(site)
    }

    fn check_spawns(&self, form: &Form) -> Result<(), Denial> {
        let bounds = form.bounds();
        let mut spawns = self.space.layout.map.spawns.iter();
        let gap = |at: Vec2| bounds.distance(Vec3::new(at.x, bounds.center().y, at.y));
        require(spawns.all(|spawn| gap(spawn.at) >= SPAWN_CLEARANCE), Denial::NoBuildZone)
    }

    /// Nothing is built through a solid: some part of the piece must be in view.
    fn check_sight(&self, eye: Vec3, role: Role, site: Site, form: &Form) -> Result<(), Denial> {
        let mut probes = form.probes(eye);
        probes.retain(|probe| probe.y > self.space.terrain_under(*probe).0 - DECK_COVER);
        if Layer::of(role) == Layer::Deck {
            let edges = site.spot.around(HALF).map(|edge| site.base.to_world(edge.local()));
            probes.extend(edges.map(|edge| edge + Vec3::Y * DECK_SIGHT));
        }
        let mut nearest = None;
        for probe in probes {
            let Some(solid) = self.space.first_entered(eye, probe) else { return Ok(()) };
            nearest.get_or_insert(solid);
        }
        Err(nearest.map_or(Denial::Buried, |solid| Denial::Obstructed(self.obstacle(solid))))
    }

    fn obstacle(&self, solid: Contact) -> Obstacle {
        let piece = solid.piece.and_then(|id| self.content.item(self.space.built().get(id)?.kind));
        let prop = solid.prop.and_then(|id| self.space.layout.prop(id));
        let id = piece.map(|it| it.id.as_str()).or(prop.map(|it| it.0));
        Obstacle::Thing(id.unwrap_or_default().replace('_', " "))
    }

    /// Those with a piece in `bounds`, in the same order on every machine.
    pub(super) fn bases_in(&self, bounds: Bounds) -> Vec<Base> {
        let mut bases = Vec::<Base>::new();
        for (_, piece) in self.space.pieces_in(bounds) {
            if let Err(place) = bases.binary_search_by_key(&piece.site.base.id, |it| it.id) {
                bases.insert(place, piece.site.base);
            }
        }
        bases
    }

    /// One that is free and held up.
    fn site_for(&self, role: Role, plan: Plan) -> Result<Site, Denial> {
        let layer = Layer::of(role);
        let on_lattice = |base: Base| {
            let local = base.to_local(plan.position);
            let turns = (plan.yaw - base.yaw) / DEGREES_A_TURN;
            let spot = Spot::nearest(local);
            let turn = turns.round().rem_euclid(WHOLE.into()) as u8;
            let is_exact = spot.local().distance(local) < SLACK[0]
                && (turns - turns.round()).abs() * DEGREES_A_TURN < SLACK[1];
            (is_exact && layer.takes(spot, turn)).then_some(Site { base, spot, turn })
        };
        for site in self
            .bases_in(Bounds::around([plan.position]).grown(SUPPORT_RADIUS))
            .into_iter()
            .filter_map(on_lattice)
        {
            require(self.at(site.base.id, site.spot, layer).is_none(), Denial::Occupied)?;
            if self.holds_up(role, site, Need::ToBeBuilt) {
                return Ok(site);
            }
        }
        require(role == Role::Floor, Denial::Unsupported).map(|()| founding(plan))
    }

    fn check_zones(&self, bounds: Bounds) -> Result<(), Denial> {
        let map = &self.space.layout.map;
        require(
            map.safezones.iter().all(|it| it.allows_building || !it.bounds().overlaps(bounds)),
            Denial::Safezone,
        )?;
        require(map.no_build.iter().all(|it| !it.overlaps(bounds)), Denial::NoBuildZone)
    }

    /// The highest that the terrain is under a cell there.
    pub(super) fn highest_ground(&self, middle: Vec2, yaw: f32) -> f32 {
        let offsets = [-2.0, 0.0, 2.0]
            .into_iter()
            .flat_map(|x| [-2.0, 0.0, 2.0].map(|z| Vec3::new(x, 0.0, z)));
        let turn = heading(yaw);
        offsets
            .map(|it| self.space.layout.terrain.height(middle + (turn * it).xz()))
            .fold(f32::MIN, f32::max)
    }

    fn check_ground(&self, role: Role, site: Site, form: &Form) -> Result<(), Denial> {
        let position = site.position();
        let (ground, cover) = match Layer::of(role) {
            Layer::Deck => (self.highest_ground(position.xz(), site.yaw()), DECK_COVER),
            Layer::Flight => (self.space.terrain_under(position).0, STOREY),
            _ => (self.space.terrain_under(position).0, form.own_bounds().max.y / 2.0 + DECK_COVER),
        };
        require(
            role != Role::Floor || position.y - ground <= DEEPEST_FOOTING,
            Denial::Unsupported,
        )?;
        require(ground <= position.y + cover, Denial::Buried)
    }

    /// The parts of one base are made to meet, so among them only furniture can be in the way.
    pub(super) fn check_solids(&self, role: Role, site: Site, form: &Form) -> Result<(), Denial> {
        let counts = |id: PieceId| {
            let other = self.space.built().get(id).filter(|_| Some(id) != self.ignoring);
            other.is_some_and(|it| {
                it.site.base.id != site.base.id
                    || [it.layer(), Layer::of(role)].contains(&Layer::Furniture)
            })
        };
        match self.space.blocker(form, counts) {
            None => Ok(()),
            Some(Blocker::Piece(_)) => Err(Denial::Occupied),
            Some(Blocker::Prop(model)) => {
                Err(Denial::Obstructed(Obstacle::Thing(model.replace('_', " "))))
            }
        }
    }
}

/// Of a foundation that starts a base.
fn founding(Plan { position: origin, yaw }: Plan) -> Site {
    Site {
        base: Base { id: BaseId::NEW, origin, yaw: yaw.rem_euclid(360.0) },
        spot: Spot::default(),
        turn: 0,
    }
}
