//! Reading the results recorded from PyTorch, in `exercises/recorded`.

use serde_json::Value;

/// Loads a recording by name: `recorded!("ch03")`.
#[macro_export]
macro_rules! recorded {
    ($name:literal) => {
        $crate::Recorded::parse(include_str!(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/recorded/",
            $name,
            ".json"
        )))
    };
}

/// A recording, or a part of one. Asking for what it does not hold is a panic.
#[derive(Clone, Debug)]
pub struct Recorded(Value);

impl Recorded {
    /// Use [`recorded!`].
    pub fn parse(text: &str) -> Self {
        Self(serde_json::from_str(text).expect("a recording is JSON"))
    }

    /// Returns the part with a name or a position.
    #[track_caller]
    pub fn at(&self, key: impl serde_json::value::Index) -> Self {
        Self(
            self.0
                .get(key)
                .expect("the recording has this part")
                .clone(),
        )
    }

    /// Returns `None` where the recording has `null`, which stands for an error in PyTorch.
    pub fn or_error(self) -> Option<Self> {
        (!self.0.is_null()).then_some(self)
    }

    /// Returns the items of a list.
    #[track_caller]
    pub fn items(&self) -> Vec<Self> {
        self.0
            .as_array()
            .expect("a list")
            .iter()
            .cloned()
            .map(Self)
            .collect()
    }

    /// Returns a string.
    #[track_caller]
    pub fn text(&self) -> &str {
        self.0.as_str().expect("a string")
    }

    /// Returns a truth value.
    #[track_caller]
    pub fn flag(&self) -> bool {
        self.0.as_bool().expect("true or false")
    }

    /// Returns a number. JSON has no NaN or infinity, so those are recorded as strings.
    #[track_caller]
    pub fn number(&self) -> f64 {
        self.0
            .as_f64()
            .unwrap_or_else(|| self.text().parse().expect("a number"))
    }

    /// Returns a list of numbers.
    pub fn numbers(&self) -> Vec<f64> {
        self.items().iter().map(Self::number).collect()
    }

    /// Returns a list of sizes or strides.
    pub fn sizes(&self) -> Vec<usize> {
        self.numbers()
            .into_iter()
            .map(|number| number as usize)
            .collect()
    }
}
