//! Blocks of flats, by the thousand pieces, for profiles and tests.

use glam::{Vec2, Vec3};

use super::lattice::{CELL_UNITS, HALF_CELL, QUARTER_TURN};
use super::{
    BaseId, BaseLattice, BuildContext, BuildingPiece, LatticeSpot, PieceSite, PlacementRequest,
};
use crate::base::{PlayerId, Rng};

/// Metres from one block to the next.
const BLOCK_SPACING: f32 = 17.0;
const MAX_RINGS: i16 = 40;
const MATERIALS: [&str; 3] = ["wood", "stone", "metal"];

/// A kind's id, its spot and its turn.
type BlueprintPiece = (String, LatticeSpot, u8);

/// The cells, edges and corners of a block of 3 × 3.
fn lattice(level: i8, offsets: [i16; 2]) -> impl Iterator<Item = LatticeSpot> {
    let along =
        |offset: i16| (-CELL_UNITS - offset..=CELL_UNITS + offset).step_by(CELL_UNITS as usize);
    along(offsets[0]).flat_map(move |x| along(offsets[1]).map(move |z| LatticeSpot { x, z, level }))
}

fn outer_edges(level: i8) -> impl Iterator<Item = (LatticeSpot, u8)> {
    let edges = lattice(level, [0, HALF_CELL])
        .map(|it| (it, 0))
        .chain(lattice(level, [HALF_CELL, 0]).map(|it| (it, QUARTER_TURN)));
    edges.filter(|(it, _)| is_outer(it))
}

fn is_outer(spot: &LatticeSpot) -> bool {
    spot.x.abs().max(spot.z.abs()) > CELL_UNITS
}

/// Each part comes after what holds it up.
fn block(storeys: i8, material: &str) -> Vec<BlueprintPiece> {
    let of = |shape: &str, spot: LatticeSpot, turn: u8| (format!("{material}_{shape}"), spot, turn);
    let mut parts: Vec<BlueprintPiece> = lattice(0, [0, 0]).map(|it| of("floor", it, 0)).collect();
    for level in 0..storeys {
        let middle = LatticeSpot { x: 0, z: 0, level };
        let door = LatticeSpot { x: 0, z: CELL_UNITS + HALF_CELL, level: 0 };
        parts.extend(lattice(level, [HALF_CELL, HALF_CELL]).map(|it| of("pillar", it, 0)));
        let wall = |it: LatticeSpot| {
            if it == door {
                "doorway"
            } else if it.x * it.z == 0 {
                "wall"
            } else {
                "window"
            }
        };
        parts.extend(outer_edges(level).map(|(it, turn)| of(wall(it), it, turn)));
        parts.extend(
            lattice(level + 1, [0, 0])
                .map(|it| of(if it == middle.raised(1) { "hatch" } else { "roof" }, it, 0)),
        );
        parts.extend([
            of("stairs", middle, 0),
            ("storage_crate".to_owned(), middle.shifted(CELL_UNITS, -CELL_UNITS), 0),
        ]);
        parts.extend((level == 0).then(|| of("door", door, 0)));
    }
    parts.extend(
        lattice(storeys, [HALF_CELL, HALF_CELL]).filter(is_outer).map(|it| of("post", it, 0)),
    );
    parts.extend(outer_edges(storeys).map(|(it, turn)| of("rampart", it, turn)));
    parts.push((
        "torch".to_owned(),
        LatticeSpot { x: CELL_UNITS, z: CELL_UNITS, level: storeys },
        0,
    ));
    parts
}

/// Block after block, outward from `center`, wherever the ground is free. Each is a base, with an id from `first` on.
pub fn generate_town(
    survey: BuildContext,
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
    (first.0..).zip(plots).filter_map(move |(id, plot)| base_at(survey, plot, BaseId(id))).flat_map(
        move |base| {
            let mut rng = Rng::keyed(&[(base.id.0 - first.0).into()]);
            let storeys = rng.between(2.0, 7.0) as i8;
            let material = MATERIALS[(rng.unit() * 3.0) as usize % 3];
            block(storeys, material).into_iter().filter_map(move |(id, spot, turn)| {
                BuildingPiece::new(
                    survey.content.item_named(&id).ok()?.guid,
                    PieceSite { base, spot, turn },
                    owner,
                    survey.content,
                )
            })
        },
    )
}

fn base_at(survey: BuildContext, plot: Vec2, id: BaseId) -> Option<BaseLattice> {
    let floor = survey.content.item_named("wood_floor").ok()?.guid;
    let cells = || lattice(0, [0, 0]).map(|it| plot + Vec2::new(it.local().x, it.local().z));
    let height = cells().map(|it| survey.highest_ground(it, 0.0)).fold(f32::MIN, f32::max) + 0.35;
    let is_free = |at: Vec2| {
        let position = Vec3::new(at.x, height, at.y);
        survey.space.water_depth(position) == 0.0
            && survey
                .validate_placement(
                    floor,
                    PlacementRequest { position, yaw: 0.0 },
                    None,
                    [].into_iter(),
                )
                .is_ok()
    };
    cells().all(is_free).then_some(BaseLattice {
        id,
        origin: Vec3::new(plot.x, height, plot.y),
        yaw: 0.0,
    })
}
