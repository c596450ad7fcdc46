//! What any player may ask for. A request acts only on the sender's own body and belongings.

use super::Server;
use super::players::{ServerPlayer, lookup, teams};
use super::plugins::PluginEvent;
use crate::base::{Guid, PlayerId, text};
use crate::console;
use crate::content::{Content, ItemDef};
use crate::net::{MAX_CHAT_CHARS, MAX_TEXT_CHARS, PlayerRequest};
use crate::sim::systems::{construction, items, progression, spawning};
use crate::sim::{
    GestureKind, Permission, RequestRefusal, World, check_position, start_trial_stage,
};
use glam::Vec3;

impl Server {
    pub(super) fn on_request(
        &mut self,
        id: PlayerId,
        request: &PlayerRequest,
    ) -> Result<(), RequestRefusal> {
        let world = &mut self.world;
        check_preconditions(request, &self.players[id], world)?;
        match *request {
            PlayerRequest::Equip(item) => equip(world, id, item),
            PlayerRequest::Hold(cell) => {
                items::change_gear(world, id, |gear, content| gear.hold(content, cell))
            }
            PlayerRequest::Attach(item) => items::change_gear(world, id, |gear, content| {
                gear.attach(content, find_item(content, item)?)
            }),
            PlayerRequest::Detach(mount) => {
                items::change_gear(world, id, |gear, content| gear.detach(content, mount))
            }
            PlayerRequest::AdjustSight(adjustment) => items::adjust_sight(world, id, adjustment),
            PlayerRequest::Trial(stage) => start_trial_stage(world, stage),
            PlayerRequest::Move(from, to) => items::move_item(world, id, from, to),
            PlayerRequest::TakeAll => items::take_all(world, id),
            PlayerRequest::Consume(cell) => items::consume_from(world, id, cell),
            PlayerRequest::Split(cell) => {
                items::change_gear(world, id, |gear, content| gear.split(content, cell))
            }
            PlayerRequest::AssignHotbar(item, slot) => {
                items::change_gear(world, id, |gear, content| {
                    let def = find_item(content, item)?;
                    def.usage().ok_or_else(|| RequestRefusal::wrong_kind(def, "thing to hold"))?;
                    gear.hotbar.assign(item, slot.map(usize::from));
                    Ok(())
                })
            }
            PlayerRequest::TogglePin(at) => {
                check_position(&world.space, Vec3::new(at.x, 0.0, at.y))?;
                world.players.find_mut(id)?.toggle_pin(at);
                Ok(())
            }
            PlayerRequest::Craft(item) => progression::craft(world, id, item),
            PlayerRequest::Learn(skill) => progression::learn_skill(world, id, skill),
            PlayerRequest::Drop(item) => items::drop_item(world, id, item),
            PlayerRequest::DropFrom(cell) => items::drop_from(world, id, cell),
            PlayerRequest::Take(item, to) => items::pick_up(world, id, item, to),
            PlayerRequest::Wear(slot, cell) => {
                items::change_clothes(world, id, slot, |gear, content| {
                    gear.wear_from_cell(content, slot, cell)
                })
            }
            PlayerRequest::TakeOff(slot, to) => items::take_off_garment(world, id, slot, to),
            PlayerRequest::Toggle(toggle, is_on) => items::set_toggle(world, id, toggle, is_on),
            PlayerRequest::Character(ref character) => {
                self.players.choose_character(id, character, &self.access, world)
            }
            PlayerRequest::Loadout(loadout) => spawning::choose_loadout(world, id, loadout),
            PlayerRequest::SwitchTeam => teams::switch(id, &self.players, world),
            PlayerRequest::Invite(ref name) => {
                let invited = lookup::find_player(&self.players, name)
                    .map_err(|error| RequestRefusal::BadCommand(format!("{error:#}")))?;
                world.groups.invite(&mut world.players, &world.mode_rules, id, invited)
            }
            PlayerRequest::AcceptInvitation => {
                world.groups.accept_invitation(&mut world.players, id)
            }
            PlayerRequest::LeaveGroup => {
                world.groups.leave(&mut world.players, id);
                Ok(())
            }
            PlayerRequest::Build(placement) => {
                let piece = construction::validate_build(world, id, placement)?;
                let position = piece.site.position();
                let event = PluginEvent::Build(id, piece.kind, position);
                self.with_plugins(|plugins, host| plugins.ask(&event, host))?;
                construction::begin_building(&mut self.world, id, placement)?;
                self.players[id].building_at = position;
                Ok(())
            }
            PlayerRequest::EditPiece(piece, to) => construction::edit_piece(world, id, piece, to),
            PlayerRequest::Say { ref text, to_team } => self.on_chat(id, text, to_team),
            PlayerRequest::ConsoleLine(ref line) => {
                let output = self.run_admin_line(id, line)?;
                self.players[id].print(&output);
                Ok(())
            }
            PlayerRequest::Admin(ref request) => {
                self.as_admin(id, |server| server.run_admin_request(id, request))
            }
        }
    }

