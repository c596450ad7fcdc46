//! The menu driven by keys alone, with no window.

use strum::VariantArray;

use super::{SettingsTab, *};
use crate::content::StringTable;
use crate::settings::InputKey::*;
use crate::settings::{QualityTier, Settings, ShadowQuality};
use crate::ui::GameUi;

struct MenuTestDriver {
    ui: GameUi,
    settings: Settings,
    /// The menu's requests, apart from changes of settings, which are carried out.
    requests: Vec<MenuRequest>,
}

impl MenuTestDriver {
    fn at(page: MenuPage) -> Self {
        let mut ui = GameUi::default();
        ui.menu.open(page);
        Self { ui, settings: Settings::default(), requests: Vec::new() }
    }

    fn press(&mut self, keys: &[InputKey]) -> &mut Self {
        for &key in keys {
            let (menu, context) = self.ui.menu_and_context(&self.settings);
            menu.press(key, &context);
            for request in menu.take_requests() {
                match request {
                    MenuRequest::Set { key, value } => self.settings.set(key, &value).unwrap(),
                    other => self.requests.push(other),
                }
            }
        }
        self
    }

    fn row(&mut self) -> MenuRow {
        let (menu, context) = self.ui.menu_and_context(&self.settings);
        menu.focused_row(&context).unwrap()
    }

    fn go_to(&mut self, id: &str) -> &mut Self {
        (0..100).find(|_| self.press(&[PadDown]).row().id == id).expect(id);
        self
    }
}

#[test]
fn a_gamepad_alone_changes_an_option_and_starts_a_game() {
    let mut player = MenuTestDriver::at(MenuPage::Main);
    player.go_to("menu.settings").press(&[PadA]).go_to("graphics.shadows").press(&[PadLeft]);
    assert_eq!(player.settings.graphics.shadows, ShadowQuality::Medium);
    player.press(&[PadX]);
    assert_eq!(player.settings.graphics, QualityTier::High.graphics());
    player.press(&[PadRB]).go_to("camera.fov").press(&[PadRight, PadRight, PadB, PadB]);
    player.go_to("menu.survival").press(&[PadA, PadA, PadA]);
    assert_eq!(
        (player.settings.camera.fov, player.requests),
        (
            92.0,
            vec![MenuRequest::SubmitField(
                MenuTextField::World(WorldHostingMode::Solo),
                "Island 1".into()
            )]
        )
    );
}

#[test]
fn every_setting_is_on_a_page_with_its_words_and_every_offered_value_is_allowed() {
    let language = StringTable::default();
    let mut seen = Vec::new();
    for &tab in SettingsTab::VARIANTS {
        let mut player = MenuTestDriver::at(MenuPage::Settings(tab));
        for key in tab.keys() {
            let row = player.go_to(key).row();
            assert!(row.label != key && !row.description.is_empty(), "{key}");
            for value in Settings::menu_steps(key) {
                Settings::default().set(key, &value).unwrap();
                assert!(
                    value.parse::<f32>().is_ok() || value_name(key, &value, &language) != value,
                    "{key} {value}"
                );
            }
            seen.push(key);
        }
    }
    assert_eq!(seen.len(), Settings::keys().count());
}

#[test]
fn a_key_that_is_bound_twice_is_named_and_resetting_the_page_undoes_it() {
    let mut player = MenuTestDriver::at(MenuPage::Settings(SettingsTab::Keys));
    // The gamepad's button is no answer for a keyboard's slot.
    player.go_to("bindings.jump").press(&[Enter, PadY, KeyR]);
    assert_eq!(player.settings.bindings[BindableAction::Jump].to_string(), "KeyR,PadA");
    assert_eq!(player.row().description, "R also does: Reload.");
    player.press(&[ArrowRight, ArrowRight, Delete, Enter, Escape]);
    assert_eq!(player.settings.bindings[BindableAction::Jump].to_string(), "KeyR");
    player.go_to("menu.reset").press(&[Enter]);
    assert_eq!(player.settings, Settings::default());
}

#[test]
fn waiting_for_a_key_gives_up_and_a_blind_press_takes_a_display_change_back() {
    let mut player = MenuTestDriver::at(MenuPage::Settings(SettingsTab::Keys));
    player.press(&[PadA]).ui.menu.advance(5.0);
    assert_eq!(player.ui.menu.dialog(), None);
    for key in [Enter, Escape] {
        player.ui.menu.show_dialog(MenuDialog::KeepOutput { seconds_left: 9.0 });
        assert_eq!(player.press(&[key]).requests.pop(), Some(MenuRequest::RevertDisplayChange));
    }
}

#[test]
fn the_cost_beside_an_option_is_that_of_its_present_value() {
    let mut player = MenuTestDriver::at(MenuPage::Settings(SettingsTab::Graphics));
    assert_eq!(player.go_to("graphics.bloom").row().cost.unwrap(), "– ms");
    player
        .ui
        .machine
        .costs
        .add("graphics.bloom", vec![("false".into(), 2.0), ("true".into(), 3.5)]);
    assert_eq!(player.row().cost.unwrap(), "+1.5 ms");
    assert_eq!(player.press(&[Enter]).row().cost.unwrap(), "+0.0 ms");
}
