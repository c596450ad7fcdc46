use super::Server;
use crate::content::Slot;
use crate::net::Snapshot;
use crate::sim::{Figure, Permission, Player};

impl Server {
    pub(super) fn snapshot(&self, player: &Player, acknowledged: u32) -> Snapshot {
        let others = self.world.players.iter().filter(|(id, _)| **id != player.pawn.id);
        let permissions = self.permissions.get(&player.pawn.id).copied().unwrap_or_default();
        let shows_health = permissions.has(Permission::SpectatorStats);
        Snapshot {
            tick: self.tick,
            time: self.world.time,
            rules: self.world.rules(),
            permissions,
            pawn: player.pawn,
            acknowledged,
            interventions: player.interventions,
            actors: self.world.actors.iter().map(|(id, actor)| (id, *actor)).collect(),
            bystanders: others
                .map(|(id, other)| (*id, self.bystander(other, shows_health)))
                .collect(),
            loose: self.world.strewn().collect(),
        }
    }

    fn bystander(&self, Player { pawn, kit, .. }: &Player, shows_health: bool) -> Figure {
        let is_lit = kit.wardrobe.vision(&self.world.content).is_some();
        let glasses = kit.wardrobe.worn(Slot::Glasses).filter(|_| is_lit);
        Figure {
            lit_glasses: glasses.map(|item| item.guid),
            health: shows_health.then_some(pawn.vitals.health),
            ..Figure::of(pawn)
        }
    }
}
