//! Damage is harmless or noticed, and costs as little as it can.

use rusqlite::Connection;

use super::*;
use crate::base::Rng;
use crate::sim::systems::{construction, items, persistence, placing, rejoining, spawning};

const PLAYERS: [PlayerId; 4] = [ME, OTHER, PlayerId(3), PlayerId(4)];

/// Makes a world with rows of every kind, and a page that has been freed.
fn rich_world(dir: &Path) -> (PathBuf, World) {
    let path = dir.join("a.world");
    let mut world = played(GameMode::Range).with_hut();
    construction::add_town(&mut world, glam::Vec2::new(70.0, -60.0), 100, ME).unwrap();
    for id in &PLAYERS[1..] {
        spawning::join(&mut world, *id);
        world.dress(*id, &["parka", "helmet"]);
        world
            .groups
            .invite(&mut world.players, &world.mode_rules, ME, *id)
            .and_then(|()| world.groups.accept_invitation(&mut world.players, *id))
            .unwrap();
        placing::teleport(&mut world, *id, glam::Vec3::new(0.0, 0.0, -390.0)).unwrap();
        items::take_off_garment(&mut world, *id, crate::content::ClothingSlot::Hat, None).unwrap();
        rejoining::leave(&mut world, *id, &format!("P{id}"));
    }
    world.run(1.0, PlayerCommand::IDLE);
    let mut file = open(&path);
    for value in [format!("\"{}\"", "x".repeat(9000)), "[1,2,3]".to_owned()] {
        let stores = [("homes".to_owned(), [("ash".to_owned(), Some(value))].into())].into();
        file.save_and_back_up(SaveBatch { stores, ..changes_of(&mut world) }).unwrap();
    }
    (path, world)
}

type WorldContents = (u64, Option<ArenaRecord>, BTreeMap<String, PluginStoreValues>, Vec<PlayerId>);

fn contents(file: &mut WorldFileHandle) -> anyhow::Result<WorldContents> {
    let map = file.read_arena(&GameMode::Range.into(), &PLAYERS)?;
    Ok((file.seed(), map, file.stores(), file.players_named("p3")?))
}

