//! Generates blocks of flats with thousands of pieces, for profiles and tests.

use glam::{Vec2, Vec3};

use super::lattice::{CELL_UNITS, HALF_CELL, QUARTER_TURN};
use super::{
    BaseId, BaseLattice, BuildContext, BuildingPiece, LatticeSpot, PieceSite, PlacementPose,
};
use crate::base::{PlayerId, Rng};

/// Blocks are this many metres apart.
const BLOCK_SPACING: f32 = 17.0;
const MAX_RINGS: i16 = 40;
const MATERIALS: [&str; 3] = ["wood", "stone", "metal"];

/// An item's id, its spot and its turn.
type TownshipPiece = (String, LatticeSpot, u8);

/// Lists the cells, edges or corners of a 3 × 3 block, as `offsets` selects.
fn lattice(level: i8, offsets: [i16; 2]) -> impl Iterator<Item = LatticeSpot> {
    let along =
        |offset: i16| (-CELL_UNITS - offset..=CELL_UNITS + offset).step_by(CELL_UNITS as usize);
    along(offsets[0]).flat_map(move |x| along(offsets[1]).map(move |z| LatticeSpot { x, z, level }))
}

fn outer_edges(level: i8) -> impl Iterator<Item = (LatticeSpot, u8)> {
    let edges = lattice(level, [0, HALF_CELL])
        .map(|spot| (spot, 0))
        .chain(lattice(level, [HALF_CELL, 0]).map(|spot| (spot, QUARTER_TURN)));
    edges.filter(|(spot, _)| is_outer(spot))
}

fn is_outer(spot: &LatticeSpot) -> bool {
    spot.x.abs().max(spot.z.abs()) > CELL_UNITS
}

/// Each part is listed after those that hold it up.
fn block(storeys: i8, material: &str) -> Vec<TownshipPiece> {
    let part =
        |shape: &str, spot: LatticeSpot, turn: u8| (format!("{material}_{shape}"), spot, turn);
    let mut parts: Vec<TownshipPiece> =
        lattice(0, [0, 0]).map(|spot| part("floor", spot, 0)).collect();
    for level in 0..storeys {
        let middle = LatticeSpot { x: 0, z: 0, level };
        let door = LatticeSpot { x: 0, z: CELL_UNITS + HALF_CELL, level: 0 };
        parts.extend(lattice(level, [HALF_CELL, HALF_CELL]).map(|spot| part("pillar", spot, 0)));
        let wall = |spot: LatticeSpot| {
            if spot == door {
                "doorway"
            } else if spot.x * spot.z == 0 {
                "wall"
            } else {
                "window"
            }
        };
        parts.extend(outer_edges(level).map(|(spot, turn)| part(wall(spot), spot, turn)));
        parts
            .extend(lattice(level + 1, [0, 0]).map(|spot| {
                part(if spot == middle.raised(1) { "hatch" } else { "roof" }, spot, 0)
            }));
        parts.extend([
            part("stairs", middle, 0),
            ("storage_crate".to_owned(), middle.shifted(CELL_UNITS, -CELL_UNITS), 0),
        ]);
        if level == 0 {
            parts.push(part("door", door, 0));
        }
    }
    parts.extend(
        lattice(storeys, [HALF_CELL, HALF_CELL]).filter(is_outer).map(|spot| part("post", spot, 0)),
    );
    parts.extend(outer_edges(storeys).map(|(spot, turn)| part("rampart", spot, turn)));
    parts.push((
        "torch".to_owned(),
        LatticeSpot { x: CELL_UNITS, z: CELL_UNITS, level: storeys },
        0,
    ));
    parts
}

/// Places blocks in rings outward from `center`, wherever the ground is free.
/// Each block is a base, and their ids count up from `first`.
pub fn generate_town(
    context: BuildContext,
    center: Vec2,
    first: BaseId,
    owner: PlayerId,
) -> impl Iterator<Item = BuildingPiece> {
    let ring = |ring: i16| {
        (-ring..=ring)
            .flat_map(move |x| (-ring..=ring).map(move |z| (x, z)))
            .filter(move |(x, z)| x.abs().max(z.abs()) == ring)
    };
    let plots = (0..MAX_RINGS)
        .flat_map(ring)
        .map(move |(x, z)| center + Vec2::new(x.into(), z.into()) * BLOCK_SPACING);
    let bases =
        (first.0..).zip(plots).filter_map(move |(id, plot)| base_at(context, plot, BaseId(id)));
    bases.flat_map(move |base| {
        let mut rng = Rng::keyed(&[(base.id.0 - first.0).into()]);
        let storeys = rng.between(2.0, 7.0) as i8;
        let material = MATERIALS[(rng.unit() * 3.0) as usize % 3];
        block(storeys, material).into_iter().filter_map(move |(id, spot, turn)| {
            let kind = context.content.item_named(&id).ok()?.guid;
            BuildingPiece::new(kind, PieceSite { base, spot, turn }, owner, context.content)
        })
    })
}

fn base_at(context: BuildContext, plot: Vec2, id: BaseId) -> Option<BaseLattice> {
    let floor = context.content.item_named("wood_floor").ok()?.guid;
    let cells = || lattice(0, [0, 0]).map(|cell| plot + Vec2::new(cell.local().x, cell.local().z));
    let height =
        cells().map(|cell| context.highest_ground(cell, 0.0)).fold(f32::MIN, f32::max) + 0.35;
    let is_free = |at: Vec2| {
        let position = Vec3::new(at.x, height, at.y);
        let request = PlacementPose { position, yaw: 0.0 };
        context.space.water_depth(position) == 0.0
            && context.validate_placement(floor, request, None, std::iter::empty()).is_ok()
    };
    cells().all(is_free).then_some(BaseLattice {
        id,
        origin: Vec3::new(plot.x, height, plot.y),
        yaw: 0.0,
    })
}
