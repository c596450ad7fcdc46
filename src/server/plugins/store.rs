//! A plugin's key-value store, which outlasts the server.

use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::{Context, Result, ensure};
use rhai::{Array, Dynamic, Engine};
use serde_json::{Map, Value};

use super::bridge::{PluginBridge, PluginResult, lock, or_script_error};
use crate::base::text;
use crate::save::{PluginStoreChanges, PluginStoreValues};

const MAX_STORE_BYTES: usize = 1 << 20;

pub type SharedPluginStore = Arc<Mutex<PluginStore>>;

#[derive(Default)]
pub struct PluginStore {
    values: PluginStoreValues,
    bytes: usize,
    /// The changes that the world or the store's file does not have yet.
    pub unsaved: PluginStoreChanges,
}

impl PluginStore {
    pub fn new(values: PluginStoreValues) -> Self {
        let bytes = values.iter().map(|(key, json)| key.len() + json.len()).sum();
        Self { values, bytes, unsaved: PluginStoreChanges::new() }
    }

    /// Reads a store's JSON file. All its values count as unsaved, so that a world imports them.
    pub fn read(path: &Path) -> Result<Self> {
        let mut store = Self::default();
        if path.try_exists().with_context(|| format!("cannot read {}", path.display()))? {
            let all: Map<String, Value> = serde_json::from_str(&text::read(path)?)
                .with_context(|| format!("{} is damaged; correct or delete it", path.display()))?;
            for (key, value) in &all {
                store.set(key, value)?;
            }
        }
        Ok(store)
    }

    /// Formats the store as a JSON object, with a line for each key.
    pub fn to_json(&self) -> String {
        let lines =
            self.values.iter().map(|(key, json)| format!("{}: {json}", Value::from(key.as_str())));
        format!("{{\n{}\n}}\n", lines.collect::<Vec<_>>().join(",\n"))
    }

    /// Sets a value. Null removes the key.
    fn set(&mut self, key: &str, value: &Value) -> Result<()> {
        let json = (!value.is_null()).then(|| value.to_string());
        // The file must be readable again, and has each value one level further in.
        if let Some(json) = &json {
            let is_readable = serde_json::from_str::<Value>(&format!("[{json}]")).is_ok();
            ensure!(is_readable, "that value is nested too deeply to be saved");
        }
        let size = |json: Option<&String>| json.map_or(0, |json| key.len() + json.len());
        let bytes = self.bytes - size(self.values.get(key)) + size(json.as_ref());
        ensure!(
            bytes <= MAX_STORE_BYTES,
            "its store would hold over {} MiB",
            MAX_STORE_BYTES >> 20
        );
        let old = match &json {
            Some(json) => self.values.insert(key.to_owned(), json.clone()),
            None => self.values.remove(key),
        };
        if old != json {
            self.unsaved.insert(key.to_owned(), json);
        }
        self.bytes = bytes;
        Ok(())
    }
}

pub fn register(engine: &mut Engine, shared: &PluginBridge) {
    let store = shared.store.clone();
    engine.register_fn("save", move |key: &str, value: Dynamic| -> PluginResult<()> {
        let wrong = |_| "only numbers, text, true, false, arrays and maps can be saved";
        let value: Value = rhai::serde::from_dynamic(&value).map_err(wrong)?;
        or_script_error(lock(&store).set(key, &value))
    });
    let store = shared.store.clone();
    engine.register_fn("load", move |key: &str| {
        let value =
            lock(&store).values.get(key).and_then(|json| serde_json::from_str::<Value>(json).ok());
        rhai::serde::to_dynamic(value.unwrap_or_default())
    });
    let store = shared.store.clone();
    engine.register_fn("saved_keys", move || {
        lock(&store).values.keys().cloned().map(Dynamic::from).collect::<Array>()
    });
}