/// `scripts/soak flips` runs this test with more flips.
#[test]
fn a_flipped_bit_is_harmless_or_noticed() {
    let flips = std::env::var("NIGHTGLASS_SOAK_COUNT").map_or(100, |count| count.parse().unwrap());
    let dir = tempfile::tempdir().unwrap();
    let (original, world) = rich_world(dir.path());
    let good = fs::read(&original).unwrap();
    let truth = contents(&mut open(&original)).unwrap();
    assert_eq!(truth.1.as_ref().map(|map| (map.players.len(), map.heaps.len())), Some((4, 3)));
    let mut rng = Rng::keyed(&[21]);
    let mut harmless = 0;
    let mut mended = 0;
    let mut refused = 0;
    for flip in 0..flips {
        // SQLite's own header is small, and gets a share of its own.
        let bytes = if flip % 10 == 0 { 100 } else { good.len() };
        let bit = (rng.unit() * (bytes * 8) as f32) as usize;
        let dir = tempfile::tempdir().unwrap();
        let mut damaged = good.clone();
        let path = dir.path().join("a.world");
        damaged[bit / 8] ^= 1 << (bit % 8);
        fs::write(&path, damaged).unwrap();
        fs::write(path.with_added_extension("backup1"), &good).unwrap();
        let passes_its_check = check(&path).is_ok();
        let play = || -> anyhow::Result<bool> {
            let mut file = WorldFileHandle::open(&path, 0)?;
            assert_eq!(contents(&mut file)?, truth, "bit {bit}");
            let arena = world.arena.clone();
            let state = persistence::map_state(&world);
            file.save_and_back_up(SaveBatch {
                arena,
                state,
                changes: Default::default(),
                stores: BTreeMap::new(),
            })?;
            Ok(file.notices.is_empty())
        };
        match play() {
            Ok(is_silent) => {
                assert_eq!(contents(&mut open(&path)).unwrap(), truth, "bit {bit}");
                assert!(check(&path).is_ok() && (is_silent || !passes_its_check), "bit {bit}");
                if is_silent {
                    harmless += 1;
                } else {
                    mended += 1;
                }
            }
            Err(_) => refused += 1,
        }
    }
    println!(r#"{{"flips":{flips},"harmless":{harmless},"mended":{mended},"refused":{refused}}}"#);
    assert!(mended > flips / 5 && refused < flips / 10);
}

#[test]
fn a_row_that_has_gone_or_is_as_an_older_save_had_it_is_noticed() {
    for tampering in [
        "DELETE FROM records WHERE kind = 'piece' AND key = '9'",
        "DELETE FROM records WHERE kind = 'player' AND key = '3'",
        "UPDATE records SET key = '900' WHERE kind = 'piece' AND key = '9'",
        "REPLACE INTO records SELECT * FROM older.records WHERE kind = 'store'",
    ] {
        let dir = tempfile::tempdir().unwrap();
        let path = rich_world(dir.path()).0;
        let truth = contents(&mut open(&path)).unwrap();
        let database = Connection::open(&path).unwrap();
        let older = path.with_added_extension("backup2");
        database.execute("ATTACH ? AS older", [older.to_str().unwrap()]).unwrap();
        assert_eq!(database.execute(tampering, []), Ok(1));
        drop(database);
        assert!(check(&path).is_err(), "{tampering}");
        assert_eq!(contents(&mut open(&path)).unwrap(), truth, "{tampering}");
    }
}

#[test]
fn a_file_that_is_ruined_or_removed_during_play_is_written_anew_with_all_that_was_saved() {
    let ruins: [fn(&Path); 2] =
        [|path| fs::write(path, [0xa5; 9000]).unwrap(), |path| fs::remove_file(path).unwrap()];
    for ruin in ruins {
        let dir = tempfile::tempdir().unwrap();
        let (path, mut world) = rich_world(dir.path());
        let mut file = open(&path);
        file.save(changes_of(&mut world)).unwrap();
        world.put("wood_floor", crate::sim::testing::PLOT + glam::Vec3::X * 4.0, 0.0).unwrap();
        file.save(changes_of(&mut world)).unwrap();
        ruin(&path);
        file.save(changes_of(&mut world)).unwrap();
        assert!(matches!(&file.notices[..], [notice] if notice.contains("written anew")));
        assert_eq!(
            check(&path).map(|summary| (summary.pieces, summary.players)).unwrap(),
            (111, 4)
        );
    }
}

#[test]
fn a_damaged_world_is_kept_aside_and_the_newest_good_backup_is_used() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), [1, 2, 3, 4]);
    let good = fs::read(&path).unwrap();
    let beside = |ending: &str| path.with_added_extension(ending);
    fs::write(beside("backup1"), &good[..5000]).unwrap();
    let scribbled = [&good[..4096], &vec![0x55; good.len() - 4096]].concat();
    for (number, damaged) in
        (1..).zip([&good[..good.len() / 2], &scribbled, b"no database at all", b""])
    {
        fs::write(&path, damaged).unwrap();
        let mut file = open(&path);
        assert!(mark(&mut file) == 3 && file.notices[0].contains("backup2"));
        assert_eq!(fs::read(beside(&format!("damaged{number}"))).unwrap(), damaged);
    }
    assert!(open(&path).notices.is_empty());
    delete(&path).unwrap();
    assert_eq!(dir.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_world_that_is_open_or_newer_and_a_file_that_is_none_are_refused_untouched() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), [1]);
    let file = open(&path);
    assert!(refusal(&path).contains("has it open") && delete(&path).is_err());
    drop(file);
    Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    assert!(refusal(&path).contains("newer Nightglass"));

    let other = dir.path().join("other");
    Connection::open(&other).unwrap().execute_batch("CREATE TABLE world (seed)").unwrap();
    assert!(refusal(&other).contains("another program's"));
    fs::write(&other, "notes that were named by mistake").unwrap();
    assert!(refusal(&other).contains("no good backup"));
}
