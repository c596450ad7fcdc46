//! Where the ghost goes: to the free, supported site that the aim comes nearest, or else to where it lands.

use glam::{Affine3A, Vec3, Vec3Swizzles};

use super::lattice::{CELL, DEGREES_A_TURN, HALF, QUARTER, STOREY, WHOLE};
use super::{Base, Layer, Need, Plan, Site, Spot, Survey};
use crate::base::{Bounds, Guid, Look, heading};
use crate::content::Role;
use crate::sim::Ray;

/// In metres: how far the aim looks for something to land on, where it ends in the air, and the part of it that snaps.
const SIGHT: f32 = 30.0;
const IN_THE_AIR: f32 = 9.0;
const SNAPPING: [f32; 2] = [0.75, 14.0];
const SAMPLE_STEP: f32 = 0.25;
/// A site further from the aim than this is not meant.
const FURTHEST_MISS: f32 = 2.2;
/// Among sites that the aim goes through, a metre along it and a metre off their middle count as these misses.
const DISTANCE_COST: f32 = 0.04;
const OFF_CENTER_COST: f32 = 0.1;
/// Above the ground, low enough to step onto.
const FOUNDATION_HEIGHT: f32 = 0.35;
const LIFT_A_NOTCH: f32 = 0.05;
const MOST_NOTCHES: i8 = 20;

/// Where the player is pointing, and with what.
#[derive(Clone, Copy, Debug)]
pub struct Pointer {
    pub ray: Ray,
    pub in_workzone: bool,
}

/// What the player has done to the ghost.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Adjustment {
    /// Rotation steps, going round at `WHOLE`.
    steps: u8,
    notches: i8,
}

impl Adjustment {
    pub fn turn(&mut self, is_backward: bool) {
        self.steps = (self.steps + if is_backward { WHOLE - 1 } else { 1 }) % WHOLE;
    }

    pub fn raise(&mut self, notches: i8) {
        self.notches = self.notches.saturating_add(notches).clamp(-MOST_NOTCHES, MOST_NOTCHES);
    }

    /// Of a free-standing foundation, in metres.
    pub fn lift(self) -> f32 {
        f32::from(self.notches) * LIFT_A_NOTCH
    }

    fn turns(self, layer: Layer) -> u8 {
        self.steps * layer.rotation_step() % WHOLE
    }
}

/// The aim, in one base's space.
struct Probe {
    samples: Vec<Vec3>,
    end: Vec3,
    yaw: f32,
}

impl Probe {
    fn new(base: Base, ray: Ray, length: f32) -> Self {
        let ray = Ray {
            origin: base.to_local(ray.origin),
            direction: heading(-base.yaw) * ray.direction,
        };
        let along = (0..).map(|step: u16| SNAPPING[0] + f32::from(step) * SAMPLE_STEP);
        let samples =
            along.take_while(|it| *it < length.min(SNAPPING[1])).map(|it| ray.at(it)).collect();
        Self { samples, end: ray.at(length), yaw: Look::along(ray.direction).yaw }
    }

    fn spots(&self, layer: Layer) -> Vec<Spot> {
        // Just above a floor is on it, and so is just below.
        let under = |point: Vec3| Spot::nearest(point - Vec3::Y * (STOREY / 2.0 - 0.3));
        let mut cells: Vec<Spot> =
            self.samples.iter().chain([&self.end]).map(|it| under(*it).cell()).collect();
        cells.dedup();
        let near = cells.into_iter().flat_map(|it| [it, it.raised(1)]);
        let mut spots: Vec<Spot> = match layer {
            Layer::Deck => near.flat_map(|it| it.around(CELL).into_iter().chain([it])).collect(),
            Layer::Flight => vec![under(self.end).cell()],
            Layer::Edge | Layer::Door => near.flat_map(|it| it.around(HALF)).collect(),
            Layer::Corner => near.flat_map(Spot::diagonals).collect(),
            Layer::Furniture => (-2..=2)
                .flat_map(|x| (-2..=2).map(move |z| (x, z)))
                .map(|(x, z)| under(self.end).shifted(x, z))
                .collect(),
        };
        spots.sort_unstable();
        spots.dedup();
        spots
    }

    /// Before any adjustment, a piece faces away from the player as nearly as it can.
    fn facing(&self, layer: Layer, spot: Spot) -> u8 {
        let nearest = |first: u8, step: u8| {
            let steps = (self.yaw / DEGREES_A_TURN - f32::from(first)) / f32::from(step);
            first + (steps.round() * f32::from(step)).rem_euclid(WHOLE.into()) as u8
        };
        match layer {
            Layer::Corner => 0,
            Layer::Edge | Layer::Door => {
                nearest(if spot.runs_along_x() { 0 } else { QUARTER }, 2 * QUARTER)
            }
            _ => nearest(0, QUARTER),
        }
    }

