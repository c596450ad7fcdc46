//! The one placement validator. The client runs it for the ghost, and the server when building
//! begins and again when it ends.

use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use strum::IntoStaticStr;

use super::lattice::{DEGREES_PER_TURN, FULL_TURN, HALF_CELL, STOREY_HEIGHT};
use super::{
    BaseId, BaseLattice, BuildContext, LatticeSpot, PieceId, PieceLayer, PieceSite,
    PieceSupportRequirement,
};
use crate::base::{Aabb, Guid, PlayerId, yaw_rotation};
use crate::content::PieceRole;
use crate::sim::space::{PlacedPieceShape, PlacementBlocker, SolidContact};
use crate::sim::{Actor, ActorKind, PlayerFigure, Stance};

/// A builder's eyes must be within this many metres of the piece.
const BUILD_REACH: f32 = 16.0;
/// A foundation's top may be this many metres above the ground.
const MAX_FOUNDATION_DEPTH: f32 = 6.0;
/// Terrain may rise this many metres above a floor or a roof.
const DECK_COVER: f32 = 0.25;
/// A piece's supports are all within this many metres of it.
const SUPPORT_RADIUS: f32 = 4.5;
/// A floor or a roof can be built by whoever sees this many metres above the middle of an edge.
const DECK_SIGHT: f32 = 0.3;
/// Nothing is built within this many metres of a spawn, at any height.
const SPAWN_CLEARANCE: f32 = 2.0;
/// A request within this many metres and degrees of a site is for that site.
const POSITION_TOLERANCE: f32 = 0.05;
const YAW_TOLERANCE: f32 = 1.0;

/// Where somebody wants a piece.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlacementPose {
    pub position: Vec3,
    pub yaw: f32,
}

impl From<PieceSite> for PlacementPose {
    fn from(site: PieceSite) -> Self {
        Self { position: site.position(), yaw: site.yaw() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, IntoStaticStr, thiserror::Error)]
#[strum(serialize_all = "snake_case")]
pub enum PlacementError {
    #[error("that is out of reach")]
    TooFar,
    #[error("nothing would hold it up")]
    Unsupported,
    #[error("that place is taken")]
    Occupied,
    #[error("{0} is in the way")]
    Obstructed(PlacementObstacle),
    #[error("the ground is in the way")]
    Buried,
    #[error("nothing may be built here")]
    NoBuildZone,
    #[error("nothing may be built in this safezone")]
    Safezone,
    #[error("somebody else has claimed this ground")]
    Claimed,
    #[error("a stranger's base is too near to claim this ground")]
    NearStranger,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, thiserror::Error)]
pub enum PlacementObstacle {
    #[error("a player")]
    Player(PlayerId),
    #[error("the {0}")]
    Thing(String),
}

/// Somebody who stands where a piece might go.
#[derive(Clone, Copy, Debug)]
pub struct BuildSiteOccupant {
    feet: Vec3,
    height: f32,
    id: BuildSiteOccupantId,
}

/// The order decides which occupant a refusal names: players first, by id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum BuildSiteOccupantId {
    Player(PlayerId),
    Actor(&'static str),
}

impl BuildSiteOccupant {
    /// The dead are in nobody's way.
    pub fn player(id: PlayerId, figure: &PlayerFigure) -> Option<Self> {
        (figure.fallen == 0.0).then(|| Self {
            feet: figure.position,
            height: figure.stance.capsule_height(),
            id: BuildSiteOccupantId::Player(id),
        })
    }

    pub fn actor(actor: &Actor) -> Option<Self> {
        let name = match actor.kind {
            ActorKind::Zombie { .. } if !actor.is_down() => "zombie",
            ActorKind::Dummy { .. } => "dummy",
            ActorKind::Zombie { .. }
            | ActorKind::Animal { .. }
            | ActorKind::Plate { .. }
            | ActorKind::Marker => return None,
        };
        let height = Stance::Stand.capsule_height();
        Some(Self { feet: actor.position, height, id: BuildSiteOccupantId::Actor(name) })
    }

    /// Refuses a `shape` that would touch any of the `occupants`.
    pub fn check(
        shape: &PlacedPieceShape,
        occupants: impl Iterator<Item = Self>,
    ) -> Result<(), PlacementError> {
        let touched =
            occupants.filter(|occupant| shape.touches_body(occupant.feet, occupant.height));
        // Of several, a client must name the same one as the server.
        let obstacle = match touched.map(|occupant| occupant.id).min() {
            None => return Ok(()),
            Some(BuildSiteOccupantId::Player(id)) => PlacementObstacle::Player(id),
            Some(BuildSiteOccupantId::Actor(name)) => PlacementObstacle::Thing(name.to_owned()),
        };
        Err(PlacementError::Obstructed(obstacle))
    }
}

