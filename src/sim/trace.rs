use super::{Actor, ActorId, Hit, Ray, Space, Struck};

/// What a bullet along `ray` hits first, and which actor that was.
pub fn trace<'a>(
    space: &Space,
    actors: impl Iterator<Item = (ActorId, &'a Actor)>,
    ray: Ray,
    range: f32,
) -> Option<(Hit, Option<ActorId>)> {
    let world =
        space.cast_ray(ray, range).into_iter().chain(space.cast_at_water(ray)).map(|contact| Hit {
            point: contact.point,
            normal: contact.normal,
            distance: contact.distance,
            struck: Struck::World(contact.surface),
        });
    let actors = actors.filter_map(|(id, actor)| Some((actor.hit_by(ray)?, Some(id))));
    let hits = actors.chain(world.map(|hit| (hit, None)));
    hits.filter(|(hit, _)| hit.distance <= range)
        .min_by(|a, b| a.0.distance.total_cmp(&b.0.distance))
}