    /// How badly the aim fits a piece with these `bounds`, if it is near enough at all.
    fn miss(&self, role: Role, bounds: Bounds) -> Option<f32> {
        // Passing by counts for less than landing beside, and on the ground for hardly anything.
        let passing = match role {
            Role::Stairs | Role::Furniture | Role::Bed => {
                return Some(bounds.center().xz().distance(self.end.xz()));
            }
            Role::Floor => 5.0,
            _ => 1.5,
        };
        let misses = self
            .samples
            .iter()
            .map(|it| (*it, passing * bounds.distance(*it)))
            .chain([(self.end, bounds.distance(self.end))]);
        let costs = (0u16..).zip(misses).filter(|(_, (_, miss))| *miss < FURTHEST_MISS).map(
            |(step, (point, miss))| {
                miss + DISTANCE_COST * SAMPLE_STEP * f32::from(step)
                    + OFF_CENTER_COST * point.xz().distance(bounds.center().xz())
            },
        );
        costs.reduce(f32::min)
    }
}

impl Survey<'_> {
    /// Also returns whether it is snapped to a base.
    pub fn propose(&self, kind: Guid, ray: Ray, adjustment: Adjustment) -> Option<(Plan, bool)> {
        let role = self.content.buildable(kind)?.role;
        let hit = self.space.cast_ray(ray, SIGHT);
        let length = hit.map_or(IN_THE_AIR, |it| it.distance);
        let struck = hit
            .and_then(|it| self.space.built().get(it.piece?))
            .filter(|it| it.layer() == Layer::of(role));
        let snapped =
            self.best_site(kind, role, ray, length, adjustment).or(struck.map(|it| it.site));
        Some((
            snapped.map_or_else(|| self.unsnapped(role, ray, length, adjustment), Plan::from),
            snapped.is_some(),
        ))
    }

    fn best_site(
        &self,
        kind: Guid,
        role: Role,
        ray: Ray,
        length: f32,
        adjustment: Adjustment,
    ) -> Option<Site> {
        let layer = Layer::of(role);
        let shape = self.space.form(kind, Affine3A::IDENTITY, self.content)?.own_bounds();
        let mut rated = Vec::new();
        for base in self.bases_in(Bounds::around([ray.origin, ray.at(length)]).grown(2.0 * STOREY))
        {
            let probe = Probe::new(base, ray, length);
            let free = probe
                .spots(layer)
                .into_iter()
                .filter(|spot| self.at(base.id, *spot, layer).is_none());
            rated.extend(free.filter_map(|spot| {
                let site = self.upheld(
                    role,
                    Site {
                        base,
                        spot,
                        turn: (probe.facing(layer, spot) + adjustment.turns(layer)) % WHOLE,
                    },
                )?;
                let local = Affine3A::from_rotation_translation(
                    heading(f32::from(site.turn) * DEGREES_A_TURN),
                    spot.local(),
                );
                Some((probe.miss(role, shape.transformed(local))?, site))
            }));
        }
        rated.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut sites = rated.into_iter().map(|(_, site)| site);
        // Furniture shuffles aside, to where it is clear of the walls.
        let is_clear = |site: &Site| {
            self.space
                .form(kind, site.place(), self.content)
                .is_some_and(|it| self.check_solids(role, *site, &it).is_ok())
        };
        sites.clone().find(|site| layer == Layer::Furniture && is_clear(site)).or(sites.next())
    }

    /// Stairs that descend from a foundation can face only one way, and so are turned to it.
    fn upheld(&self, role: Role, site: Site) -> Option<Site> {
        let quarters = 0..if role == Role::Stairs { 4 } else { 1 };
        let mut turned =
            quarters.map(|quarter| Site { turn: (site.turn + quarter * QUARTER) % WHOLE, ..site });
        turned.find(|site| self.holds_up(role, *site, Need::ToBeBuilt))
    }

    fn unsnapped(&self, role: Role, ray: Ray, length: f32, adjustment: Adjustment) -> Plan {
        let end = ray.at(length);
        let turns = adjustment.turns(Layer::of(role));
        let yaw =
            (Look::along(ray.direction).yaw + f32::from(turns) * DEGREES_A_TURN).rem_euclid(360.0);
        let ground = || {
            self.highest_ground(end.xz(), yaw)
                .max(self.space.layout.terrain.water_level(end.xz()).unwrap_or(f32::MIN))
        };
        let position = if role == Role::Floor {
            end.with_y(ground() + FOUNDATION_HEIGHT + adjustment.lift())
        } else {
            end
        };
        Plan { position, yaw }
    }
}
