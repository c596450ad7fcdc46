//! A world that was saved before the island had its places.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::content::Content;
use crate::sim::systems::{persistence, placing, spawning};
use crate::sim::testing::ME;
use crate::sim::{ChassisState, GameMode, PlayerCommand, Vehicle, World};

fn fresh() -> World {
    World::new(Content::shared(), GameMode::Survival, 0).unwrap()
}

fn left_out_models(world: &World) -> Vec<&str> {
    let layout = &world.space.layout;
    let left_out = layout.additions.iter().filter(|it| layout.left_out.contains(&it.id()));
    left_out.map(|it| it.model.as_str()).collect()
}

#[test]
fn a_building_that_a_saved_piece_player_or_vehicle_overlaps_is_left_out_for_good() {
    let layout = fresh().space.layout.clone();
    let site_of = |model: &str| layout.props[model][0].position;
    let all: BTreeSet<_> = layout.additions.iter().map(|it| it.id()).collect();
    let mut old = World::without(Content::shared(), GameMode::Survival.into(), 0, &all).unwrap();
    spawning::join(&mut old, ME);
    placing::teleport(&mut old, ME, site_of("clinic")).unwrap();
    let floor = old.put("wood_floor", site_of("wreck_fuselage") + Vec3::Y * 0.9, 0.0).unwrap();
    let car = Vehicle::new(
        old.content.vehicle_named("car").unwrap(),
        ChassisState::parked(site_of("shop"), 0.0),
    );
    old.vehicles.add(&mut old.space, car, None).unwrap();
    old.run(1.0, PlayerCommand::IDLE);
    let mut record = persistence::full_record(&old, "Ash");
    record.state.additions.clear();

    let mut world = fresh();
    persistence::restore(&mut world, record).unwrap();
    spawning::join(&mut world, ME);
    let left_out = left_out_models(&world);
    assert!(
        ["clinic", "shop", "wreck_fuselage"].iter().all(|model| left_out.contains(model))
            && left_out.len() < 7,
        "{left_out:?}"
    );
    assert_eq!(world.me().motion.position, old.me().motion.position);
    assert_eq!(
        world.space.pieces().get(floor).unwrap().site,
        old.space.pieces().get(floor).unwrap().site
    );
    assert_eq!(persistence::map_state(&world).vehicles, persistence::map_state(&old).vehicles);

    placing::teleport(&mut world, ME, site_of("police_post")).unwrap();
    let mut again = fresh();
    persistence::restore(&mut again, persistence::full_record(&world, "Ash")).unwrap();
    assert_eq!(left_out_models(&again), left_out_models(&world));
}
