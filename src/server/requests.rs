//! What any player may ask for. Each acts on the asker's own body and things, and on nobody else's.

use super::plugins::PluginEvent;
use super::{ClientConnection, Server};
use crate::base::{Guid, PlayerId};
use crate::content::{Content, ItemDef};
use crate::net::{MAX_TEXT_CHARS, PlayerRequest, ServerMessage};
use crate::sim::{GestureKind, Permission, PickupDestination, RequestRefusal, World};

fn known(content: &Content, guid: Guid) -> Result<&ItemDef, RequestRefusal> {
    content.item(guid).ok_or(RequestRefusal::UnknownItem)
}

/// `None` empties the hands.
pub fn equip(
    world: &mut World,
    player: PlayerId,
    item: Option<Guid>,
) -> Result<(), RequestRefusal> {
    world.change_kit(player, |kit, content| {
        kit.equip(item.map(|guid| known(content, guid)).transpose()?)
    })
}

/// For what the living do with their things.
fn handle(
    world: &mut World,
    player: PlayerId,
    request: &PlayerRequest,
) -> Result<(), RequestRefusal> {
    match *request {
        PlayerRequest::Equip(item) => equip(world, player, item),
        PlayerRequest::Hold(cell) => {
            world.change_kit(player, |kit, content| kit.hold(content, cell))
        }
        PlayerRequest::Attach(item) => {
            world.change_kit(player, |kit, content| kit.attach(content, known(content, item)?))
        }
        PlayerRequest::Detach(mount) => {
            world.change_kit(player, |kit, content| kit.detach(content, mount))
        }
        PlayerRequest::Move(from, to) => world.move_item(player, from, to),
        PlayerRequest::Craft(item) => world.craft(player, item),
        PlayerRequest::Learn(skill) => world.learn_skill(player, skill),
        PlayerRequest::Drop(item) => world.drop_item(player, item),
        PlayerRequest::DropFrom(cell) => world.drop_from(player, cell),
        PlayerRequest::Take(id, to) => world.pick_up(player, id, to),
        PlayerRequest::Wear(slot, cell) => world
            .change_clothes(player, slot, |kit, content| kit.wear_from_cell(content, slot, cell)),
        PlayerRequest::TakeOff(slot, to) => world.take_off_garment(player, slot, to),
        _ => Ok(()),
    }
}

impl Server {
    pub(super) fn answer(
        &mut self,
        from: &mut ClientConnection,
        request: &PlayerRequest,
    ) -> Result<(), RequestRefusal> {
        let player = from.player;
        let now = self.tick;
        let is_dead = self.world.players.get(&player).is_some_and(|it| !it.pawn.vitals.is_alive());
        let gesture = self.world.players.get(&player).and_then(|it| it.pawn.gesture);
        let is_building = gesture.is_some_and(|it| it.kind == GestureKind::Build);
        from.check_rate_limit(request)?;
        if let PlayerRequest::Wear(slot, _)
        | PlayerRequest::TakeOff(slot, _)
        | PlayerRequest::Take(_, PickupDestination::Body(slot)) = *request
        {
            from.check_slot_cooldown(slot, now)?;
        }
        match *request {
            PlayerRequest::Admin(ref line) => {
                let letters: Vec<char> =
                    self.run_as(player, line)?.unwrap_or_default().chars().collect();
                let parts = letters
                    .chunks(MAX_TEXT_CHARS)
                    .map(|it| ServerMessage::ConsoleOutput(it.iter().collect()));
                self.members.entry(player).and_modify(|it| it.outbox.extend(parts));
                Ok(())
            }
            PlayerRequest::Say { ref text, to_team } => self.hear(player, text, to_team),
            PlayerRequest::Loadout(loadout) => self.world.choose_loadout(player, loadout),
            PlayerRequest::SwitchTeam => self.switch_team(player),
            PlayerRequest::Character(ref character) => self.choose_character(player, character),
            PlayerRequest::Toggle(toggle, is_on) => self.world.set_toggle(player, toggle, is_on),
            PlayerRequest::Invite(ref name) => {
                let guest = self
                    .find_player(name)
                    .map_err(|error| RequestRefusal::BadCommand(format!("{error:#}")))?;
                self.world.invite(player, guest)
            }
            PlayerRequest::AcceptInvitation => self.world.accept_invitation(player),
            PlayerRequest::LeaveGroup => {
                self.world.leave_group(player);
                Ok(())
            }
            PlayerRequest::EditPiece(..)
                if !self.members[&player].permissions.has(Permission::Workzone) =>
            {
                Err(RequestRefusal::NoWorkzone)
            }
            PlayerRequest::EditPiece(id, to) => self.world.edit_piece(player, id, to),
            _ if is_dead => Err(RequestRefusal::Dead),
            PlayerRequest::Equip(_) | PlayerRequest::Hold(_) if is_building => {
                Err(RequestRefusal::HandsBusy)
            }
            PlayerRequest::Drop(_)
            | PlayerRequest::DropFrom(_)
            | PlayerRequest::TakeOff(_, None)
                if self.world.is_course() =>
            {
                Err(RequestRefusal::OnTheCourse)
            }
            PlayerRequest::Build(plan) => {
                let piece = self.world.validate_build(player, plan)?;
                self.announce(&PluginEvent::Build(player, piece.kind, piece.site.position()))?;
                self.world.begin_building(player, plan)?;
                self.members.entry(player).and_modify(|it| it.building_at = piece.site.position());
                Ok(())
            }
            _ => handle(&mut self.world, player, request),
        }
    }
}