    fn on_chat(&mut self, id: PlayerId, text: &str, to_team: bool) -> Result<(), RequestRefusal> {
        let text = text::sanitize_line(text, MAX_CHAT_CHARS);
        if let Some(line) = text.strip_prefix('/') {
            return self.on_slash_command(id, line);
        }
        if !text.is_empty() {
            let event = PluginEvent::Chat(id, text.clone());
            self.with_plugins(|plugins, host| plugins.ask(&event, host))?;
            self.say(Some(id), &text, to_team);
        }
        Ok(())
    }

    fn on_slash_command(&mut self, id: PlayerId, line: &str) -> Result<(), RequestRefusal> {
        let name = text::first_word(line).0.to_lowercase();
        if self.chat.plugin_commands().contains_key(&name) {
            return self.run_plugin_command(Some(id), line);
        }
        let output = if name == "help" {
            self.chat.help()
        } else if console::is_command(&name) {
            self.run_admin_line(id, line)?
        } else {
            let error = text::unknown("command", &name, self.chat.plugin_commands().keys());
            return Err(RequestRefusal::BadCommand(error.to_string()));
        };
        self.players[id].tell(&output);
        Ok(())
    }

    /// Runs a player's console line, and returns what it prints.
    fn run_admin_line(&mut self, id: PlayerId, line: &str) -> Result<String, RequestRefusal> {
        let output = self.as_admin(id, |server| server.run_console_line(Some(id), line))?;
        Ok(output.unwrap_or_default())
    }

    /// Every order from a player comes through here, so this is the one check that they are an admin.
    fn as_admin<T>(
        &mut self,
        id: PlayerId,
        order: impl FnOnce(&mut Self) -> anyhow::Result<T>,
    ) -> Result<T, RequestRefusal> {
        if !self.players.is_admin(id, &self.access) {
            return Err(RequestRefusal::NotAdmin);
        }
        order(self).map_err(|error| {
            RequestRefusal::BadCommand(text::sanitize_line(&format!("{error:#}"), MAX_TEXT_CHARS))
        })
    }
}

/// Refuses a request that the sender is in no state to make.
fn check_preconditions(
    request: &PlayerRequest,
    sender: &ServerPlayer,
    world: &World,
) -> Result<(), RequestRefusal> {
    let require = |condition: bool, refusal| if condition { Ok(()) } else { Err(refusal) };
    let pawn = &world.players[&sender.id].pawn;
    let require_alive = || require(pawn.vitals.is_alive(), RequestRefusal::Dead);
    match request {
        PlayerRequest::Equip(_) | PlayerRequest::Hold(_) => {
            require_alive()?;
            let is_building =
                pawn.gesture.is_some_and(|gesture| gesture.kind == GestureKind::Build);
            require(!is_building, RequestRefusal::HandsBusy)
        }
        PlayerRequest::Drop(_) | PlayerRequest::DropFrom(_) | PlayerRequest::TakeOff(_, None) => {
            require_alive()?;
            require(!world.mode_rules.is_side_on(), RequestRefusal::OnTheCourse)
        }
        PlayerRequest::Attach(_)
        | PlayerRequest::Detach(_)
        | PlayerRequest::AdjustSight(_)
        | PlayerRequest::Move(..)
        | PlayerRequest::TakeAll
        | PlayerRequest::Consume(_)
        | PlayerRequest::Split(_)
        | PlayerRequest::Craft(_)
        | PlayerRequest::Learn(_)
        | PlayerRequest::Take(..)
        | PlayerRequest::Wear(..)
        | PlayerRequest::TakeOff(_, Some(_))
        | PlayerRequest::Build(_) => require_alive(),
        PlayerRequest::EditPiece(..) => {
            require(sender.permissions.has(Permission::Workzone), RequestRefusal::NoWorkzone)
        }
        PlayerRequest::Toggle(..)
        | PlayerRequest::Character(_)
        | PlayerRequest::Loadout(_)
        | PlayerRequest::AssignHotbar(..)
        | PlayerRequest::TogglePin(_)
        | PlayerRequest::SwitchTeam
        | PlayerRequest::Trial(_)
        | PlayerRequest::Invite(_)
        | PlayerRequest::AcceptInvitation
        | PlayerRequest::LeaveGroup
        | PlayerRequest::Say { .. }
        | PlayerRequest::ConsoleLine(_)
        | PlayerRequest::Admin(_) => Ok(()),
    }
}

/// Takes a carried item in hand. `None` empties the hands.
pub fn equip(world: &mut World, id: PlayerId, item: Option<Guid>) -> Result<(), RequestRefusal> {
    items::change_gear(world, id, |gear, content| {
        gear.equip(item.map(|guid| find_item(content, guid)).transpose()?)
    })
}

fn find_item(content: &Content, guid: Guid) -> Result<&ItemDef, RequestRefusal> {
    content.item(guid).ok_or(RequestRefusal::UnknownItem)
}
