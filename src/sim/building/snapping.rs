//! Snapping the building ghost.
//!
//! The ghost goes to the free, supported site that the aim passes nearest, or else to where the aim lands.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::lattice::{
    CELL_UNITS, DEGREES_PER_TURN, FULL_TURN, HALF_CELL, QUARTER_TURN, STOREY_HEIGHT,
};
use super::{
    BaseLattice, BuildContext, LatticeSpot, PieceLayer, PieceSite, PieceSupportRequirement,
    PlacementPose,
};
use crate::base::{Aabb, Guid, ViewAngles, yaw_rotation};
use crate::content::PieceRole;
use crate::sim::Ray;

/// The aim looks this many metres for something to land on.
const AIM_RANGE: f32 = 30.0;
/// An aim that meets nothing ends this many metres away.
const MID_AIR_DISTANCE: f32 = 9.0;
/// The aim is sampled for sites between these distances, in metres.
const MIN_SNAP_DISTANCE: f32 = 0.75;
const MAX_SNAP_DISTANCE: f32 = 14.0;
const SAMPLE_STEP: f32 = 0.25;
/// The ghost never snaps to a site that the aim misses by more metres than this.
const MAX_MISS: f32 = 2.2;
/// Each metre along the aim costs as much as missing by this many metres.
const DISTANCE_COST: f32 = 0.04;
/// Each metre from a site's middle costs as much as missing by this many metres.
const OFF_CENTER_COST: f32 = 0.1;
/// A new foundation's top is this many metres above the ground, which is low enough to step onto.
const FOUNDATION_HEIGHT: f32 = 0.35;
const LIFT_PER_NOTCH: f32 = 0.05;
const MAX_NOTCHES: i8 = 20;

/// The ray that a builder points along, and whether it is the workzone's.
#[derive(Clone, Copy, Debug)]
pub struct BuildAimRay {
    pub ray: Ray,
    pub in_workzone: bool,
}

/// The rotation and height that the player has given the ghost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GhostAdjustment {
    /// Rotation steps wrap at `FULL_TURN`.
    steps: u8,
    notches: i8,
}

impl GhostAdjustment {
    pub fn turn(&mut self, is_backward: bool) {
        self.steps = (self.steps + if is_backward { FULL_TURN - 1 } else { 1 }) % FULL_TURN;
    }

    pub fn raise(&mut self, notches: i8) {
        self.notches = self.notches.saturating_add(notches).clamp(-MAX_NOTCHES, MAX_NOTCHES);
    }

    /// Returns the metres by which a free-standing foundation is raised.
    pub fn lift(self) -> f32 {
        f32::from(self.notches) * LIFT_PER_NOTCH
    }

    fn turns(self, layer: PieceLayer) -> u8 {
        self.steps * layer.rotation_step() % FULL_TURN
    }
}

/// The aim ray, sampled in one base's local space.
struct SnapProbe {
    samples: Vec<Vec3>,
    end: Vec3,
    yaw: f32,
}

impl SnapProbe {
    fn new(base: BaseLattice, ray: Ray, length: f32) -> Self {
        let ray = Ray {
            origin: base.to_local(ray.origin),
            direction: yaw_rotation(-base.yaw) * ray.direction,
        };
        let distances = (0..).map(|step: u16| MIN_SNAP_DISTANCE + f32::from(step) * SAMPLE_STEP);
        let samples = distances
            .take_while(|distance| *distance < length.min(MAX_SNAP_DISTANCE))
            .map(|distance| ray.at(distance))
            .collect();
        Self { samples, end: ray.at(length), yaw: ViewAngles::from_direction(ray.direction).yaw }
    }

    fn candidate_spots(&self, layer: PieceLayer) -> Vec<LatticeSpot> {
        // A point just below a floor counts as being on it.
        let under =
            |point: Vec3| LatticeSpot::nearest(point - Vec3::Y * (STOREY_HEIGHT / 2.0 - 0.3));
        let mut cells: Vec<LatticeSpot> =
            self.samples.iter().chain([&self.end]).map(|point| under(*point).cell()).collect();
        cells.dedup();
        let near = cells.into_iter().flat_map(|cell| [cell, cell.raised(1)]);
        let mut spots: Vec<LatticeSpot> = match layer {
            PieceLayer::Deck => {
                near.flat_map(|cell| cell.around(CELL_UNITS).into_iter().chain([cell])).collect()
            }
            PieceLayer::Stairs => vec![under(self.end).cell()],
            PieceLayer::Edge | PieceLayer::Door => {
                near.flat_map(|cell| cell.around(HALF_CELL)).collect()
            }
            PieceLayer::Corner => near.flat_map(LatticeSpot::diagonals).collect(),
            PieceLayer::Furniture => (-2..=2)
                .flat_map(|x| (-2..=2).map(move |z| (x, z)))
                .map(|(x, z)| under(self.end).shifted(x, z))
                .collect(),
        };
        spots.sort_unstable();
        spots.dedup();
        spots
    }

    /// Before any adjustment, a piece faces away from the player as nearly as it can.
    fn facing(&self, layer: PieceLayer, spot: LatticeSpot) -> u8 {
        let nearest = |first: u8, step: u8| {
            let steps = (self.yaw / DEGREES_PER_TURN - f32::from(first)) / f32::from(step);
            first + (steps.round() * f32::from(step)).rem_euclid(FULL_TURN.into()) as u8
        };
        match layer {
            PieceLayer::Corner => 0,
            PieceLayer::Edge | PieceLayer::Door => {
                nearest(if spot.runs_along_x() { 0 } else { QUARTER_TURN }, 2 * QUARTER_TURN)
            }
            PieceLayer::Deck | PieceLayer::Stairs | PieceLayer::Furniture => {
                nearest(0, QUARTER_TURN)
            }
        }
    }

