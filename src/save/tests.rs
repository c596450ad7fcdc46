use std::fs;
use std::path::{Path, PathBuf};

use proptest::prelude::*;
use rusqlite::Connection;

use super::*;
use crate::base::{Guid, seeded_cases};
use crate::content::{Content, Slot};
use crate::sim::testing::ME;
use crate::sim::{Cause, Command, Toggle, World};

/// A file of `version` with the glasses numbered `id`, and `tail` after the slots.
fn legacy(version: u8, id: u16, tail: &[u8]) -> Vec<u8> {
    [&[version][..], &[0; 18], &id.to_le_bytes(), &[73], tail].concat()
}

#[test]
fn each_version_has_its_size_and_what_it_lacks_is_on_or_off_as_the_format_says() {
    for (bytes, size, toggles, state) in [
        (legacy(1, 334, &[]), 22, [true; 3], vec![0]),
        (legacy(2, 335, &[]), 22, [true; 3], vec![]),
        (legacy(2, 334, &[0]), 23, [false, true, true], vec![0]),
        (legacy(4, 334, &[0]), 23, [false, true, true], vec![0]),
        (legacy(5, 334, &[1, 0, 0, 0, 0, 0, 0, 0]), 30, [true; 3], vec![]),
        (legacy(6, 334, &[1, 0, 1, 0, 0, 0, 0, 0, 0, 0]), 32, [true, false, true], vec![]),
    ] {
        let clothing = Clothing::read(&bytes).unwrap();
        let found = (
            bytes.len(),
            Toggle::ALL.map(|it| clothing.toggles.is_on(it)),
            &clothing.slots[6].state,
        );
        assert_eq!(found, (size, toggles, &state));
        assert_eq!(clothing.write().len(), 137 + state.len());
        assert!(
            Clothing::read(&[&bytes[..], &[0, 0]].concat())
                .unwrap_err()
                .to_string()
                .contains("left over")
        );
        assert!(format!("{:#}", Clothing::read(&bytes[..21]).unwrap_err()).contains("cut short"));
    }
}

#[test]
fn a_legacy_id_becomes_its_items_guid_or_else_a_placeholder_that_outlasts_writing() {
    let content = Content::shared();
    for (id, guid) in
        [(334, content.guid("goggles_military")), (41_001, Guid::of_legacy_id(41_001))]
    {
        let written = Clothing::read(&legacy(1, id, &[])).unwrap().write();
        let mut wardrobe = Clothing::read(&written).unwrap().into_wardrobe();
        assert_eq!(
            (wardrobe.resolve(&content), wardrobe.worn(Slot::Glasses).unwrap().guid),
            (vec![], guid)
        );
    }
}

proptest! {
    #![proptest_config(seeded_cases(2000))]

    #[test]
    fn a_changed_version_7_file_is_an_error_or_is_written_back_byte_for_byte(changes in prop::collection::vec((1..139usize, any::<u8>()), 0..4)) {
        let mut bytes = Clothing::read(&legacy(6, 9, &[1, 0, 1, 0, 0, 0, 0, 0, 0, 2, 5, 6])).unwrap().write();
        changes.into_iter().for_each(|(at, byte)| bytes[at] = byte);
        prop_assert!(Clothing::read(&bytes).map_or(true, |it| it.write() == bytes));
    }
}

fn played(mode: Mode) -> World {
    let mut world = World::of(mode, 0);
    world.dress(ME, &["parka", "gas_mask", "daypack"]);
    world.arm(&["axe", "beans"]);
    world.drop_item(ME, None).unwrap();
    world.arm(&["carbine", "scope_4x"]);
    world.run(0.5, Command::IDLE);
    world
}

fn saved(world: &World, seed: u64) -> Saved {
    Saved { seed, maps: vec![(world.arena.clone(), world.record(|_| "Ash"))] }
}

/// Saved once for each seed, with a backup of each.
fn world_file(dir: &Path, seeds: &[u64]) -> PathBuf {
    let (path, world) = (dir.join("a.world"), played(Mode::Range));
    let file = WorldFile::open(&path).unwrap().file;
    for seed in seeds {
        file.write(&saved(&world, *seed)).and_then(|()| file.back_up()).unwrap();
    }
    path
}

fn reloaded(world: &World) -> MapRecord {
    through_a_file(world.arena.mode, world.record(|_| "Ash"))
}

fn refusal(path: &Path) -> String {
    let before = fs::read(path).unwrap();
    let why = format!("{:#}", WorldFile::open(path).err().unwrap());
    assert_eq!(fs::read(path).unwrap(), before);
    why
}

#[test]
fn a_survival_world_comes_back_exactly_but_for_the_wardrobe_of_somebody_who_lost_it() {
    let mut world = played(Mode::Survival);
    world.players.get_mut(&ME).unwrap().kit.wardrobe.toggles.set(Toggle::Skin, false);
    assert_eq!(reloaded(&world), world.record(|_| "Ash"));
    world.kill(ME, Cause::Fall);
    let map = reloaded(&world);
    assert_eq!((&map.players[&ME].kit, map.ground.len()), (&Default::default(), 7));
}

