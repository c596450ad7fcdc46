//! The inventory screen, worked with a gamepad against a real server.

use super::{PERFECT, Table};
use crate::content::{Content, Slot};
use crate::server::Role;
use crate::settings::Key::{self, *};
use crate::sim::{Cell, Page, Place, Toggle};
use crate::ui::Ui;

fn press(table: &mut Table, ui: &mut Ui, keys: &[Key]) {
    for &key in keys {
        if let Some(request) = ui.visors[0].inventory.press(key, false, &table.clients[0]) {
            table.ask(0, request).0.unwrap();
            table.run(1.5);
        }
    }
}

#[test]
fn a_gamepad_alone_moves_turns_wears_drops_takes_and_toggles() {
    let mut table = Table::range(&[(Role::Admin, PERFECT)]);
    let mut ui = Ui::default();
    let content = Content::shared();
    let place_of = |table: &mut Table, id: &str| {
        let kit = &table.player(0).kit;
        kit.inventory.find(content.guid(id)).and_then(|index| kit.inventory.stowed()[index].place)
    };
    table.admin(0, "give helmet;give beans");
    ui.visors[0].inventory.set_open(true, &table.clients[0]);

    press(&mut table, &mut ui, &[PadA, PadRB, PadDown, PadRight, PadA]);
    assert_eq!(
        place_of(&mut table, "helmet"),
        Some(Place { corner: Cell { page: Page::HANDS, x: 1, y: 1 }, is_turned: true })
    );
    press(&mut table, &mut ui, &[PadX]);
    assert!(table.player(0).kit.wardrobe.worn(Slot::Hat).is_some());

    press(&mut table, &mut ui, &[PadUp, PadRight, PadY]);
    assert_eq!((place_of(&mut table, "beans"), table.clients[0].nearby().count()), (None, 1));
    press(&mut table, &mut ui, &[PadRight, PadRight, PadRight]);
    press(&mut table, &mut ui, &[PadUp; 8]);
    press(&mut table, &mut ui, &[PadY]);
    assert!(place_of(&mut table, "beans").is_some());

    press(&mut table, &mut ui, &[[PadLeft; 4], [PadDown; 4], [PadDown; 4]].concat());
    press(&mut table, &mut ui, &[PadA, PadB]);
    assert!(
        !table.player(0).kit.wardrobe.toggles.is_on(Toggle::Cosmetic)
            && !ui.visors[0].inventory.is_open()
    );
}