    /// Rates how badly the aim fits a piece with these `bounds`. Returns `None` if it is too far off.
    fn miss_cost(&self, role: PieceRole, bounds: Aabb) -> Option<f32> {
        // Passing near a site counts for less than landing beside it, and for a floor much less.
        let passing_factor = match role {
            PieceRole::Stairs | PieceRole::Furniture | PieceRole::Bed => {
                return Some(bounds.center().xz().distance(self.end.xz()));
            }
            PieceRole::Floor => 5.0,
            PieceRole::Roof
            | PieceRole::Wall
            | PieceRole::Doorway
            | PieceRole::Rampart
            | PieceRole::Pillar
            | PieceRole::Post
            | PieceRole::Door => 1.5,
        };
        let passing =
            self.samples.iter().map(|&point| (point, passing_factor * bounds.distance(point)));
        let landing = (self.end, bounds.distance(self.end));
        let mut least: Option<f32> = None;
        for (step, (point, miss)) in (0u16..).zip(passing.chain([landing])) {
            if miss < MAX_MISS {
                let cost = miss
                    + DISTANCE_COST * SAMPLE_STEP * f32::from(step)
                    + OFF_CENTER_COST * point.xz().distance(bounds.center().xz());
                least = Some(least.map_or(cost, |least| least.min(cost)));
            }
        }
        least
    }
}

impl BuildContext<'_> {
    /// Returns where the ghost goes, and whether it is snapped to a base.
    pub fn propose_placement(
        &self,
        kind: Guid,
        ray: Ray,
        adjustment: GhostAdjustment,
    ) -> Option<(PlacementPose, bool)> {
        let def = self.content.piece(kind)?;
        let role = def.role;
        let hit = self.space.cast_ray(ray, AIM_RANGE);
        let length = hit.map_or(MID_AIR_DISTANCE, |hit| hit.distance);
        if def.on_ground
            && hit.is_some_and(|hit| hit.piece.is_none() && self.is_on_dry_ground(hit.point))
        {
            return Some((self.free_placement(role, ray, length, adjustment), false));
        }
        let struck = hit
            .and_then(|hit| self.space.pieces().get(hit.piece?))
            .filter(|piece| piece.layer() == PieceLayer::of(role));
        let snapped = self.best_site(kind, role, ray, length, adjustment);
        match snapped.or(struck.map(|piece| piece.site)) {
            Some(site) => Some((site.into(), true)),
            None => Some((self.free_placement(role, ray, length, adjustment), false)),
        }
    }

    fn best_site(
        &self,
        kind: Guid,
        role: PieceRole,
        ray: Ray,
        length: f32,
        adjustment: GhostAdjustment,
    ) -> Option<PieceSite> {
        let layer = PieceLayer::of(role);
        let bounds =
            self.space.placed_shape(kind, Affine3A::IDENTITY, self.content)?.local_bounds();
        let reach = Aabb::from_points([ray.origin, ray.at(length)]).expanded(2.0 * STOREY_HEIGHT);
        let mut rated = Vec::new();
        for base in self.bases_in(reach) {
            let probe = SnapProbe::new(base, ray, length);
            for spot in probe.candidate_spots(layer) {
                if self.at(base.id, spot, layer).is_some() {
                    continue;
                }
                let turn = (probe.facing(layer, spot) + adjustment.turns(layer)) % FULL_TURN;
                let Some(site) = self.supported_site(role, PieceSite { base, spot, turn }) else {
                    continue;
                };
                let local = Affine3A::from_rotation_translation(
                    yaw_rotation(f32::from(site.turn) * DEGREES_PER_TURN),
                    spot.local(),
                );
                if let Some(cost) = probe.miss_cost(role, bounds.transformed(local)) {
                    rated.push((cost, site));
                }
            }
        }
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sites = rated.into_iter().map(|(_, site)| site);
        // Furniture shuffles aside, to where it is clear of the walls.
        let is_clear = |site: &PieceSite| {
            self.space
                .placed_shape(kind, site.transform(), self.content)
                .is_some_and(|shape| self.check_solids(role, *site, &shape).is_ok())
        };
        if layer == PieceLayer::Furniture
            && let Some(site) = sites.clone().find(is_clear)
        {
            return Some(site);
        }
        sites.next()
    }

    /// Stairs that descend from a foundation can face only one way, and so are turned to it.
    fn supported_site(&self, role: PieceRole, site: PieceSite) -> Option<PieceSite> {
        let rotations = if role == PieceRole::Stairs { 4 } else { 1 };
        let mut turned = (0..rotations).map(|quarter| PieceSite {
            turn: (site.turn + quarter * QUARTER_TURN) % FULL_TURN,
            ..site
        });
        turned.find(|site| self.is_supported(role, *site, PieceSupportRequirement::ToBeBuilt))
    }

    fn free_placement(
        &self,
        role: PieceRole,
        ray: Ray,
        length: f32,
        adjustment: GhostAdjustment,
    ) -> PlacementPose {
        let end = ray.at(length);
        let turns = adjustment.turns(PieceLayer::of(role));
        let yaw = (ViewAngles::from_direction(ray.direction).yaw
            + f32::from(turns) * DEGREES_PER_TURN)
            .rem_euclid(360.0);
        let ground = || {
            self.highest_ground(end.xz(), yaw)
                .max(self.space.layout.terrain.water_level(end.xz()).unwrap_or(f32::MIN))
        };
        let position = if role == PieceRole::Floor {
            end.with_y(ground() + FOUNDATION_HEIGHT + adjustment.lift())
        } else {
            end
        };
        PlacementPose { position, yaw }
    }
}
