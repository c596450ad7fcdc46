//! The part of `state` that is about the ghost, and the `pieces` command.

use glam::Vec3;
use serde::Serialize;

use super::items::item_id;
use crate::base::PlayerId;
use crate::client::PlacementGhost;
use crate::content::Content;
use crate::sim::building::BuiltPieces;

#[derive(Serialize)]
pub struct PlacementJson {
    valid: bool,
    reason: Option<&'static str>,
    message: Option<String>,
    position: Vec3,
    yaw: f32,
}

#[derive(Serialize)]
struct PieceJson<'a> {
    item: &'a str,
    position: Vec3,
    yaw: f32,
    health: u16,
    owner: String,
    /// Whether it is of the player's own group.
    ours: bool,
    open: bool,
}

impl From<PlacementGhost> for PlacementJson {
    fn from(PlacementGhost { plan, verdict, .. }: PlacementGhost) -> Self {
        let denial = verdict.as_ref().err();
        Self {
            valid: verdict.is_ok(),
            reason: denial.map(Into::into),
            message: denial.map(ToString::to_string),
            position: plan.position,
            yaw: plan.yaw,
        }
    }
}

pub fn pieces(
    built: &BuiltPieces,
    content: &Content,
    is_ours: impl Fn(PlayerId) -> bool,
) -> serde_json::Result<String> {
    let listed = built.iter().map(|(_, it)| PieceJson {
        item: item_id(content, it.kind),
        position: it.site.position(),
        yaw: it.site.yaw(),
        health: it.health,
        owner: it.owner.to_string(),
        ours: is_ours(it.owner),
        open: it.is_open,
    });
    Ok(format!(r#"{{"pieces":{}}}"#, serde_json::to_string(&listed.collect::<Vec<_>>())?))
}
