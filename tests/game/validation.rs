//! The renderer under Vulkan's validation layer.

use std::fs;

use crate::harness::{TIERS, launch, rifle_with};

#[test]
#[ignore = "needs Vulkan's validation layer"]
fn every_tier_and_scope_mode_passes_synchronisation_validation() {
    let dir = tempfile::tempdir().unwrap();
    let [settings, log] = ["settings.txt", "validation.log"].map(|name| dir.path().join(name));
    let options = [
        "enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT",
        "debug_action = VK_DBG_LAYER_ACTION_LOG_MSG",
        "report_flags = error,warn,info",
        &format!("log_filename = {}", log.display()),
    ];
    fs::write(&settings, options.map(|option| format!("khronos_validation.{option}\n")).concat())
        .unwrap();
    let environment = [
        ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
        ("VK_LAYER_SETTINGS_PATH", settings.to_str().unwrap()),
    ];
    // No tier has MSAA.
    let cases = TIERS
        .map(|tier| (tier, ""))
        .into_iter()
        .chain([("ultra", "set graphics.antialiasing msaa\n")]);
    for ((tier, change), strategy) in cases.flat_map(|case| [(case, "software"), (case, "gpu")]) {
        let mut script = rifle_with("scope_8x")
            + change
            + "passes\ntime 23:00\ngive goggles_military\nwear goggles_military\n";
        for mode in ["dual", "single", "overlay"] {
            script += &format!(
                "set graphics.scope_mode {mode}\npress aim\nwait 0.1\npasses\nwait 1\npasses\n"
            );
            script += "tap vision\nwait 0.5\npasses\ntap vision\nrelease aim\nwait 1\n";
        }
        let flags = [
            "run",
            "-",
            "--size",
            "96x54",
            "--tier",
            tier,
            "--set",
            &format!("graphics.strategy={strategy}"),
        ];
        assert_eq!(launch(&flags, &script, &environment).succeeded().lines().len(), 10);
        // The game exits well whatever the layer says, and also without the layer.
        let said = fs::read_to_string(&log).unwrap();
        assert!(said.contains("Enables: VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION"), "{said}");
        assert!(
            !said.contains("Validation Error") && !said.contains("SYNC-HAZARD"),
            "{tier}, {strategy}: {said}"
        );
        fs::remove_file(&log).unwrap();
    }
}