fn require(holds: bool, otherwise: PlacementError) -> Result<(), PlacementError> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl BuildContext<'_> {
    /// With no `eye`, as in the workzone, neither reach nor the map's zones count.
    pub fn validate_placement(
        &self,
        kind: Guid,
        request: PlacementPose,
        eye: Option<Vec3>,
        occupants: impl Iterator<Item = BuildSiteOccupant>,
    ) -> Result<PieceSite, PlacementError> {
        let is_near = eye.is_none_or(|eye| eye.distance(request.position) < BUILD_REACH);
        require(
            is_near && request.position.is_finite() && request.yaw.is_finite(),
            PlacementError::TooFar,
        )?;
        require(
            self.space.clamp_to_map(request.position) == request.position,
            PlacementError::NoBuildZone,
        )?;
        let def = self.content.piece(kind).ok_or(PlacementError::Unsupported)?;
        let role = def.role;
        let site = match self.site_for(role, request) {
            Err(_) if def.on_ground && self.is_on_dry_ground(request.position) => {
                Ok(new_base_site(request))
            }
            site => site,
        };
        let transform = site.clone().unwrap_or(new_base_site(request)).transform();
        let shape = self
            .space
            .placed_shape(kind, transform, self.content)
            .ok_or(PlacementError::Unsupported)?;
        if eye.is_some() {
            self.check_zones(shape.bounds())?;
        }
        let site = site?;
        self.check_ground(role, site, &shape)?;
        // Sight comes first, or a refusal would tell who and what is behind a wall.
        if let Some(eye) = eye {
            self.check_sight(eye, role, site, &shape)?;
        }
        self.check_solids(role, site, &shape)?;
        BuildSiteOccupant::check(&shape, occupants)?;
        if eye.is_some() {
            self.check_spawns(&shape)?;
        }
        Ok(site)
    }

    pub(super) fn is_on_dry_ground(&self, position: Vec3) -> bool {
        /// The ground is within this many metres, and its normal rises by at least this much.
        const TOLERANCE: f32 = 0.05;
        const MIN_NORMAL_Y: f32 = 0.9;
        let (ground, normal) = self.space.terrain_under(position);
        (position.y - ground).abs() < TOLERANCE
            && normal.y > MIN_NORMAL_Y
            && self.space.water_depth(position) == 0.0
    }

    fn check_spawns(&self, shape: &PlacedPieceShape) -> Result<(), PlacementError> {
        let bounds = shape.bounds();
        let mut spawns = self.space.layout.map.spawns.iter();
        let gap = |at: Vec2| bounds.distance(Vec3::new(at.x, bounds.center().y, at.y));
        require(spawns.all(|spawn| gap(spawn.at) >= SPAWN_CLEARANCE), PlacementError::NoBuildZone)
    }

    /// Nothing is built through a solid: some part of the piece must be in view.
    fn check_sight(
        &self,
        eye: Vec3,
        role: PieceRole,
        site: PieceSite,
        shape: &PlacedPieceShape,
    ) -> Result<(), PlacementError> {
        let mut probes = shape.probes(eye);
        probes.retain(|probe| probe.y > self.space.terrain_under(*probe).0 - DECK_COVER);
        if PieceLayer::of(role) == PieceLayer::Deck {
            let edges = site.spot.around(HALF_CELL).map(|edge| site.base.to_world(edge.local()));
            probes.extend(edges.map(|edge| edge + Vec3::Y * DECK_SIGHT));
        }
        let mut nearest = None;
        for probe in probes {
            let Some(solid) = self.space.first_entered(eye, probe) else { return Ok(()) };
            nearest.get_or_insert(solid);
        }
        match nearest {
            Some(solid) => Err(PlacementError::Obstructed(self.obstacle(solid))),
            None => Err(PlacementError::Buried),
        }
    }

    fn obstacle(&self, solid: SolidContact) -> PlacementObstacle {
        let piece = solid.piece.and_then(|id| self.content.item(self.space.pieces().get(id)?.kind));
        let prop = solid.prop.and_then(|id| self.space.layout.prop(id));
        let id = piece.map(|def| def.id.as_str()).or(prop.map(|(model, _)| model));
        PlacementObstacle::Thing(id.unwrap_or_default().replace('_', " "))
    }

    /// Lists the bases with a piece in `bounds`, in the same order on every machine.
    pub(super) fn bases_in(&self, bounds: Aabb) -> Vec<BaseLattice> {
        let mut bases = Vec::<BaseLattice>::new();
        for (_, piece) in self.space.pieces_in(bounds) {
            if let Err(index) = bases.binary_search_by_key(&piece.site.base.id, |base| base.id) {
                bases.insert(index, piece.site.base);
            }
        }
        bases
    }

    /// Finds the free, supported site that `request` means. A floor that has none starts a new base.
    fn site_for(
        &self,
        role: PieceRole,
        request: PlacementPose,
    ) -> Result<PieceSite, PlacementError> {
        let layer = PieceLayer::of(role);
        let on_lattice = |base: BaseLattice| {
            let local = base.to_local(request.position);
            let turns = (request.yaw - base.yaw) / DEGREES_PER_TURN;
            let spot = LatticeSpot::nearest(local);
            let turn = turns.round().rem_euclid(FULL_TURN.into()) as u8;
            let is_exact = spot.local().distance(local) < POSITION_TOLERANCE
                && (turns - turns.round()).abs() * DEGREES_PER_TURN < YAW_TOLERANCE;
            (is_exact && layer.accepts(spot, turn)).then_some(PieceSite { base, spot, turn })
        };
        let near = Aabb::from_points([request.position]).expanded(SUPPORT_RADIUS);
        for site in self.bases_in(near).into_iter().filter_map(on_lattice) {
            require(self.at(site.base.id, site.spot, layer).is_none(), PlacementError::Occupied)?;
            if self.is_supported(role, site, PieceSupportRequirement::ToBeBuilt) {
                return Ok(site);
            }
        }
        require(role == PieceRole::Floor, PlacementError::Unsupported)?;
        Ok(new_base_site(request))
    }

    fn check_zones(&self, bounds: Aabb) -> Result<(), PlacementError> {
        let map = &self.space.layout.map;
        require(
            map.safezones
                .iter()
                .all(|zone| zone.allows_building || !zone.bounds().overlaps(bounds)),
            PlacementError::Safezone,
        )?;
        require(map.no_build.iter().all(|zone| !zone.overlaps(bounds)), PlacementError::NoBuildZone)
    }

    /// Returns the terrain's greatest height under a cell with this middle and yaw.
    pub(super) fn highest_ground(&self, middle: Vec2, yaw: f32) -> f32 {
        let offsets = [-2.0, 0.0, 2.0]
            .into_iter()
            .flat_map(|x| [-2.0, 0.0, 2.0].map(|z| Vec3::new(x, 0.0, z)));
        let rotation = yaw_rotation(yaw);
        offsets
            .map(|offset| self.space.layout.terrain.height(middle + (rotation * offset).xz()))
            .fold(f32::MIN, f32::max)
    }

    fn check_ground(
        &self,
        role: PieceRole,
        site: PieceSite,
        shape: &PlacedPieceShape,
    ) -> Result<(), PlacementError> {
        let position = site.position();
        let (ground, cover) = match PieceLayer::of(role) {
            PieceLayer::Deck => (self.highest_ground(position.xz(), site.yaw()), DECK_COVER),
            PieceLayer::Stairs => (self.space.terrain_under(position).0, STOREY_HEIGHT),
            PieceLayer::Edge | PieceLayer::Corner | PieceLayer::Door | PieceLayer::Furniture => (
                self.space.terrain_under(position).0,
                shape.local_bounds().max.y / 2.0 + DECK_COVER,
            ),
        };
        require(
            role != PieceRole::Floor || position.y - ground <= MAX_FOUNDATION_DEPTH,
            PlacementError::Unsupported,
        )?;
        require(ground <= position.y + cover, PlacementError::Buried)
    }

    /// The parts of one base are made to meet, so among them only furniture can be in the way.
    pub(super) fn check_solids(
        &self,
        role: PieceRole,
        site: PieceSite,
        shape: &PlacedPieceShape,
    ) -> Result<(), PlacementError> {
        let can_block = |id: PieceId| {
            Some(id) != self.ignoring
                && self.space.pieces().get(id).is_some_and(|other| {
                    other.site.base.id != site.base.id
                        || [other.layer(), PieceLayer::of(role)].contains(&PieceLayer::Furniture)
                })
        };
        match self.space.find_blocker(shape, can_block) {
            None => Ok(()),
            Some(PlacementBlocker::Piece(_)) => Err(PlacementError::Occupied),
            Some(PlacementBlocker::Prop(model)) => {
                Err(PlacementError::Obstructed(PlacementObstacle::Thing(model.replace('_', " "))))
            }
        }
    }
}

/// Returns the site of a foundation that starts a base.
fn new_base_site(PlacementPose { position: origin, yaw }: PlacementPose) -> PieceSite {
    PieceSite {
        base: BaseLattice { id: BaseId::NEW, origin, yaw: yaw.rem_euclid(360.0) },
        spot: LatticeSpot::default(),
        turn: 0,
    }
}
