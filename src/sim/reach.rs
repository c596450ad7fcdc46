//! What a player could take by pressing use. The server acts on it, and the HUD names it.

use glam::Vec3;

use super::space::ray_to_box;
use super::{LooseId, Ray, Space, Strewn};
use crate::content::Content;
use crate::content::model::Pickup;

const REACH: f32 = 3.5;
/// The least by which the ray may pass a dropped item's centre, in metres.
const SMALLEST_TARGET: f32 = 0.3;
/// An item is seen if the way is clear to this far above its centre.
const SIGHT_LIFT: f32 = 0.05;

#[derive(Clone, Copy, Debug)]
pub enum Takeable<'a> {
    OnShow(&'a Pickup),
    Dropped(LooseId, Strewn),
}

/// Nothing solid may be in the way. Of several dropped items, it is the one nearest the ray.
pub fn in_reach<'a>(
    space: &'a Space,
    content: &Content,
    dropped: impl Iterator<Item = (LooseId, Strewn)>,
    ray: Ray,
) -> Option<Takeable<'a>> {
    let near_ray = dropped.filter_map(|(id, it)| Some((id, it, miss(space, content, &it, ray)?)));
    let nearest = near_ray.min_by(|a, b| a.2.total_cmp(&b.2));
    let dropped = nearest.map(|(id, item, _)| Takeable::Dropped(id, item));
    on_show(space, ray).map(Takeable::OnShow).or(dropped)
}

fn on_show(space: &Space, ray: Ray) -> Option<&Pickup> {
    let pickups = space.layout.fittings.pickups.iter();
    let hits =
        pickups.filter_map(|pickup| Some((pickup, ray_to_box(ray, pickup.at, pickup.extent)?)));
    let (pickup, distance) = hits.min_by(|a, b| a.1.total_cmp(&b.1))?;
    (distance <= REACH && space.cast_ray(ray, distance).is_none()).then_some(pickup)
}

/// By how far `ray` passes the item's centre, if that is near enough to take it.
fn miss(space: &Space, content: &Content, item: &Strewn, ray: Ray) -> Option<f32> {
    let along = (item.position - ray.origin).dot(ray.direction);
    if item.is_live || !(0.0..=REACH).contains(&along) {
        return None;
    }
    let extent = content.models.get(&content.item(item.guid)?.model)?.bounds.extent();
    let miss = ray.at(along).distance(item.position);
    let is_seen = || space.is_clear(ray.origin, item.position + Vec3::Y * SIGHT_LIFT);
    (miss <= extent.max_element().max(SMALLEST_TARGET) && is_seen()).then_some(miss)
}
