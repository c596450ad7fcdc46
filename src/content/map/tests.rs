use glam::{Vec2, Vec3Swizzles};

use super::*;
use crate::content::Content;

const SEEDS: [u64; 5] = [0, 1, 2, 77, u64::MAX];

fn layout(map: &str, seed: u64) -> MapLayout {
    Content::shared().generate_layout(map, seed, &Default::default()).unwrap()
}

#[test]
fn one_seed_gives_one_layout_and_another_seed_another() {
    for map in ["range", "island"] {
        let [first, again, other] = [7, 7, 8].map(|seed| layout(map, seed));
        assert!(first.props == again.props && first.terrain.heights == again.terrain.heights);
        assert!(first.props != other.props && first.terrain.heights != other.terrain.heights);
    }
}

#[test]
fn the_range_is_level_where_it_promises_to_be() {
    let terrain = layout("range", 3).terrain;
    for (x, z) in (-20..=100).flat_map(|x| (-400..=60).map(move |z| (x, z))) {
        assert_eq!(terrain.height(Vec2::new(x as f32, z as f32)), 0.0, "at {x}, {z}");
    }
}

#[test]
fn any_seed_gives_a_kilometre_of_land_in_a_deep_sea_with_twenty_thousand_trees_rocks_and_bushes() {
    const NATURAL: [&str; 11] =
        ["pine", "fir", "oak", "birch", "maple", "aspen", "bush", "gorse", "heath", "rock", "crag"];
    for seed in SEEDS {
        let MapLayout { terrain, props, .. } = layout("island", seed);
        let nodes =
            || terrain.nodes_near(Vec2::ZERO, 1000.0).map(|(_, point)| terrain.on_ground(point));
        let land = Aabb::from_points(nodes().filter(|node| node.y > 0.0));
        let size = (land.max - land.min).xz();
        assert!(size.min_element() > 880.0 && size.max_element() < 1120.0, "{seed}: {size}");
        assert!(
            nodes().filter(|node| node.xz().abs().max_element() == 640.0).all(|node| node.y < -7.0),
            "{seed}"
        );
        let count: usize = NATURAL.iter().map(|model| props[*model].len()).sum();
        assert!(count >= 20_000, "{seed}: {count}");
    }
}

#[test]
fn any_seed_leaves_the_sites_level_the_lake_in_its_banks_and_the_roads_dry_gentle_and_clear() {
    for seed in SEEDS {
        let MapLayout { map, terrain, paving, props, .. } = layout("island", seed);
        let circle = |center: Vec2, radius: f32| {
            (0..60).map(move |step| center + Vec2::from_angle(step as f32) * radius)
        };
        for site in &map.sites {
            let mut heights = circle(site.at, site.radius - 6.0).map(|point| terrain.height(point));
            assert!(
                heights
                    .all(|height| (height - site.height.unwrap_or(terrain.height(site.at))).abs()
                        < 1e-3),
                "{seed}: {}",
                site.name
            );
        }
        let lake = terrain.lakes[0];
        assert!(terrain.height(lake.at) < lake.level - 4.0);
        assert!(
            circle(lake.at, lake.rim_radius() - 5.0)
                .all(|point| terrain.height(point) > lake.level),
            "{seed}"
        );

        let asphalt = || paving.iter().filter(|patch| patch.color == "asphalt");
        let unfit = asphalt().map(|patch| (patch.min + patch.max) / 2.0).filter(|&middle| {
            let (height, normal) = terrain.height_and_normal(middle);
            height < 2.0 || normal.y < 15f32.to_radians().cos()
        });
        assert_eq!(unfit.collect::<Vec<_>>(), [], "{seed}");
        assert!(asphalt().all(|patch| {
            props["pine"].iter().all(|pine| patch.distance(pine.position.xz()) > 2.0)
        }));
    }
}

#[test]
fn woods_and_rooms_are_shaded_and_open_ground_is_not() {
    let layout = layout("island", 0);
    let at_chest = |model: &str| layout.sky_exposure(layout.props[model][0].position + Vec3::Y);
    assert!(at_chest("fir") < 0.85 && at_chest("house_fled") < 0.6);
    assert_eq!(at_chest("windsock"), 1.0);
}

#[test]
fn decoration_is_never_high_enough_to_hide_anybody() {
    let content = Content::shared();
    for map in ["range", "island"].map(|id| content.map(id).unwrap()) {
        let scattered = map.scatter.iter().chain(&map.undergrowth);
        let scattered =
            scattered.flat_map(|rule| rule.models.iter().map(|model| (model, rule.scale[1])));
        for (id, scale) in scattered
            .chain(map.placements().map(|(_, placement)| (&placement.model, placement.scale)))
        {
            let model = &content.models[id];
            let top = model
                .faces
                .iter()
                .flat_map(|face| &face.vertices)
                .map(|vertex| vertex.position.y)
                .fold(0.0, f32::max);
            assert!(
                model.cull_distance.is_none() || top * scale <= 0.25,
                "{id} is {} m high",
                top * scale
            );
        }
    }
}
