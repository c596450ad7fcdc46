//! Headless Chromium, driven through WebDriver on the loopback address.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

use crate::harness::{HANG_TIMEOUT, wait_until};

const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    driver: Child,
    port: u16,
    session: String,
}

impl Browser {
    pub fn start() -> Self {
        let mut command = Command::new("chromedriver");
        let mut driver = command.arg("--port=0").stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(driver.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| {
            line.split_once("successfully on port ")?.1.trim_end_matches('.').parse().ok()
        });
        let mut browser = Self { driver, port: port.unwrap(), session: "/session".to_owned() };
        // The sandbox cannot start as root. No name resolves, so nothing can leave the machine.
        let arguments = [
            "--headless",
            "--no-sandbox",
            "--disable-gpu",
            "--disable-dev-shm-usage",
            "--window-size=1280,1000",
            "--no-proxy-server",
            "--host-resolver-rules=MAP * ~NOTFOUND",
        ];
        let wanted = json!({ "goog:chromeOptions": { "args": arguments }, "goog:loggingPrefs": { "browser": "SEVERE" } });
        let session = browser.post("", json!({ "capabilities": { "alwaysMatch": wanted } }));
        browser.session = format!("/session/{}", session["sessionId"].as_str().unwrap());
        browser
    }

    fn request(&self, method: &str, path: &str, body: &str) -> std::io::Result<Value> {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port))?;
        stream.set_read_timeout(Some(HANG_TIMEOUT))?;
        let (session, length) = (&self.session, body.len());
        let request = format!(
            "{method} {session}{path} HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        stream.write_all(request.as_bytes())?;
        let mut reader = BufReader::new(stream);
        let headers =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let length = headers
            .filter_map(|line| {
                line.to_lowercase().strip_prefix("content-length:")?.trim().parse().ok()
            })
            .last();
        Ok(serde_json::from_reader(reader.take(length.unwrap_or(0)))?)
    }

    fn post(&self, path: &str, body: Value) -> Value {
        let value = self.request("POST", path, &body.to_string()).unwrap()["value"].take();
        assert!(value.get("error").is_none(), "{path} {body}: {value}");
        value
    }

    pub fn open(&self, file: &Path) {
        self.post("/url", json!({ "url": format!("file://{}", file.display()) }));
    }

    /// `expression` can use `$` for the first element that matches, and `$$` for a list of all.
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!(
            "const $ = (it) => document.querySelector(it), $$ = (it) => [...document.querySelectorAll(it)]; return {expression}"
        );
        self.post("/execute/sync", json!({ "script": script, "args": [] }))
    }

    pub fn text(&self, selector: &str) -> String {
        self.evaluate(&format!("$({}).textContent", json!(selector))).as_str().unwrap().to_owned()
    }

    pub fn wait_for_text(&self, selector: &str, words: &str) -> String {
        wait_until(words, || Some(self.text(selector)).filter(|text| text.contains(words)))
    }

    /// Scrolls the element into view, and returns a move of the pointer to `x` pixels right of its centre.
    fn move_to(&self, selector: &str, x: i32) -> Value {
        let element = self.evaluate(&format!(
            "($({0}).scrollIntoView({{block: 'center'}}), $({0}))",
            json!(selector)
        ));
        assert!(element[ELEMENT_KEY].is_string(), "nothing matches {selector}");
        json!({ "type": "pointerMove", "origin": element, "x": x, "y": 0 })
    }

    fn act(&self, actions: &[Value]) {
        self.post(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    pub fn hover(&self, selector: &str, x: i32) {
        self.act(&[self.move_to(selector, x)]);
    }

    pub fn drag(&self, selector: &str, from_x: i32, to_x: i32) {
        let [down, up] =
            ["pointerDown", "pointerUp"].map(|kind| json!({ "type": kind, "button": 0 }));
        self.act(&[self.move_to(selector, from_x), down, self.move_to(selector, to_x), up]);
    }

    pub fn click(&self, selector: &str) {
        self.drag(selector, 0, 0);
    }

    pub fn type_into(&self, selector: &str, keys: &str) {
        let element = self.evaluate(&format!("$({})", json!(selector)));
        self.post(
            &format!("/element/{}/value", element[ELEMENT_KEY].as_str().unwrap()),
            json!({ "text": keys }),
        );
    }

    /// Returns the console's errors, which include every load that was refused.
    pub fn log(&self) -> Value {
        self.post("/se/log", json!({ "type": "browser" }))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.request("DELETE", "", "").ok();
        self.driver.kill().ok();
        self.driver.wait().ok();
    }
}
