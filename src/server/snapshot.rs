use super::Server;
use crate::content::Slot;
use crate::net::Snapshot;
use crate::sim::{Figure, Player};

impl Server {
    pub(super) fn snapshot(&self, player: &Player, acknowledged: u32) -> Snapshot {
        let others = self.world.players.iter().filter(|(id, _)| **id != player.pawn.id);
        Snapshot {
            tick: self.tick,
            time: self.world.time,
            rules: self.rules,
            pawn: player.pawn,
            acknowledged,
            interventions: player.interventions,
            actors: self.world.actors.iter().map(|(id, actor)| (id, *actor)).collect(),
            bystanders: others.map(|(id, other)| (*id, self.bystander(other))).collect(),
            loose: self.world.strewn().collect(),
        }
    }

    fn bystander(&self, Player { pawn, kit, .. }: &Player) -> Figure {
        let is_lit = kit.wardrobe.vision(&self.world.content).is_some();
        let glasses = kit.wardrobe.worn(Slot::Glasses).filter(|_| is_lit);
        Figure { lit_glasses: glasses.map(|item| item.guid), ..Figure::of(pawn) }
    }
}
