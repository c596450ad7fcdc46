//! The inventory screen, worked with a gamepad against a real server.

use super::{PERFECT, TestGame};
use crate::content::{ClothingSlot, Content};
use crate::server::PlayerRole;
use crate::settings::InputKey::{self, *};
use crate::sim::{CosmeticToggle, InventoryCell, InventoryPage, ItemPlacement};
use crate::ui::GameUi;

fn press(game: &mut TestGame, ui: &mut GameUi, keys: &[InputKey]) {
    for &key in keys {
        if let Some(request) = ui.huds[0].inventory.press(key, false, &game.clients[0]) {
            game.request(0, request).0.unwrap();
            game.run(1.5);
        }
    }
}

#[test]
fn a_gamepad_alone_moves_turns_wears_drops_takes_and_toggles() {
    let mut game = TestGame::range(&[(PlayerRole::Admin, PERFECT)]);
    let mut ui = GameUi::default();
    let content = Content::shared();
    let placement_of = |game: &mut TestGame, id: &str| {
        let gear = &game.player(0).gear;
        gear.inventory
            .find(content.guid(id))
            .and_then(|index| gear.inventory.entries()[index].place)
    };
    game.admin(0, "give helmet;give beans");
    ui.huds[0].inventory.set_open(true, &game.clients[0]);

    press(&mut game, &mut ui, &[PadA, PadRB, PadDown, PadRight, PadA]);
    assert_eq!(
        placement_of(&mut game, "helmet"),
        Some(ItemPlacement {
            corner: InventoryCell { page: InventoryPage::HANDS, x: 1, y: 1 },
            is_turned: true
        })
    );
    press(&mut game, &mut ui, &[PadX]);
    assert!(game.player(0).gear.wardrobe.worn(ClothingSlot::Hat).is_some());

    press(&mut game, &mut ui, &[PadUp, PadRight, PadY]);
    assert_eq!(
        (placement_of(&mut game, "beans"), game.clients[0].nearby_items().count()),
        (None, 1)
    );
    press(&mut game, &mut ui, &[PadRight, PadRight, PadRight]);
    press(&mut game, &mut ui, &[PadUp; 8]);
    press(&mut game, &mut ui, &[PadY]);
    assert!(placement_of(&mut game, "beans").is_some());

    press(&mut game, &mut ui, &[[PadLeft; 4], [PadDown; 4], [PadDown; 4]].concat());
    press(&mut game, &mut ui, &[PadA, PadB]);
    assert!(
        !game.player(0).gear.wardrobe.toggles.is_on(CosmeticToggle::Cosmetic)
            && !ui.huds[0].inventory.is_open()
    );
}
