//! The inventory screen, worked with a gamepad against a real server.

use super::{PERFECT, TestGame};
use crate::content::{ClothingSlot, Content};
use crate::server::PlayerRole;
use crate::settings::InputKey::{self, *};
use crate::sim::{CosmeticToggle, InventoryCell, InventoryPage, ItemPlacement};
use crate::ui::GameUi;

fn press(table: &mut TestGame, ui: &mut GameUi, keys: &[InputKey]) {
    for &key in keys {
        if let Some(request) = ui.huds[0].inventory.press(key, false, &table.clients[0]) {
            table.request(0, request).0.unwrap();
            table.run(1.5);
        }
    }
}

#[test]
fn a_gamepad_alone_moves_turns_wears_drops_takes_and_toggles() {
    let mut table = TestGame::range(&[(PlayerRole::Admin, PERFECT)]);
    let mut ui = GameUi::default();
    let content = Content::shared();
    let place_of = |table: &mut TestGame, id: &str| {
        let kit = &table.player(0).kit;
        kit.inventory.find(content.guid(id)).and_then(|index| kit.inventory.entries()[index].place)
    };
    table.admin(0, "give helmet;give beans");
    ui.huds[0].inventory.set_open(true, &table.clients[0]);

    press(&mut table, &mut ui, &[PadA, PadRB, PadDown, PadRight, PadA]);
    assert_eq!(
        place_of(&mut table, "helmet"),
        Some(ItemPlacement {
            corner: InventoryCell { page: InventoryPage::HANDS, x: 1, y: 1 },
            is_turned: true
        })
    );
    press(&mut table, &mut ui, &[PadX]);
    assert!(table.player(0).kit.wardrobe.worn(ClothingSlot::Hat).is_some());

    press(&mut table, &mut ui, &[PadUp, PadRight, PadY]);
    assert_eq!((place_of(&mut table, "beans"), table.clients[0].nearby_items().count()), (None, 1));
    press(&mut table, &mut ui, &[PadRight, PadRight, PadRight]);
    press(&mut table, &mut ui, &[PadUp; 8]);
    press(&mut table, &mut ui, &[PadY]);
    assert!(place_of(&mut table, "beans").is_some());

    press(&mut table, &mut ui, &[[PadLeft; 4], [PadDown; 4], [PadDown; 4]].concat());
    press(&mut table, &mut ui, &[PadA, PadB]);
    assert!(
        !table.player(0).kit.wardrobe.toggles.is_on(CosmeticToggle::Cosmetic)
            && !ui.huds[0].inventory.is_open()
    );
}
