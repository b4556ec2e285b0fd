//! The types of number that a kernel can be given from the command line.

use half::{bf16, f16};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Signed,
    Unsigned,
    Bool,
    Float,
    BrainFloat,
}

/// A type of number, such as `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Number {
    pub name: &'static str,
    pub bytes: usize,
    class: Class,
}

const fn number(name: &'static str, bytes: usize, class: Class) -> Number {
    Number { name, bytes, class }
}

pub(super) const NUMBERS: [Number; 13] = [
    number("f32", 4, Class::Float),
    number("f64", 8, Class::Float),
    number("f16", 2, Class::Float),
    number("bf16", 2, Class::BrainFloat),
    number("i8", 1, Class::Signed),
    number("i16", 2, Class::Signed),
    number("i32", 4, Class::Signed),
    number("i64", 8, Class::Signed),
    number("u8", 1, Class::Unsigned),
    number("u16", 2, Class::Unsigned),
    number("u32", 4, Class::Unsigned),
    number("u64", 8, Class::Unsigned),
    number("bool", 1, Class::Bool),
];

impl Number {
    pub fn named(name: &str) -> Option<Self> {
        NUMBERS.into_iter().find(|number| number.name == name)
    }

    /// The type that C++ calls `name`, if it is a plain number.
    pub fn of_cxx(name: &str) -> Option<Self> {
        let words = name
            .split(' ')
            .filter(|word| !matches!(*word, "const" | "volatile" | "signed"));
        let mut words: Vec<_> = words.collect();
        let sign = if words.extract_if(.., |word| *word == "unsigned").count() > 0 {
            "u"
        } else {
            "i"
        };
        Self::named(&match words[..] {
            ["float"] => "f32".to_owned(),
            ["double"] => "f64".to_owned(),
            ["__half"] => "f16".to_owned(),
            ["__nv_bfloat16"] => "bf16".to_owned(),
            ["bool"] => "bool".to_owned(),
            ["char"] => format!("{sign}8"),
            ["short"] | ["short", "int"] => format!("{sign}16"),
            ["int"] => format!("{sign}32"),
            ["long"] | ["long", "int" | "long"] | ["long", "long", "int"] => format!("{sign}64"),
            _ => return None,
        })
    }

    fn is_float(self) -> bool {
        matches!(self.class, Class::Float | Class::BrainFloat)
    }

    /// Whether a kernel that wants `other` can make sense of this. The sign does not matter.
    pub fn stands_for(self, other: Self) -> bool {
        self == other || self.bytes == other.bytes && !self.is_float() && !other.is_float()
    }

    /// The bytes of the value that `text` spells, if this type can hold it.
    pub fn parse(self, text: &str) -> Option<Vec<u8>> {
        let bits = 8 * self.bytes;
        let within =
            |range: std::ops::Range<i128>| text.parse().ok().filter(|it| range.contains(it));
        let value = match (self.class, text) {
            (Class::Float | Class::BrainFloat, _) => self.float_bits(text.parse().ok()?),
            (Class::Bool, "true" | "false") => u64::from(text == "true"),
            (Class::Bool, _) => within(0..2)? as u64,
            (Class::Signed, _) => within(-1 << (bits - 1)..1 << (bits - 1))? as u64,
            (Class::Unsigned, _) => within(0..1 << bits)? as u64,
        };
        Some(value.to_le_bytes()[..self.bytes].to_vec())
    }

    /// The bytes of `count` floats from -1 to 1, or of integers small enough to index them.
    pub fn random(self, count: usize, random: &mut fastrand::Rng) -> Vec<u8> {
        let mut next = || match self.class {
            Class::Float | Class::BrainFloat => self.float_bits(2.0 * random.f64() - 1.0),
            Class::Bool => random.u64(..2),
            Class::Signed | Class::Unsigned => random.u64(..count.min(100) as u64),
        };
        (0..count)
            .flat_map(|_| next().to_le_bytes().into_iter().take(self.bytes))
            .collect()
    }

    fn float_bits(self, value: f64) -> u64 {
        match (self.class, self.bytes) {
            (Class::BrainFloat, _) => bf16::from_f64(value).to_bits().into(),
            (_, 2) => f16::from_f64(value).to_bits().into(),
            (_, 4) => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// Spells the value that has these bytes.
    pub fn show(self, bytes: &[u8]) -> String {
        let bits = bytes
            .iter()
            .rev()
            .fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let unused = 64 - 8 * self.bytes;
        match (self.class, self.bytes) {
            (Class::Signed, _) => ((bits << unused) as i64 >> unused).to_string(),
            (Class::Unsigned, _) => bits.to_string(),
            (Class::Bool, _) => (bits != 0).to_string(),
            (Class::BrainFloat, _) => format!("{:?}", bf16::from_bits(bits as u16).to_f32()),
            (Class::Float, 2) => format!("{:?}", f16::from_bits(bits as u16).to_f32()),
            (Class::Float, 4) => format!("{:?}", f32::from_bits(bits as u32)),
            (Class::Float, _) => format!("{:?}", f64::from_bits(bits)),
        }
    }
}
