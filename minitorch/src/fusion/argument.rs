//! A call's arguments, kept after the call: values in place of tensors, and copies of the rest.

use smallvec::SmallVec;

use super::spec::ValueId;
use crate::dispatch::Value;
use crate::{Result, Tensor, bail};

pub(super) enum Argument {
    Tensor(ValueId),
    Tensors(Vec<ValueId>),
    /// A wrapped number, like the 2 in `x * 2`. It is a constant of the graph.
    Number(Tensor),
    Ints(Vec<i64>),
    Floats(Vec<f64>),
    Bools(Vec<bool>),
    Str(String),
    Plain(Value<'static>),
}

impl Argument {
    /// Keeps `value`, asking `name` which value each of its tensors is.
    pub fn new(value: Value, mut name: impl FnMut(&Tensor) -> Result<ValueId>) -> Result<Self> {
        Ok(match value {
            Value::Tensor(x) if x.is_wrapped_number() && x.has_data() => Self::Number(x.clone()),
            Value::Tensor(x) => Self::Tensor(name(x)?),
            Value::Tensors(list) => Self::Tensors(list.iter().map(name).collect::<Result<_>>()?),
            Value::Ints(list) => Self::Ints(list.to_vec()),
            Value::Floats(list) => Self::Floats(list.to_vec()),
            Value::Bools(list) => Self::Bools(list.to_vec()),
            Value::Str(text) => Self::Str(text.to_owned()),
            Value::None => Self::Plain(Value::None),
            Value::Scalar(plain) => Self::Plain(plain.into()),
            Value::Int(plain) => Self::Plain(plain.into()),
            Value::Float(plain) => Self::Plain(plain.into()),
            Value::Bool(plain) => Self::Plain(plain.into()),
            Value::DType(plain) => Self::Plain(plain.into()),
            Value::Device(plain) => Self::Plain(plain.into()),
            Value::MemoryFormat(plain) => Self::Plain(plain.into()),
            Value::Capsule(_) => bail!(
                NotImplemented,
                "a graph cannot keep a capsule, so the function runs uncompiled.\n\
                 Call this operator outside the function."
            ),
        })
    }

    pub fn values(&self) -> &[ValueId] {
        match self {
            Self::Tensor(value) => std::slice::from_ref(value),
            Self::Tensors(values) => values,
            _ => &[],
        }
    }
}

/// Gives `call` the arguments again, with the tensor that `tensor` supplies for each value.
pub(super) fn with_tensors<T>(
    arguments: &[Argument],
    tensor: impl Fn(ValueId) -> Result<Tensor>,
    call: impl FnOnce(&[Value]) -> Result<T>,
) -> Result<T> {
    let mut tensors = SmallVec::<[SmallVec<[Tensor; 1]>; 6]>::new();
    for argument in arguments {
        let found = argument.values().iter().map(|&value| tensor(value));
        tensors.push(found.collect::<Result<_>>()?);
    }
    let mut args = SmallVec::<[Value; 6]>::new();
    for (argument, tensors) in arguments.iter().zip(&tensors) {
        args.push(match argument {
            Argument::Tensor(_) => Value::Tensor(&tensors[0]),
            Argument::Tensors(_) => Value::Tensors(tensors),
            Argument::Number(number) => Value::Tensor(number),
            Argument::Ints(list) => Value::Ints(list),
            Argument::Floats(list) => Value::Floats(list),
            Argument::Bools(list) => Value::Bools(list),
            Argument::Str(text) => Value::Str(text),
            Argument::Plain(value) => *value,
        });
    }
    call(&args)
}
