//! A plugin's own values, which outlast the server: one JSON file beside its script.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rhai::{Array, Dynamic, Engine};
use serde_json::Value;

use super::bridge::{Answer, Bridge, checked};
use crate::base::text;

const MOST_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Store {
    /// Each value as JSON.
    values: BTreeMap<String, String>,
    bytes: usize,
    pub has_changed: bool,
}

impl Store {
    pub fn read(path: &Path) -> Result<Self> {
        let mut store = Self::default();
        if path.exists() {
            let all: BTreeMap<String, Value> = serde_json::from_str(&text::read(path)?)
                .with_context(|| format!("{} is damaged; correct or delete it", path.display()))?;
            all.iter().try_for_each(|(key, value)| store.set(key, value))?;
        }
        Ok(Self { has_changed: false, ..store })
    }

    /// A line for each key.
    pub fn write(&self, path: &Path) -> Result<()> {
        let lines =
            self.values.iter().map(|(key, json)| format!("{}: {json}", Value::from(key.as_str())));
        text::write(path, format!("{{\n{}\n}}\n", lines.collect::<Vec<_>>().join(",\n")))
    }

    /// Null takes the key out.
    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let json = (!value.is_null()).then(|| value.to_string());
        // The file must be readable again, and has each value one level further in.
        let nested =
            json.iter().all(|it| serde_json::from_str::<Value>(&format!("[{it}]")).is_ok());
        ensure!(nested, "that value is nested too deeply to be saved");
        let size = |json: Option<&String>| json.map_or(0, |it| key.len() + it.len());
        let bytes = self.bytes - size(self.values.get(key)) + size(json.as_ref());
        ensure!(bytes <= MOST_BYTES, "its store would hold over {} MiB", MOST_BYTES >> 20);
        match json {
            Some(json) => self.values.insert(key.to_owned(), json),
            None => self.values.remove(key),
        };
        (self.bytes, self.has_changed) = (bytes, true);
        Ok(())
    }
}

pub fn register(engine: &mut Engine, bridge: &Bridge) {
    let it = bridge.clone();
    engine.register_fn("save", move |key: &str, value: Dynamic| -> Answer<()> {
        let wrong = |_| "only numbers, text, true, false, arrays and maps can be saved";
        let value: Value = rhai::serde::from_dynamic(&value).map_err(wrong)?;
        checked(it.state().store.set(key, &value))
    });
    let it = bridge.clone();
    engine.register_fn("load", move |key: &str| {
        let value = it
            .state()
            .store
            .values
            .get(key)
            .and_then(|json| serde_json::from_str::<Value>(json).ok());
        rhai::serde::to_dynamic(value.unwrap_or_default())
    });
    let it = bridge.clone();
    engine.register_fn("saved_keys", move || {
        it.state().store.values.keys().cloned().map(Dynamic::from).collect::<Array>()
    });
}
