//! Where the ghost goes: to the free, supported site that the aim comes nearest, or else to where it lands.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::lattice::{
    CELL_UNITS, DEGREES_PER_TURN, FULL_TURN, HALF_CELL, QUARTER_TURN, STOREY_HEIGHT,
};
use super::{
    BaseLattice, BuildContext, LatticeSpot, PieceLayer, PieceSite, PlacementRequest,
    SupportRequirement,
};
use crate::base::{Aabb, Guid, ViewAngles, yaw_rotation};
use crate::content::PieceRole;
use crate::sim::Ray;

/// In metres: how far the aim looks for something to land on, where it ends in the air, and the part of it that snaps.
const AIM_RANGE: f32 = 30.0;
const MID_AIR_DISTANCE: f32 = 9.0;
const SNAP_RANGE: [f32; 2] = [0.75, 14.0];
const SAMPLE_STEP: f32 = 0.25;
/// A site further from the aim than this is not meant.
const MAX_MISS: f32 = 2.2;
/// Among sites that the aim goes through, a metre along it and a metre off their middle count as these misses.
const DISTANCE_COST: f32 = 0.04;
const OFF_CENTER_COST: f32 = 0.1;
/// Above the ground, low enough to step onto.
const FOUNDATION_HEIGHT: f32 = 0.35;
const LIFT_PER_NOTCH: f32 = 0.05;
const MAX_NOTCHES: i8 = 20;

/// Where the player is pointing, and with what.
#[derive(Clone, Copy, Debug)]
pub struct BuildPointer {
    pub ray: Ray,
    pub in_workzone: bool,
}

/// What the player has done to the ghost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct GhostAdjustment {
    /// Rotation steps, going round at `FULL_TURN`.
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

    /// Of a free-standing foundation, in metres.
    pub fn lift(self) -> f32 {
        f32::from(self.notches) * LIFT_PER_NOTCH
    }

    fn turns(self, layer: PieceLayer) -> u8 {
        self.steps * layer.rotation_step() % FULL_TURN
    }
}

/// The aim, in one base's space.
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
        let along = (0..).map(|step: u16| SNAP_RANGE[0] + f32::from(step) * SAMPLE_STEP);
        let samples =
            along.take_while(|it| *it < length.min(SNAP_RANGE[1])).map(|it| ray.at(it)).collect();
        Self { samples, end: ray.at(length), yaw: ViewAngles::from_direction(ray.direction).yaw }
    }

    fn candidate_spots(&self, layer: PieceLayer) -> Vec<LatticeSpot> {
        // Just above a floor is on it, and so is just below.
        let under =
            |point: Vec3| LatticeSpot::nearest(point - Vec3::Y * (STOREY_HEIGHT / 2.0 - 0.3));
        let mut cells: Vec<LatticeSpot> =
            self.samples.iter().chain([&self.end]).map(|it| under(*it).cell()).collect();
        cells.dedup();
        let near = cells.into_iter().flat_map(|it| [it, it.raised(1)]);
        let mut spots: Vec<LatticeSpot> = match layer {
            PieceLayer::Deck => {
                near.flat_map(|it| it.around(CELL_UNITS).into_iter().chain([it])).collect()
            }
            PieceLayer::Stairs => vec![under(self.end).cell()],
            PieceLayer::Edge | PieceLayer::Door => {
                near.flat_map(|it| it.around(HALF_CELL)).collect()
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
            _ => nearest(0, QUARTER_TURN),
        }
    }

    /// How badly the aim fits a piece with these `bounds`, if it is near enough at all.
    fn miss_cost(&self, role: PieceRole, bounds: Aabb) -> Option<f32> {
        // Passing by counts for less than landing beside, and on the ground for hardly anything.
        let passing = match role {
            PieceRole::Stairs | PieceRole::Furniture | PieceRole::Bed => {
                return Some(bounds.center().xz().distance(self.end.xz()));
            }
            PieceRole::Floor => 5.0,
            _ => 1.5,
        };
        let misses = self
            .samples
            .iter()
            .map(|it| (*it, passing * bounds.distance(*it)))
            .chain([(self.end, bounds.distance(self.end))]);
        let costs = (0u16..).zip(misses).filter(|(_, (_, miss))| *miss < MAX_MISS).map(
            |(step, (point, miss))| {
                miss + DISTANCE_COST * SAMPLE_STEP * f32::from(step)
                    + OFF_CENTER_COST * point.xz().distance(bounds.center().xz())
            },
        );
        costs.reduce(f32::min)
    }
}

impl BuildContext<'_> {
    /// Also returns whether it is snapped to a base.
    pub fn propose_placement(
        &self,
        kind: Guid,
        ray: Ray,
        adjustment: GhostAdjustment,
    ) -> Option<(PlacementRequest, bool)> {
        let role = self.content.piece(kind)?.role;
        let hit = self.space.cast_ray(ray, AIM_RANGE);
        let length = hit.map_or(MID_AIR_DISTANCE, |it| it.distance);
        let struck = hit
            .and_then(|it| self.space.pieces().get(it.piece?))
            .filter(|it| it.layer() == PieceLayer::of(role));
        let snapped =
            self.best_site(kind, role, ray, length, adjustment).or(struck.map(|it| it.site));
        Some((
            snapped.map_or_else(
                || self.free_placement(role, ray, length, adjustment),
                PlacementRequest::from,
            ),
            snapped.is_some(),
        ))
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
        let shape = self.space.placed_shape(kind, Affine3A::IDENTITY, self.content)?.local_bounds();
        let mut rated = Vec::new();
        for base in self
            .bases_in(Aabb::from_points([ray.origin, ray.at(length)]).expanded(2.0 * STOREY_HEIGHT))
        {
            let probe = SnapProbe::new(base, ray, length);
            let free = probe
                .candidate_spots(layer)
                .into_iter()
                .filter(|spot| self.at(base.id, *spot, layer).is_none());
            rated.extend(free.filter_map(|spot| {
                let site = self.supported_site(
                    role,
                    PieceSite {
                        base,
                        spot,
                        turn: (probe.facing(layer, spot) + adjustment.turns(layer)) % FULL_TURN,
                    },
                )?;
                let local = Affine3A::from_rotation_translation(
                    yaw_rotation(f32::from(site.turn) * DEGREES_PER_TURN),
                    spot.local(),
                );
                Some((probe.miss_cost(role, shape.transformed(local))?, site))
            }));
        }
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sites = rated.into_iter().map(|(_, site)| site);
        // Furniture shuffles aside, to where it is clear of the walls.
        let is_clear = |site: &PieceSite| {
            self.space
                .placed_shape(kind, site.transform(), self.content)
                .is_some_and(|it| self.check_solids(role, *site, &it).is_ok())
        };
        sites.clone().find(|site| layer == PieceLayer::Furniture && is_clear(site)).or(sites.next())
    }

    /// Stairs that descend from a foundation can face only one way, and so are turned to it.
    fn supported_site(&self, role: PieceRole, site: PieceSite) -> Option<PieceSite> {
        let quarters = 0..if role == PieceRole::Stairs { 4 } else { 1 };
        let mut turned = quarters.map(|quarter| PieceSite {
            turn: (site.turn + quarter * QUARTER_TURN) % FULL_TURN,
            ..site
        });
        turned.find(|site| self.is_supported(role, *site, SupportRequirement::ToBeBuilt))
    }

    fn free_placement(
        &self,
        role: PieceRole,
        ray: Ray,
        length: f32,
        adjustment: GhostAdjustment,
    ) -> PlacementRequest {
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
        PlacementRequest { position, yaw }
    }
}
