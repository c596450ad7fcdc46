use proptest::prelude::*;

use crate::base::{Guid, seeded_cases};
use crate::content::{ClothingSlot, Content};
use crate::save::ClothingFile;
use crate::sim::CosmeticToggle;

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
        let clothing = ClothingFile::read(&bytes).unwrap();
        let found = (
            bytes.len(),
            CosmeticToggle::ALL.map(|toggle| clothing.toggles.is_on(toggle)),
            &clothing.slots[6].state,
        );
        assert_eq!(found, (size, toggles, &state));
        assert_eq!(clothing.write().len(), 137 + state.len());
        assert!(
            ClothingFile::read(&[&bytes[..], &[0, 0]].concat())
                .unwrap_err()
                .to_string()
                .contains("left over")
        );
        assert!(
            format!("{:#}", ClothingFile::read(&bytes[..21]).unwrap_err()).contains("cut short")
        );
    }
}

#[test]
fn a_legacy_id_becomes_its_items_guid_or_else_a_placeholder_that_outlasts_writing() {
    let content = Content::shared();
    for (id, guid) in
        [(334, content.guid("goggles_military")), (41_001, Guid::from_legacy_id(41_001))]
    {
        let written = ClothingFile::read(&legacy(1, id, &[])).unwrap().write();
        let mut wardrobe = ClothingFile::read(&written).unwrap().into_wardrobe();
        assert_eq!(
            (wardrobe.resolve(&content), wardrobe.worn(ClothingSlot::Glasses).unwrap().guid),
            (vec![], guid)
        );
    }
}

proptest! {
    #![proptest_config(seeded_cases(2000))]

    #[test]
    fn a_changed_version_7_file_is_an_error_or_is_written_back_byte_for_byte(changes in prop::collection::vec((1..139usize, any::<u8>()), 0..4)) {
        let mut bytes = ClothingFile::read(&legacy(6, 9, &[1, 0, 1, 0, 0, 0, 0, 0, 0, 2, 5, 6])).unwrap().write();
        for (at, byte) in changes { bytes[at] = byte; }
        prop_assert!(ClothingFile::read(&bytes).map_or(true, |file| file.write() == bytes));
    }
}
