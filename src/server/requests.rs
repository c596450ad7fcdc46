//! What any player may ask for. Each acts on the asker's own body and things, and on nobody else's.

use super::{Connection, Role, Server};
use crate::base::{Guid, PlayerId, text};
use crate::content::{Content, ItemDef};
use crate::net::{LONGEST_CHAT, Notice, Request};
use crate::sim::{Destination, Permission, Refusal, World};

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
        Request::Build(plan) => world.begin_building(player, plan),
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
        let (player, now) = (from.player, self.tick);
        let is_dead = self.world.players.get(&player).is_some_and(|it| !it.pawn.vitals.is_alive());
        from.admit(request)?;
        if let Request::Swap(slot, _)
        | Request::Shed(slot, _)
        | Request::Take(_, Destination::Body(slot)) = *request
        {
            from.claim(slot, now)?;
        }
        match *request {
            Request::Admin(_) if from.role != Role::Admin => Err(Refusal::NotAdmin),
            Request::Admin(ref line) => self
                .run_line(Some(player), line)
                .map_err(|error| Refusal::BadCommand(format!("{error:#}"))),
            Request::Say { ref text, to_team } => {
                self.say(Some(player), text, to_team);
                Ok(())
            }
            Request::Loadout(loadout) => self.world.choose_loadout(player, loadout),
            Request::SwitchTeam => self.switch_team(player),
            Request::Character(ref character) => self.choose_character(player, character),
            Request::Toggle(toggle, is_on) => self.world.change_kit(player, |kit, _| {
                kit.wardrobe.toggles.set(toggle, is_on);
                Ok(())
            }),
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
            _ => handle(&mut self.world, player, request),
        }
    }

    /// With no speaker, the server says it.
    pub fn say(&mut self, by: Option<PlayerId>, text: &str, to_team: bool) {
        let text = text::tidy(text, LONGEST_CHAT);
        if !text.is_empty() {
            let name = by.and_then(|id| self.members.get(&id)).map(|member| member.name.clone());
            self.note(|| format!("<{}> {text}", name.as_deref().unwrap_or("server")));
            self.notices.push(Notice::Said { by, text, to_team });
        }
    }
}
