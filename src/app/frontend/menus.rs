//! Opens the menu and the inventory, keeps the menu's view of the game fresh, and shows notices.

use std::path::PathBuf;

use super::Frontend;
use crate::app::launch::saved_worlds::SavedWorlds;
use crate::app::multiplayer::ServerJoinDetails;
use crate::app::session::GameSession;
use crate::app::state::MenuFocusJson;
use crate::net::PlayerState;
use crate::settings::NamedTier;
use crate::ui::menu::{
    GearAndSkillsView, GroupPageState, HostingState, Menu, MenuContext, MenuDialog, MenuGameView,
    MenuPage, MenuRequest, TierListEntry,
};

impl Frontend {
    pub fn shows_menu(&self) -> bool {
        self.ui.menu.is_open()
    }

    /// Returns the seat of whoever opened the menu, or the first if they have left.
    pub fn menu_owner(&self, session: &GameSession) -> usize {
        if self.menu_seat < session.players.len() { self.menu_seat } else { 0 }
    }

    pub fn open_menu(&mut self, seat: usize, page: MenuPage, session: &GameSession) {
        self.menu_seat = seat;
        self.ui.chat_draft = None;
        self.ui.lobby.name = session.identities.name(seat);
        self.ui.menu.open(page);
        self.update_menu_state(session);
        self.play_ui_sound("menu_accept", session);
    }

    /// Gives the menu some input, plays the sound for its effect, and returns the menu's requests.
    pub fn use_menu(
        &mut self,
        session: &GameSession,
        input: impl FnOnce(&mut Menu, &MenuContext),
    ) -> Vec<MenuRequest> {
        let (menu, context) = self.ui.menu_and_context(&session.settings);
        let (depth_before, focus_before) = menu.cursor();
        input(menu, &context);
        let requests = menu.take_requests();
        let (depth, focus) = menu.cursor();
        if depth != depth_before {
            self.play_ui_sound("menu_accept", session);
        } else if focus != focus_before || !requests.is_empty() {
            self.play_ui_sound("menu_move", session);
        }
        requests
    }

    pub fn set_inventory_open(&mut self, seat: usize, is_open: bool, session: &GameSession) {
        self.ui.huds[seat].inventory.set_open(is_open, &session.players[seat].client);
        self.play_ui_sound(if is_open { "zip" } else { "menu_move" }, session);
    }

    pub fn play_ui_sound(&mut self, sound: &'static str, session: &GameSession) {
        if let Some(audio) = &mut self.audio {
            audio.play_ui_sound(sound, session.client());
        }
    }

    /// Puts `text` on one player's HUD at once, and in the console's log.
    pub fn announce(&mut self, seat: usize, text: &str, session: &GameSession) {
        self.ui.announce(seat, text, session.players[seat].seconds(0.0));
    }

    /// Drains the notices into a dialog if the menu is open, and else onto the first player's HUD.
    pub fn show_notices(&mut self, may_pause: bool, session: &GameSession) {
        // Notices wait their turn behind any other dialog.
        if self.ui.menu.dialog().is_some() {
            return;
        }
        if may_pause && self.notices.has_warning() && !self.shows_menu() {
            self.ui.menu.open(MenuPage::Pause);
        }
        let notices = self.notices.take();
        if !self.shows_menu() {
            for text in &notices {
                self.announce(0, text, session);
            }
        } else if !notices.is_empty() {
            self.ui.menu.show_dialog(MenuDialog::Notice(notices.join("\n\n")));
        }
    }

    pub fn list_worlds(&mut self) {
        self.ui.lobby.worlds = SavedWorlds::new(&self.launch).list();
    }

    pub fn list_tiers(&mut self) {
        let entry = |(name, path): (String, PathBuf)| {
            let tier = NamedTier::read(&path).map_err(|error| format!("{error:#}"));
            TierListEntry { name, graphics: tier.map(|tier| tier.graphics) }
        };
        self.ui.machine.tiers = self.tiers.files().into_iter().map(entry).collect();
    }

    /// Copies what the menu's pages show out of the session, while a menu is open.
    pub(super) fn update_menu_state(&mut self, session: &GameSession) {
        let seat = self.menu_owner(session);
        let player = &session.players[seat];
        self.ui.camera_tools = player.camera.tools();
        if !self.shows_menu() {
            return;
        }
        let client = &player.client;
        let hosting = match session.join_instructions() {
            Some(ServerJoinDetails { addresses, port, key }) => HostingState::Hosting {
                addresses: addresses.iter().map(ToString::to_string).collect(),
                port: *port,
                key: key.to_string(),
            },
            None if session.is_private() => HostingState::Private,
            None => HostingState::Remote,
        };
        let PlayerState { rules, is_admin, loadout, .. } = client.player_state;
        self.ui.lobby.game = Some(MenuGameView {
            content: client.content.clone(),
            mode: client.arena.mode,
            map: client.arena.map.clone(),
            rules,
            is_admin,
            local_players: session.wanted_players,
            seat,
            character: player.character.clone(),
            group: GroupPageState::of(client),
            crafting: GearAndSkillsView::of(client),
            loadout,
            best_scores: client.best_scores.clone(),
            hosting,
        });
    }

    pub fn menu_focus(&mut self, session: &GameSession) -> Option<MenuFocusJson> {
        let (menu, context) = self.ui.menu_and_context(&session.settings);
        menu.focus_names(&context).map(|(page, focus)| MenuFocusJson { page, focus })
    }
}