#[test]
fn a_career_needs_and_taken_loot_come_back() {
    let mut world = World::of(Mode::Survival, 0);
    world.award(ME, 47);
    world.change_reputation(ME, -40);
    world.learn(ME, crate::sim::Skill::Stealth).unwrap();
    world.run(7.0, Command::IDLE);
    world.clear_ground();
    let mut again = World::new(Content::shared(), Mode::Survival, 0).unwrap();
    again.restore(reloaded(&world));
    again.join(ME);
    let kept = |it: &World| {
        (it.players[&ME].career, it.me().skills, it.me().vitals.food, it.record(|_| "").stocks)
    };
    assert_eq!(kept(&again), kept(&world));
    assert!(world.me().vitals.food < 1.0 && !kept(&world).3.is_empty());
}

#[test]
fn a_pilot_comes_back_in_the_air_in_their_seat() {
    let mut world = World::of(Mode::Survival, 0);
    world.drive("helicopter", glam::Vec3::new(-335.0, 5.0, 200.0));
    world.run(5.0, crate::sim::testing::walking(&[]));
    let mut again = World::new(Content::shared(), Mode::Survival, 0).unwrap();
    again.restore(reloaded(&world));
    again.join(ME);
    assert_eq!(again.record(|_| "").vehicles, world.record(|_| "").vehicles);
    assert!(again.run(2.0, Command::IDLE).is_driving() && again.me().motion.position.y > 25.0);
}

#[test]
fn outside_survival_no_wardrobe_is_loaded_and_what_was_worn_is_carried() {
    let mut world = World::new(Content::shared(), Mode::Range, 0).unwrap();
    world.restore(reloaded(&played(Mode::Range)));
    world.join(ME);
    let kit = &world.players[&ME].kit;
    assert_eq!((&kit.wardrobe, kit.inventory.items().count()), (&Default::default(), 6));
    assert!(world.me().weapon().is_some_and(|it| it.state.attachments.sight.is_some()));
}

#[test]
fn what_has_lost_its_room_lies_at_its_owners_feet() {
    let mut before = World::of(Mode::Range, 0);
    before.dress(ME, &["daypack"]);
    before.arm(&[&["axe"][..], &["red_dot"; 20]].concat());
    let mut after = World::new(Content::shared(), Mode::Range, 0).unwrap();
    after.restore(reloaded(&before));
    after.join(ME);
    assert_eq!(after.players[&ME].kit.inventory.items().chain(after.loose_items()).count(), 22);
}

#[test]
fn three_backups_roll_and_damage_is_kept_aside_for_the_newest_good_one() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), &[1, 2, 3, 4]);
    let (good, beside) =
        (fs::read(&path).unwrap(), |ending: &str| path.with_added_extension(ending));
    fs::write(beside("backup1"), &good[..5000]).unwrap();
    let scribbled = [&good[..4096], &vec![0x55; good.len() - 4096]].concat();
    for (number, damaged) in
        (1..).zip([&good[..good.len() / 2], &scribbled, b"no database at all", b""])
    {
        fs::write(&path, damaged).unwrap();
        let Opened { saved, notice, .. } = WorldFile::open(&path).unwrap();
        assert!(saved.unwrap().seed == 3 && notice.unwrap().contains("backup2"));
        assert_eq!(fs::read(beside(&format!("damaged{number}"))).unwrap(), damaged);
    }
    assert!(WorldFile::open(&path).unwrap().notice.is_none() && !beside("backup4").exists());
    WorldFile::delete(&path).unwrap();
    fs::remove_file(world_file(dir.path(), &[1])).unwrap();
    assert!(WorldFile::open(&path).unwrap().saved.is_none());
    fs::remove_file(beside("earlier1")).and_then(|()| fs::remove_file(beside("lock"))).unwrap();
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_world_that_is_open_or_newer_and_a_file_that_is_none_are_refused_untouched() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), &[1]);
    let open = WorldFile::open(&path).unwrap();
    assert!(refusal(&path).contains("has it open") && WorldFile::delete(&path).is_err());
    drop(open);
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    assert!(refusal(&path).contains("newer Nightglass"));

    let other = dir.path().join("other");
    Connection::open(&other).unwrap().execute_batch("CREATE TABLE world (seed)").unwrap();
    assert!(refusal(&other).contains("another program's"));
    fs::write(&other, "notes that were named by mistake").unwrap();
    assert!(refusal(&other).contains("no good backup"));
}

#[test]
fn a_save_returns_while_the_disk_is_still_held_up() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), &[1]);
    let Opened { file, saved, .. } = WorldFile::open(&path).unwrap();
    let (archive, rival) =
        (Archive::start(file, saved.unwrap()).unwrap(), Connection::open(&path).unwrap());
    rival.execute_batch("BEGIN EXCLUSIVE").unwrap();
    let receipt = archive.save(Mode::Range.into(), played(Mode::Range).record(|_| ""));
    assert_eq!(receipt.poll(), None);
    drop(rival);
    assert_eq!(receipt.wait(), Ok(()));
}
