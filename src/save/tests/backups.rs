//! Which backups are kept, and going back to one.

use super::*;
use crate::save::backups::{list, restore};
use crate::save::retention::{BackupCandidate, BackupReason, MAX_BYTES, choose};

const MINUTE: u64 = 60_000;
const HOUR: u64 = 60 * MINUTE;
const DAY: u64 = 24 * HOUR;

/// Adds a backup at each time, and prunes after each as the game does.
fn kept(
    mut all: Vec<BackupCandidate>,
    times: impl IntoIterator<Item = u64>,
    bytes: u64,
) -> Vec<BackupCandidate> {
    for time in times {
        all.push(BackupCandidate {
            saved_at: SaveTime(time),
            reason: BackupReason::Routine,
            bytes,
        });
        let mut is_kept = choose(&all, SaveTime(time)).into_iter();
        all.retain(|_| is_kept.next().unwrap());
    }
    all
}

fn has_one_aged(all: &[BackupCandidate], now: u64, ages: std::ops::Range<u64>) -> bool {
    all.iter().any(|backup| ages.contains(&(now - backup.saved_at.0)))
}

#[test]
fn a_running_server_keeps_minutes_hours_days_and_weeks_and_restarts_push_none_out() {
    let now = 70 * DAY + 12 * HOUR;
    let all = kept(Vec::new(), (0..=now).step_by(5 * MINUTE as usize), 1);
    for (span, count) in [(5 * MINUTE, 12), (HOUR, 24), (DAY, 7), (7 * DAY, 8)] {
        assert!(
            (0..count).all(|index| has_one_aged(&all, now, index * span..(index + 1) * span)),
            "{span}"
        );
    }
    assert!(all.len() <= 12 + 24 + 7 + 8);
    let after = kept(all.clone(), (1..=500).map(|restart| now + restart * 500), 1);
    assert!(all.iter().all(|old| after.iter().any(|backup| backup.saved_at == old.saved_at)));
    assert_eq!(after.len(), all.len() + 12);
}

#[test]
fn a_world_that_is_left_for_a_year_keeps_its_days() {
    let all = kept(Vec::new(), [0, DAY, 2 * DAY, 367 * DAY], 1);
    assert_eq!(all.len(), 4);
}

#[test]
fn large_backups_keep_to_the_size_with_some_of_each_age_and_the_one_before_a_migration() {
    let bytes = MAX_BYTES / 10;
    let migration =
        BackupCandidate { saved_at: SaveTime(0), reason: BackupReason::Migration, bytes };
    let now = 30 * DAY + 12 * HOUR;
    let all = kept(vec![migration], (HOUR..=now).step_by(5 * MINUTE as usize), bytes);
    assert!(all.len() == 11 && all[0].reason == BackupReason::Migration);
    for ages in [0..10 * MINUTE, HOUR..3 * HOUR, DAY..2 * DAY, 7 * DAY..21 * DAY] {
        assert!(has_one_aged(&all, now, ages.clone()), "{ages:?}");
    }
}

#[test]
fn a_time_is_named_in_utc_and_read_back() {
    let time = SaveTime(1_798_596_265_007);
    assert_eq!(time.to_string(), "2026-12-30T02:04:25.007Z");
    assert_eq!(
        SaveTime::split_name("2026-12-30T02-04-25.007Z-replaced"),
        Some((time, "-replaced"))
    );
    assert_eq!(SaveTime::split_name("notes.Z"), None);
}

fn names(path: &Path) -> Vec<String> {
    list(path).unwrap().into_iter().map(|(backup, _)| backup.name).collect()
}

#[test]
fn restoring_keeps_what_it_replaces_and_a_name_stays_as_its_backup_grows_older() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), [1]);
    let first = names(&path).remove(0);
    world_file(dir.path(), 2..=8);
    assert_eq!(names(&path).len(), 8);
    let replaced = restore(&path, &first).unwrap().unwrap();
    assert_eq!(mark(&mut open(&path)), 1);
    fs::write(&path, "ruined").unwrap();
    assert_eq!(mark(&mut open(&path)), 1, "damage must not undo a restore");
    restore(&path, &replaced).unwrap();
    assert_eq!(mark(&mut open(&path)), 8);
    let before = (fs::read(&path).unwrap(), names(&path));
    fs::write(dir.path().join("a.world.backups").join("2001-01-01T00-00-00.000Z"), "junk").unwrap();
    for (name, why) in [("../a.world", "no backup"), ("2001-01-01T00-00-00.000Z", "damaged")] {
        assert!(format!("{:#}", restore(&path, name).unwrap_err()).contains(why));
    }
    let _playing = open(&path);
    assert!(format!("{:#}", restore(&path, &first).unwrap_err()).contains("has it open"));
    assert_eq!((fs::read(&path).unwrap(), names(&path).len()), (before.0, before.1.len() + 1));
}

