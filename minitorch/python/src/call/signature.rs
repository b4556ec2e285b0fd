//! A schema as Python callers see it, with PyTorch's leniencies.

use minitorch::library::{FunctionSchema, Literal, Type};
use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use smallvec::{SmallVec, smallvec};

use super::argument::Argument;
use super::reason::Reason;
use super::{Given, Positional};
use crate::errors::guarded;
use crate::number::{as_operand, to_int};
use crate::{Object, is_list};

/// Other names for arguments: PyTorch's own and NumPy's.
const SYNONYMS: [(&str, &str); 3] = [("self", "input"), ("axis", "dim"), ("keepdims", "keepdim")];
/// Where PyTorch's Python function has another name for an argument than its schema: the operator,
/// that keyword, and our name.
const RENAMED: [(&str, &str, &str); 4] = [
    ("copy_", "other", "src"),
    ("embedding", "weight", "input"),
    ("split", "tensor", "input"),
    ("split", "split_size_or_sections", "split_size"),
];
/// The operators for which `input` may be a plain number, even if the other operand is one too.
const TAKE_TWO_NUMBERS: [&str; 6] = ["add", "sub", "mul", "div", "floor_divide", "where"];
/// The operators for which `input` may be a plain number if the other operand is a tensor.
const TAKE_NUMBER_FIRST: [&str; 11] = [
    "remainder",
    "pow",
    "float_power",
    "bitwise_and",
    "bitwise_or",
    "bitwise_xor",
    "bitwise_left_shift",
    "bitwise_right_shift",
    "xlogy",
    "special_xlog1py",
    "special_zeta",
];
/// Keywords that in PyTorch change only the speed.
const HINTS: [&str; 2] = ["non_blocking", "pin_memory"];
/// Keywords of PyTorch's that a built-in operator takes only as `None`, unless it declares them.
const LACKING: [&str; 3] = ["generator", "layout", "names"];

pub struct Signature {
    pub schema: FunctionSchema,
    /// Whether each tensor argument may be a plain number.
    pub takes_number: Vec<bool>,
    takes_two_numbers: bool,
    /// The place of a list of integers that may be spread out, as in `x.view(2, 3)`.
    pub spread: Option<usize>,
    defaults: Vec<Option<Argument>>,
    /// How many positional arguments make a whole call without keywords.
    plain_counts: std::ops::RangeInclusive<usize>,
    pub is_built_in: bool,
}

