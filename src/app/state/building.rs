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
    /// Whether the piece belongs to the player or their group.
    ours: bool,
    open: bool,
}

impl From<PlacementGhost> for PlacementJson {
    fn from(PlacementGhost { plan, verdict, .. }: PlacementGhost) -> Self {
        let refusal = verdict.as_ref().err();
        Self {
            valid: verdict.is_ok(),
            reason: refusal.map(Into::into),
            message: refusal.map(ToString::to_string),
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
    let pieces = built.iter().map(|(_, piece)| PieceJson {
        item: item_id(content, piece.kind),
        position: piece.site.position(),
        yaw: piece.site.yaw(),
        health: piece.health,
        owner: piece.owner.to_string(),
        ours: is_ours(piece.owner),
        open: piece.is_open,
    });
    Ok(format!(r#"{{"pieces":{}}}"#, serde_json::to_string(&pieces.collect::<Vec<_>>())?))
}
