//! From the arguments that a caller wrote to those that a kernel gets.

use crate::dispatch::Value;
use crate::schema::{Argument, FunctionSchema, Literal, Type};
use crate::{Error, ErrorKind, Result, Scalar};

/// A value of the right type for every argument of a schema.
#[derive(Debug)]
pub struct Bound<'a>(Vec<Converted<'a>>);

#[derive(Debug)]
enum Converted<'a> {
    Value(Value<'a>),
    /// The list that one integer stands for, which a [`Value`] could only borrow.
    Repeated(Vec<i64>),
}

impl Bound<'_> {
    /// Returns the values in the schema's order, ready for the dispatcher.
    pub fn values(&self) -> Vec<Value<'_>> {
        let values = self.0.iter().map(|converted| match converted {
            Converted::Value(value) => *value,
            Converted::Repeated(numbers) => Value::Ints(numbers),
        });
        values.collect()
    }
}

/// What can be wrong with the way in which a caller names arguments.
enum Mistake<'a> {
    /// There are more positional values than arguments before the `*`. The number is how many
    /// positional values the caller gave in all.
    TooMany(usize),
    /// No argument has this name.
    Unknown(&'a str),
    /// This argument is given twice.
    Twice(&'a str),
    /// This argument has neither a value nor a default.
    Missing(&'a str),
}

impl FunctionSchema {
    /// Returns what the caller gave for each argument, in the schema's order, by Python's rules.
    /// `None` stands for the argument's default. Types play no part, so `T` may be anything.
    ///
    /// Positional values go to the arguments that are not keyword-only, from the left. A keyword
    /// may name any argument. Each `Mistake` is the error `self.refuse(mistake)`.
    /// `self.positional_count()` is the number of arguments that are not keyword-only.
    pub fn place<T: Copy>(
        &self,
        positional: &[T],
        keywords: &[(&str, T)],
    ) -> Result<Vec<Option<T>>> {
        // exercise: schemas/place
        if positional.len() > self.positional_count() {
            return Err(self.refuse(Mistake::TooMany(positional.len())));
        }
        let mut places: Vec<_> = positional.iter().copied().map(Some).collect();
        places.resize(self.arguments.len(), None);
        for &(name, value) in keywords {
            let has_name = |argument: &Argument| argument.name == name;
            let Some(position) = self.arguments.iter().position(has_name) else {
                return Err(self.refuse(Mistake::Unknown(name)));
            };
            if places[position].replace(value).is_some() {
                return Err(self.refuse(Mistake::Twice(name)));
            }
        }
        for (argument, place) in self.arguments.iter().zip(&places) {
            if place.is_none() && argument.default.is_none() {
                return Err(self.refuse(Mistake::Missing(&argument.name)));
            }
        }
        Ok(places)
        // end exercise
    }

    /// [Places](Self::place) the values, fills in the defaults, and checks each one's type.
    ///
    /// A default becomes a value through [`Literal::value`]. Every value, given or default, then goes
    /// through `convert` with its argument's type: an integer will do for a `float`, any number for a
    /// `Scalar`, and one integer for an `int[N]`. The first that `convert` refuses is the error
    /// `self.wrong_type(argument, value)`.
    pub fn bind<'a>(
        &'a self,
        positional: &[Value<'a>],
        keywords: &[(&str, Value<'a>)],
    ) -> Result<Bound<'a>> {
        // exercise: schemas/bind
        let places = self.place(positional, keywords)?;
        let mut values = Vec::with_capacity(places.len());
        for (argument, given) in self.arguments.iter().zip(places) {
            let default = argument.default.as_ref().map(Literal::value);
            let value = given.or(default).unwrap_or(Value::None);
            let Some(converted) = convert(value, &argument.kind.ty) else {
                return Err(self.wrong_type(argument, value));
            };
            values.push(converted);
        }
        Ok(Bound(values))
        // end exercise
    }

    /// Returns how many arguments stand before the `*`.
    fn positional_count(&self) -> usize {
        self.arguments
            .iter()
            .filter(|argument| !argument.is_keyword_only)
            .count()
    }

    fn refuse(&self, mistake: Mistake) -> Error {
        self.type_error(match mistake {
            Mistake::TooMany(count) => {
                let most = self.positional_count();
                format!("got {count} positional arguments, but at most {most} fit")
            }
            Mistake::Unknown(name) => format!("no argument is named `{name}`"),
            Mistake::Twice(name) => format!("`{name}` is given twice"),
            Mistake::Missing(name) => format!("`{name}` is missing"),
        })
    }

    fn wrong_type(&self, Argument { name, kind, .. }: &Argument, value: Value) -> Error {
        let got = match value {
            Value::Tensor(_) => "a Tensor".to_owned(),
            Value::Tensors(_) => "a list of tensors".to_owned(),
            small => format!("{small:?}"),
        };
        self.type_error(format!("`{name}` is {got}, but its type is `{}`", kind.ty))
    }

    fn type_error(&self, problem: String) -> Error {
        let message = format!("{problem}.\nExpected a call that fits {self}.");
        Error::new(ErrorKind::Type, message).in_operator(&self.name)
    }
}

/// Returns `value` as a `ty`, if it can be one.
fn convert<'a>(value: Value<'a>, ty: &Type) -> Option<Converted<'a>> {
    Some(Converted::Value(match (ty, value) {
        (Type::Optional(_), Value::None) => value,
        (Type::Optional(inner), _) => return convert(value, inner),
        (Type::List(item, Some(length)), Value::Int(number)) if item.is_integer() => {
            return Some(Converted::Repeated(vec![number; usize::from(*length)]));
        }
        (Type::List(item, _), Value::Ints(_)) if item.is_integer() => value,
        (Type::List(item, _), Value::Tensors(_)) if **item == Type::Tensor => value,
        (Type::List(item, _), Value::Floats(_)) if **item == Type::Float => value,
        (Type::List(item, _), Value::Bools(_)) if **item == Type::Bool => value,
        (Type::Float, Value::Int(number)) => Value::Float(number as f64),
        (Type::Scalar, Value::Bool(truth)) => Value::Scalar(Scalar::Bool(truth)),
        (Type::Scalar, Value::Int(number)) => Value::Scalar(Scalar::Int(number)),
        (Type::Scalar, Value::Float(number)) => Value::Scalar(Scalar::Float(number)),
        (Type::Tensor, Value::Tensor(_))
        | (Type::Scalar, Value::Scalar(_))
        | (Type::Int | Type::SymInt, Value::Int(_))
        | (Type::Float, Value::Float(_))
        | (Type::Bool, Value::Bool(_))
        | (Type::Str, Value::Str(_))
        | (Type::DType, Value::DType(_))
        | (Type::Device, Value::Device(_))
        | (Type::Capsule, Value::Capsule(_))
        | (Type::MemoryFormat, Value::MemoryFormat(_)) => value,
        _ => return None,
    }))
}