/// The keywords of a call that should name arguments, each with its object.
type Keywords<'a, 'py> = SmallVec<[(&'a str, &'a Object<'py>); 4]>;

/// The arguments of a call, in the schema's order.
#[derive(Default)]
pub struct Parsed {
    pub arguments: SmallVec<[Argument; 4]>,
    /// What the caller asked of a new tensor.
    pub requires_grad: bool,
}

impl Parsed {
    /// Returns whether a plain number stands for one of the tensors so far.
    fn has_number(&self) -> bool {
        let is_number = |it: &Argument| matches!(it, Argument::Tensor(x) if x.is_wrapped_number());
        self.arguments.iter().any(is_number)
    }
}

/// Why a call cannot go ahead with one signature.
pub enum Refusal {
    /// The arguments do not fit it, for this reason. They may fit another.
    Mismatch(String),
    /// Reading an argument raised an exception, as an `int` that overflows does.
    Raised(PyErr),
}

impl From<PyErr> for Refusal {
    fn from(exception: PyErr) -> Self {
        Self::Raised(exception)
    }
}

impl Signature {
    pub fn new(schema: FunctionSchema) -> Self {
        let arguments = &schema.arguments;
        let mut defaults = Vec::new();
        for argument in arguments {
            let literal = argument.default.as_ref();
            defaults.push(literal.map(|it| Argument::from_literal(it, &argument.kind.ty)));
        }
        let fewest = defaults
            .iter()
            .rposition(Option::is_none)
            .map_or(0, |last| last + 1);
        let plain_counts = fewest..=arguments.iter().filter(|a| !a.is_keyword_only).count();
        let takes_number = vec![false; arguments.len()];
        Self {
            schema,
            takes_number,
            takes_two_numbers: false,
            spread: None,
            defaults,
            plain_counts,
            is_built_in: false,
        }
    }

    /// Calls `self` `input`, and lets optional arguments and a reduction's `dim` be left out. The
    /// argument `number` may be a plain number, and for some operators so may `input`.
    pub fn built_in(mut schema: FunctionSchema, number: Option<&str>) -> Self {
        for argument in &mut schema.arguments {
            let implied = match (&argument.kind.ty, argument.name.as_str()) {
                (Type::Optional(_), _) => Some(Literal::None),
                (Type::List(_, Some(1)), "dim") => Some(Literal::Ints(Vec::new())),
                _ => None,
            };
            argument.default = argument.default.take().or(implied);
            if argument.name == "self" {
                argument.name = "input".to_owned();
            }
        }
        let takes_two_numbers = TAKE_TWO_NUMBERS.contains(&&*schema.name);
        let takes_number_first = takes_two_numbers || TAKE_NUMBER_FIRST.contains(&&*schema.name);
        let mut takes_number = Vec::new();
        for argument in &schema.arguments {
            let name = argument.name.as_str();
            let is_operand = number
                .is_some_and(|number| name == number || (name == "input" && takes_number_first));
            takes_number.push(is_operand && !argument.kind.is_write());
        }
        Self {
            takes_number,
            takes_two_numbers,
            spread: spread_place(&schema),
            is_built_in: true,
            ..Self::new(schema)
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.schema
            .arguments
            .iter()
            .any(|argument| argument.name == name)
    }

    /// Returns whether the operator makes a tensor on a device of the caller's choice.
    pub fn is_factory(&self) -> bool {
        self.is_built_in && self.has("device")
    }

    /// Binds a call to this signature: it finds the object for each argument, and converts it.
    ///
    /// The positional objects are those of [`gather_spread`](Self::gather_spread) if it returns any,
    /// and otherwise those `given`. The keywords are those of [`sort_keywords`](Self::sort_keywords).
    /// [`place`](Self::place) puts both in the schema's order, and [`read`](Self::read) appends each
    /// argument, given or not, to the result, which starts as `Parsed::default()`.
    ///
    /// Most calls have no keywords, and a number of positional objects that is in `plain_counts`.
    /// Those objects are in order already, so such a call should not spend time on `place`.
    pub(super) fn parse(&self, given: &Given) -> Result<Parsed, Refusal> {
        // exercise: python/parse
        let gathered = self.gather_spread(given)?;
        let positional = gathered.as_deref().unwrap_or(&given.positional);
        let mut parsed = Parsed::default();
        if given.keywords.is_empty() && self.plain_counts.contains(&positional.len()) {
            for place in 0..self.schema.arguments.len() {
                self.read(place, positional.get(place), &mut parsed)?;
            }
            return Ok(parsed);
        }
        let keywords = self.sort_keywords(given, &mut parsed)?;
        let places = self.place(positional, &keywords)?;
        for (place, object) in places.into_iter().enumerate() {
            self.read(place, object, &mut parsed)?;
        }
        Ok(parsed)
        // end exercise
    }

    /// Returns the object for each of the schema's arguments, or `None` where it has its default.
    fn place<'a, 'py>(
        &self,
        positional: &'a [Object<'py>],
        keywords: &[(&str, &'a Object<'py>)],
    ) -> Result<Vec<Option<&'a Object<'py>>>, Refusal> {
        let count = positional.len();
        if self.may_place(count, keywords) {
            let positional: SmallVec<[_; 4]> = positional.iter().collect();
            if let Ok(places) = guarded(|| Ok(self.schema.place(&positional, keywords)))? {
                return Ok(places);
            }
        }
        let keywords = keywords.iter().map(|&(name, _)| name.to_owned()).collect();
        let reason = Reason::Places { count, keywords };
        Err(Refusal::Mismatch(reason.explain(&self.schema)))
    }

    /// Finds the usual mismatches sooner than [`FunctionSchema::place`], which writes a message.
    fn may_place(&self, count: usize, keywords: &[(&str, &Object)]) -> bool {
        if count > *self.plain_counts.end() {
            return false;
        }
        let mut named = 0;
        for argument in &self.schema.arguments[count..] {
            if keywords.iter().any(|&(name, _)| name == argument.name) {
                named += 1;
            } else if argument.default.is_none() {
                return false;
            }
        }
        named == keywords.len()
    }

    /// Returns the positional arguments with the spread-out integers in a tuple, if there are any.
    fn gather_spread<'py>(&self, given: &Given<'py>) -> PyResult<Option<Positional<'py>>> {
        let Some(place) = self.spread else {
            return Ok(None);
        };
        let Some(first) = given.positional.get(place) else {
            return Ok(None);
        };
        if is_list(first) || first.is_none() {
            return Ok(None);
        }
        let mut gathered = Positional::from(&given.positional[..place]);
        gathered.push(PyTuple::new(given.py, &given.positional[place..])?.into_any());
        Ok(Some(gathered))
    }

    /// Returns the keywords that name arguments, or should, and deals with the others.
    fn sort_keywords<'a, 'py>(
        &self,
        given: &'a Given<'py>,
        parsed: &mut Parsed,
    ) -> PyResult<Keywords<'a, 'py>> {
        let mut keywords = Keywords::new();
        for (name, object) in &given.keywords {
            let name = name.as_str();
            if !self.is_built_in || self.has(name) {
                keywords.push((name, object));
            } else if name == "requires_grad" && self.is_factory() {
                parsed.requires_grad = object.extract()?;
            } else if LACKING.contains(&name) && !object.is_none() {
                return Err(PyNotImplementedError::new_err(format!(
                    "{}: minitorch lacks `{name}=` here.\nLeave it out.",
                    self.schema.name
                )));
            } else if name == "out" && object.is_none() {
                continue;
            } else if !LACKING.contains(&name) && !HINTS.contains(&name) {
                keywords.push((self.our_name(name), object));
            }
        }
        Ok(keywords)
    }

    /// Returns the name of the argument that a keyword stands for.
    fn our_name<'a>(&self, keyword: &'a str) -> &'a str {
        for (theirs, ours) in SYNONYMS {
            if theirs == keyword && self.has(ours) {
                return ours;
            }
        }
        for (operator, theirs, ours) in RENAMED {
            if theirs == keyword && operator == self.schema.name {
                return ours;
            }
        }
        keyword
    }

    /// Appends argument number `place`: `object`, or else its default.
    fn read(
        &self,
        place: usize,
        object: Option<&Object>,
        parsed: &mut Parsed,
    ) -> Result<(), Refusal> {
        let Some(object) = object else {
            if let Some(default) = &self.defaults[place] {
                parsed.arguments.push(default.clone());
            }
            return Ok(());
        };
        let declared = &self.schema.arguments[place];
        let ty = &declared.kind.ty;
        let is_dims = self.is_built_in && matches!(ty, Type::List(..)) && declared.name == "dim";
        let argument =
            if self.takes_number[place] && (self.takes_two_numbers || !parsed.has_number()) {
                as_operand(object)?.map(Argument::Tensor)
            } else if is_dims && !is_list(object) {
                read_dims(object, parsed)?
            } else {
                Argument::read(object, ty)?
            };
        let Some(argument) = argument else {
            let object = object.clone().unbind();
            let reason = Reason::Type { place, object };
            return Err(Refusal::Mismatch(reason.explain(&self.schema)));
        };
        parsed.arguments.push(argument);
        Ok(())
    }
}

/// Returns the place of a list of integers that is the only positional argument besides `input`.
fn spread_place(schema: &FunctionSchema) -> Option<usize> {
    let mut positional = Vec::new();
    for (place, argument) in schema.arguments.iter().enumerate() {
        if !argument.is_keyword_only && argument.name != "input" {
            positional.push((place, &argument.kind.ty));
        }
    }
    match positional[..] {
        [(place, Type::List(item, None | Some(1)))] if **item != Type::Tensor => Some(place),
        _ => None,
    }
}

/// Reads a `dim` that is not a list: one dimension, or `None` for all those of the first argument.
fn read_dims(object: &Object, parsed: &Parsed) -> PyResult<Option<Argument>> {
    if object.is_none()
        && let Some(Argument::Tensor(x)) = parsed.arguments.first()
    {
        return Ok(Some(Argument::Ints((0..x.dim() as i64).collect())));
    }
    Ok(to_int(object)?.map(|dim| Argument::Ints(smallvec![dim])))
}
