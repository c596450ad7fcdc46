//! What each value of each graphics option costs.

use std::fmt;

use serde::Serialize;

/// What each value of each graphics option was measured to cost, with the others as they were.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct GraphicsOptionCosts {
    costs: Vec<GraphicsOptionCost>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
struct GraphicsOptionCost {
    key: &'static str,
    value: String,
    /// How many more milliseconds a frame takes than with the option's cheapest value.
    extra_ms: f32,
}

impl GraphicsOptionCosts {
    /// Adds one option. `measured` has each of its values, with the milliseconds that were measured for it.
    pub fn add(&mut self, key: &'static str, measured: Vec<(String, f32)>) {
        let least = measured.iter().map(|(_, ms)| *ms).fold(f32::INFINITY, f32::min);
        let costs = measured.into_iter().map(|(value, ms)| GraphicsOptionCost {
            key,
            value,
            extra_ms: ms - least,
        });
        self.costs.extend(costs);
    }

    pub fn extra_ms(&self, key: &str, value: &str) -> Option<f32> {
        self.costs
            .iter()
            .find(|cost| cost.key == key && cost.value == value)
            .map(|cost| cost.extra_ms)
    }
}

impl fmt::Display for GraphicsOptionCosts {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Milliseconds a frame, over each option's cheapest value:")?;
        for option in self.costs.chunk_by(|a, b| a.key == b.key) {
            write!(out, "\n  {:<24}", option[0].key)?;
            for cost in option {
                write!(out, "  {} +{:.2}", cost.value, cost.extra_ms)?;
            }
        }
        Ok(())
    }
}
