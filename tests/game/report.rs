//! `report.html` in a real browser.

use std::fs;

use serde_json::{Value, json};

use crate::browser::Browser;
use crate::harness::{launch, number, open_picture, share_changed};

/// The hostile text has no slash, since it must serve as a file's name.
const HOSTILE: &str = "<img src=x onerror=document.title=1><!--<script>\"'&amp;";

#[test]
#[ignore = "needs Chromium"]
fn the_report_answers_the_mouse_and_keeps_names_as_text() {
    let dir = tempfile::tempdir().unwrap();
    // The folder's name makes the path hold a closing tag.
    let script = dir.path().join(format!("</script>{HOSTILE}.txt"));
    let tier = dir.path().join(format!("{HOSTILE}.toml"));
    fs::create_dir(script.parent().unwrap()).unwrap();
    fs::write(&script, "time 16:30\nstart_timing\nwait 0.2\nhitch 2000").unwrap();
    fs::write(&tier, "[graphics]\ntier = 'low'").unwrap();
    let [script, tier] = [&script, &tier].map(|path| path.to_str().unwrap());
    let flags =
        "profile --size 160x90 --frames 24 --json --out . --sweep graphics.shadows=blobs,medium";
    let flags: Vec<_> = flags.split(' ').chain(["--script", script, "--tier", tier]).collect();
    let outcome = launch(&flags, "", &[]).succeeded();
    let runs = outcome.lines().remove(0)["runs"].take();
    let folder = outcome.dir.path();

    let browser = Browser::start();
    browser.open(&folder.join("report.html"));
    check_names(&browser, script);
    check_frames(&browser, &runs);
    let [a, b] =
        [0, 1].map(|run| open_picture(&folder.join(runs[run]["picture"].as_str().unwrap())));
    check_pictures(&browser, &a, &b);
    check_graph(&browser);
    assert_eq!(browser.log(), json!([]));

    let [folder, report] =
        [folder, &folder.join("both.html")].map(|it| it.to_str().unwrap().to_owned());
    launch(&["profile", "compare", &folder, &folder, "--report", &report], "", &[]).succeeded();
    browser.open(report.as_ref());
    check_names(&browser, script);
    browser.wait_for_text("#changed", "0.00% of the pixels");
    assert!(browser.text("#charts svg:last-child").contains("B: After: "));
    assert_eq!(browser.log(), json!([]));
}

fn check_names(browser: &Browser, script: &str) {
    for selector in ["#overview td", "#run-a option", "#charts svg"] {
        assert!(browser.text(selector).contains(&format!("{script} on {HOSTILE}")), "{selector}");
    }
    let facts = "[document.title, $$('img').length, $$('script').length, performance.getEntriesByType('resource').length]";
    assert_eq!(browser.evaluate(facts), json!(["Nightglass profile", 0, 2, 0]));
}

fn check_frames(browser: &Browser, runs: &Value) {
    let axes = "$$('#charts svg').map((chart) => [...chart.querySelectorAll('.scale, .first, .last')].map((it) => it.textContent))";
    let whole = browser.evaluate(axes);
    assert!(whole[0] == whole[1] && whole[0][6] == "frame 23", "{whole}");
    browser.drag("#charts", -150, 250);
    let zoomed = browser.evaluate(axes);
    assert!(
        zoomed[0] == zoomed[1] && zoomed[0][5] != "frame 0" && zoomed[0][6] != "frame 23",
        "{zoomed}"
    );

    browser.hover("#charts", 200);
    let tooltip = browser.text("#tooltip");
    assert!(tooltip.contains("A: Frame ") && tooltip.contains("B: Frame "), "{tooltip}");
    browser.drag("#charts", 200, 200);
    assert!(
        browser.text("#frame-title").starts_with(&format!("{}:", tooltip.lines().next().unwrap()))
    );

    browser.click("#hitches tr:nth-child(2)");
    let hitch = &runs[0]["hitches"][0];
    let title = format!("Frame {}: A {:.0}", hitch["frame"], number(&hitch["frame_ms"]).floor());
    assert!(browser.text("#frame-title").starts_with(&title), "{title}");
    assert!(browser.text("#frame-detail").contains(hitch["detail"].as_str().unwrap()));
    assert!(browser.text("#view-script").contains("set graphics.tier low\n"));
    let tracks =
        browser.evaluate("$$('#timelines svg:first-child .track').map((it) => it.textContent)");
    assert_eq!(tracks.as_array().unwrap()[..3], ["cpu", "gpu", "main"]);
    let end = browser.text("#timelines .last");
    browser.drag("#timelines", -400, -100);
    assert_ne!(browser.text("#timelines .last"), end);
}

fn check_pictures(browser: &Browser, a: &image::RgbImage, b: &image::RgbImage) {
    browser.wait_for_text(
        "#changed",
        &format!("{:.2}% of the pixels", 100.0 * share_changed(a, b, 8)),
    );
    assert_eq!(browser.text("#differing"), "SettingABgraphics.shadowsblobsmedium");
    let differs = |(x, y, pixel): &(u32, u32, &image::Rgb<u8>)| {
        (8..152).contains(x) && pixel[1].abs_diff(b[(*x, *y)][1]) > 8
    };
    let (x, y, _) = a.enumerate_pixels().find(differs).unwrap();
    let shown = || {
        browser.evaluate(&format!(
            "$('#picture').getContext('2d').getImageData({x}, {y}, 1, 1).data[1]"
        ))
    };
    let [green_a, green_b] = [a, b].map(|picture| picture[(x, y)][1]);
    for (end, green) in [(570, green_a), (-570, green_b)] {
        browser.drag("#picture", 0, end);
        assert_eq!(shown(), green);
    }
    browser.click("#show-difference");
    assert_eq!(shown(), green_a.abs_diff(green_b).saturating_mul(6));
}

fn check_graph(browser: &Browser) {
    browser.hover("[aria-label='world, depth']", 0);
    assert!(browser.text("#tooltip").contains("clear, then discard"));
    browser.click("[aria-label='tonemap, screen']");
    browser.wait_for_text("#texture-title", "screen after tonemap");
    browser.hover("#texture", 3);
    let texel = browser.text("#texel");
    let numbers: Vec<f32> =
        texel.split([' ', ',', ':']).filter_map(|word| word.parse().ok()).collect();
    let [x, y, red, green, _, _] = numbers[..] else { panic!("{texel}") };
    let shown = || {
        number(&browser.evaluate(&format!(
            "$('#texture').getContext('2d').getImageData({x}, {y}, 1, 1).data[0]"
        )))
    };
    assert!((shown() - 255.0 * red).abs() < 1.0 && red > 0.0, "{texel}");
    browser.type_into("#channel", "g\n");
    // Ctrl+A, and then a new value for white.
    browser.type_into("#white", "\u{e009}a\u{e000}2");
    assert!((shown() - 127.5 * green).abs() < 1.0, "{texel}");
}
