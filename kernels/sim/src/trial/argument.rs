//! A kernel's argument, described in a few characters.

use std::fmt;
use std::str::FromStr;

use super::number::{NUMBERS, Number};
use crate::execute::Parameter;
use crate::{Error, Kernel, Result};

/// The most that one buffer may hold. The race detector needs six times as much again.
const MOST_BYTES: usize = 128 << 20;

/// One of `f32[1024]` (a buffer of random values), `zeros:f32[1]`, `out:f32[1024]` (a buffer that
/// nothing has written) and `i32=1024`; or a struct of these, as in `{f32[1024],u64=1024}`.
#[derive(Clone, Debug)]
pub struct Argument {
    text: String,
    pub(super) fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub(super) enum Field {
    Scalar(Number, Vec<u8>),
    Buffer(Number, usize, Fill),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fill {
    Random,
    Zeros,
    Nothing,
}

impl FromStr for Argument {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let fields = match text
            .strip_prefix('{')
            .and_then(|rest| rest.strip_suffix('}'))
        {
            Some(inside) => inside
                .split(',')
                .map(|field| Field::parse(field.trim()))
                .collect(),
            None => Field::parse(text).map(|field| vec![field]),
        };
        let fields = fields.map_err(|problem| {
            Error::Usage(format!(
                "{problem}.\nWrite `f32[1024]` for random values, `zeros:f32[1]`, `out:f32[1024]` \
                 for an unwritten buffer, or `i32=1024` for a scalar."
            ))
        })?;
        Ok(Self {
            text: text.to_owned(),
            fields,
        })
    }
}

impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Field {
    fn parse(text: &str) -> Result<Self, String> {
        let number = |name: &str| {
            let names = NUMBERS.map(|number| number.name).join(", ");
            Number::named(name).ok_or_else(|| format!("`{name}` is not one of the types {names}"))
        };
        if let Some((name, value)) = text.split_once('=') {
            let number = number(name)?;
            let bytes = number
                .parse(value)
                .ok_or_else(|| format!("`{value}` is no {name}"))?;
            return Ok(Self::Scalar(number, bytes));
        }
        let (fill, buffer) = match text.split_once(':') {
            Some(("zeros", buffer)) => (Fill::Zeros, buffer),
            Some(("out", buffer)) => (Fill::Nothing, buffer),
            _ => (Fill::Random, text),
        };
        let parts = buffer
            .strip_suffix(']')
            .and_then(|rest| rest.split_once('['));
        let (name, count) =
            parts.ok_or_else(|| format!("`{text}` is neither a buffer nor a scalar"))?;
        let number = number(name)?;
        let most = MOST_BYTES / number.bytes;
        match count.parse() {
            Ok(count) if count <= most => Ok(Self::Buffer(number, count, fill)),
            _ => Err(format!(
                "`{count}` is not a length from 0 to the simulator's limit of {most}"
            )),
        }
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Scalar(number, _) => number.bytes,
            Self::Buffer(..) => size_of::<u64>(),
        }
    }
}

impl Argument {
    /// Lays its fields out as C++ does, given each buffer's address.
    pub(super) fn pack(&self, mut address: impl FnMut() -> u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        for field in &self.fields {
            bytes.resize(bytes.len().next_multiple_of(field.bytes()), 0);
            match field {
                Field::Scalar(_, value) => bytes.extend(value),
                Field::Buffer(..) => bytes.extend(address().to_ne_bytes()),
            }
        }
        let alignment = self.fields.iter().map(Field::bytes).max().unwrap_or(1);
        bytes.resize(bytes.len().next_multiple_of(alignment), 0);
        bytes
    }

    /// Returns an example of what `parameter` takes, unless this will do.
    fn misfit(&self, parameter: &Parameter) -> Option<String> {
        let name = parameter
            .type_name
            .trim_end_matches("__restrict__")
            .trim_end_matches("__restrict")
            .trim();
        let pointee = name.strip_suffix('*');
        match (
            pointee,
            Number::of_cxx(pointee.unwrap_or(name)),
            &self.fields[..],
        ) {
            (Some(_), None, [Field::Buffer(..)]) => None,
            (Some(_), Some(wanted), [Field::Buffer(given, ..)])
            | (None, Some(wanted), [Field::Scalar(given, _)])
                if given.stands_for(wanted) =>
            {
                None
            }
            (Some(_), wanted, _) => Some(format!(
                "a buffer such as `{}[1024]`",
                wanted.map_or("f32", |it| it.name)
            )),
            (None, Some(wanted), _) => Some(format!("a scalar such as `{}=1`", wanted.name)),
            (None, None, _) if self.pack(|| 0).len() == parameter.bytes => None,
            (None, None, _) => Some(format!(
                "fields that make {} bytes, as in `{{f32[1024],u64=1024}}`",
                parameter.bytes
            )),
        }
    }
}

pub(super) fn check(kernel: &Kernel, arguments: &[Argument]) -> Result<()> {
    kernel.check_argument_count(arguments.len())?;
    for (at, (argument, parameter)) in arguments.iter().zip(kernel.parameters()).enumerate() {
        if let Some(example) = argument.misfit(parameter) {
            let name = kernel.parameter_name(at);
            return Err(
                kernel.wrong_arguments(&format!("{name} takes {example}, not `{argument}`"))
            );
        }
    }
    Ok(())
}
