//! Eating from the inventory, splitting stacks, the hotbar and pins, through a client.

use super::*;

fn survivor() -> TestGame {
    let mut game = TestGame::of(GameMode::Survival, &[("zombies", "off"), ("raiders", "off")]);
    game.join(PlayerRole::Admin, CLEAN);
    game
}

fn stacks(game: &TestGame, item: &str) -> Vec<u16> {
    let items = game.clients[0].gear.inventory.items();
    items.filter(|it| it.guid == Content::shared().guid(item)).map(|it| it.count).collect()
}

#[test]
fn a_bandage_is_used_from_the_inventory_and_the_axe_is_taken_up_again() {
    let mut game = survivor();
    game.arm(0, "axe");
    game.admin(0, "give bandage 2;damage 60");
    game.run_gameplay(0, "consume bandage");
    game.run(4.0);
    let pawn = game.clients[0].pawn();
    // A bandage heals 35, and a full stomach a little more.
    assert!((75.0..77.0).contains(&pawn.vitals.health), "{}", pawn.vitals.health);
    assert_eq!(
        (stacks(&game, "bandage"), pawn.in_hand.guid()),
        (vec![1], Some(Content::shared().guid("axe")))
    );
}

#[test]
fn splitting_halves_a_stack_and_loses_nothing() {
    let mut game = survivor();
    game.admin(0, "give beans 5");
    game.run_gameplay(0, "split beans");
    assert_eq!(stacks(&game, "beans"), [3, 2]);
}

#[test]
fn an_item_has_one_slot_on_the_hotbar_and_a_slot_that_is_not_there_changes_no_other() {
    let mut game = survivor();
    let [axe, beans] = ["axe", "beans"].map(|id| Content::shared().guid(id));
    game.admin(0, "give axe;give beans");
    game.run_gameplay(0, "hotbar 1 axe;hotbar 2 beans;hotbar 8 axe");
    let hotbar = game.clients[0].gear.hotbar;
    assert_eq!([axe, beans].map(|item| hotbar.slot_of(item)), [Some(7), Some(1)]);
    game.request(0, PlayerRequest::AssignHotbar(beans, Some(200))).0.ok();
    assert_eq!(game.clients[0].gear.hotbar.slot_of(axe), Some(7));
}

#[test]
fn a_pin_is_shown_to_the_group_alone_and_a_second_press_takes_it_away() {
    let mut game = survivor();
    game.join(PlayerRole::Guest, CLEAN);
    let pins = |game: &mut TestGame| {
        game.run(0.5);
        [0, 1].map(|index| game.clients[index].pins.len())
    };
    game.run_gameplay(0, "pin 10 20");
    assert_eq!(pins(&mut game), [1, 0]);
    game.run_gameplay(0, "invite P2");
    game.run_gameplay(1, "accept");
    assert_eq!(pins(&mut game), [1, 1]);
    game.run_gameplay(0, "pin 10 20");
    assert_eq!(pins(&mut game), [0, 0]);
}
