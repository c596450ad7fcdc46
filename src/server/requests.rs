//! What any player may ask for. Each acts on the asker's own body and things, and on nobody else's.

use super::plugins::Happening;
use super::{Connection, Server};
use crate::base::{Guid, PlayerId};
use crate::content::{Content, ItemDef};
use crate::net::{LONGEST_WORDS, Request, ToClient};
use crate::sim::{Destination, Move, Permission, Refusal, World};

fn known(content: &Content, guid: Guid) -> Result<&ItemDef, Refusal> {
    content.item(guid).ok_or(Refusal::UnknownItem)
}

/// `None` empties the hands.
pub fn equip(world: &mut World, player: PlayerId, item: Option<Guid>) -> Result<(), Refusal> {
    world.change_kit(player, |kit, content| {
        kit.equip(item.map(|guid| known(content, guid)).transpose()?)
    })
}

/// For what the living do with their things.
fn handle(world: &mut World, player: PlayerId, request: &Request) -> Result<(), Refusal> {
    match *request {
        Request::Equip(item) => equip(world, player, item),
        Request::Hold(cell) => world.change_kit(player, |kit, content| kit.hold(content, cell)),
        Request::Attach(item) => {
            world.change_kit(player, |kit, content| kit.attach(content, known(content, item)?))
        }
        Request::Detach(mount) => {
            world.change_kit(player, |kit, content| kit.detach(content, mount))
        }
        Request::Move(from, to) => world.move_item(player, from, to),
        Request::Craft(item) => world.craft(player, item),
        Request::Learn(skill) => world.learn(player, skill),
        Request::Drop(item) => world.drop_item(player, item),
        Request::DropFrom(cell) => world.drop_from(player, cell),
        Request::Take(id, to) => world.pick_up(player, id, to),
        Request::Swap(slot, cell) => {
            world.change_clothes(player, slot, |kit, content| kit.swap(content, slot, cell))
        }
        Request::Shed(slot, to) => world.shed(player, slot, to),
        _ => Ok(()),
    }
}

impl Server {
    pub(super) fn answer(
        &mut self,
        from: &mut Connection,
        request: &Request,
    ) -> Result<(), Refusal> {
        let player = from.player;
        let now = self.tick;
        let is_dead = self.world.players.get(&player).is_some_and(|it| !it.pawn.vitals.is_alive());
        let gesture = self.world.players.get(&player).and_then(|it| it.pawn.gesture);
        let is_building = gesture.is_some_and(|it| it.kind == Move::Build);
        from.admit(request)?;
        if let Request::Swap(slot, _)
        | Request::Shed(slot, _)
        | Request::Take(_, Destination::Body(slot)) = *request
        {
            from.claim(slot, now)?;
        }
        match *request {
            Request::Admin(ref line) => {
                let letters: Vec<char> =
                    self.run_as(player, line)?.unwrap_or_default().chars().collect();
                let parts =
                    letters.chunks(LONGEST_WORDS).map(|it| ToClient::Printed(it.iter().collect()));
                self.members.entry(player).and_modify(|it| it.mail.extend(parts));
                Ok(())
            }
            Request::Say { ref text, to_team } => self.hear(player, text, to_team),
            Request::Loadout(loadout) => self.world.choose_loadout(player, loadout),
            Request::SwitchTeam => self.switch_team(player),
            Request::Character(ref character) => self.choose_character(player, character),
            Request::Toggle(toggle, is_on) => self.world.set_toggle(player, toggle, is_on),
            Request::Invite(ref name) => {
                let guest = self
                    .find_player(name)
                    .map_err(|error| Refusal::BadCommand(format!("{error:#}")))?;
                self.world.invite(player, guest)
            }
            Request::AcceptInvitation => self.world.accept(player),
            Request::LeaveGroup => {
                self.world.leave_group(player);
                Ok(())
            }
            Request::Rework(..) if !self.members[&player].permissions.has(Permission::Workzone) => {
                Err(Refusal::NoWorkzone)
            }
            Request::Rework(id, to) => self.world.rework(player, id, to),
            _ if is_dead => Err(Refusal::Dead),
            Request::Equip(_) | Request::Hold(_) if is_building => Err(Refusal::HandsBusy),
            Request::Drop(_) | Request::DropFrom(_) | Request::Shed(_, None)
                if self.world.is_a_course() =>
            {
                Err(Refusal::OnTheCourse)
            }
            Request::Build(plan) => {
                let piece = self.world.planned(player, plan)?;
                self.announce(&Happening::Build(player, piece.kind, piece.site.position()))?;
                self.world.begin_building(player, plan)?;
                self.members.entry(player).and_modify(|it| it.building_at = piece.site.position());
                Ok(())
            }
            _ => handle(&mut self.world, player, request),
        }
    }
}