#[test]
fn a_world_that_has_gone_comes_back_from_its_newest_good_backup_and_none_is_deleted() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), [1, 2, 3]);
    let backups = [1, 2, 3].map(|number| path.with_added_extension(format!("backup{number}")));
    fs::remove_file(&path).unwrap();
    fs::write(&backups[0], &fs::read(&backups[0]).unwrap()[..5000]).unwrap();
    assert_eq!(mark(&mut open(&path)), 2);
    let is_ok: Vec<bool> =
        list(&path).unwrap().iter().map(|(_, outcome)| outcome.is_ok()).collect();
    assert_eq!(is_ok, [false, true, true]);
    for file in [&path, &backups[1], &backups[2]] {
        fs::remove_file(file).unwrap();
    }
    assert!(WorldFileHandle::open(&path, 0).is_err() && backups[0].exists() && !path.exists());
}

#[test]
fn the_journal_of_a_commit_that_was_cut_short_is_never_replayed_into_a_restored_world() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), [1, 2]);
    let journal = dir.path().join("a.world-journal");
    let writer = rusqlite::Connection::open(&path).unwrap();
    writer.execute_batch("BEGIN; DELETE FROM records").and_then(|()| writer.cache_flush()).unwrap();
    let torn = [&path, &journal].map(|file| fs::read(file).unwrap());
    drop(writer);
    fs::write(&path, &torn[0]).and_then(|()| fs::write(&journal, &torn[1])).unwrap();
    let replaced = restore(&path, "backup2").unwrap().unwrap();
    assert!(!journal.exists() && mark(&mut open(&path)) == 1);
    restore(&path, &replaced).unwrap();
    assert_eq!(mark(&mut open(&path)), 2);
}

#[test]
fn a_backup_that_cannot_be_written_is_an_error_and_is_tried_again() {
    let dir = tempfile::tempdir().unwrap();
    let path = world_file(dir.path(), [1, 2, 3]);
    let obstacle = path.with_added_extension("backups");
    let mut world = played(GameMode::Range);
    fs::write(&obstacle, "a file where the folder belongs").unwrap();
    let mut file = open(&path);
    let why = file.save(changes_of(&mut world)).unwrap_err().to_string();
    assert!(why.contains("saved, but not backed up") && names(&path).len() == 3, "{why}");
    fs::remove_file(obstacle).unwrap();
    file.save(changes_of(&mut world)).unwrap();
    assert_eq!(names(&path).len(), 4);
}

#[test]
fn an_older_format_is_untouched_until_a_save_and_is_then_kept_as_a_backup() {
    let fixtures: [(u32, &[u8]); 2] = [
        (1, include_bytes!("../../../tests/worlds/format-1.world")),
        (2, include_bytes!("../../../tests/worlds/format-2.world")),
    ];
    for (format, bytes) in fixtures {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("a.world");
        fs::write(&path, bytes).unwrap();
        let maps = |file: &mut WorldFileHandle| -> Vec<_> {
            file.arenas()
                .iter()
                .map(|arena| file.read_arena(arena, &[ME]).unwrap().unwrap())
                .collect()
        };
        let mut file = open(&path);
        let before = maps(&mut file);
        assert!(
            before.iter().all(|map| map.players.len() == 1) && fs::read(&path).unwrap() == bytes
        );
        file.commit().unwrap();
        drop(file);
        assert_eq!((maps(&mut open(&path)), check(&path).unwrap().format), (before, 3));
        let (backup, found) = list(&path).unwrap().remove(0);
        assert!(backup.name.ends_with(&format!("-format{format}")) && found.is_ok());
        assert_eq!(fs::read(backup.path).unwrap(), bytes);
    }
}
