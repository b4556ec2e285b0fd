//! A sample's arguments: as they are written, and as the dispatcher takes them.

use std::collections::HashMap;
use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use minitorch::dispatch::{Operator, Outputs, Value};
use minitorch::dtype::{Category, Complex64, category, encode};
use minitorch::layout::Layout;
use minitorch::storage::would_have_data;
use minitorch::{DType, Device, MemoryFormat, Result, Scalar, Tensor};

use super::recording;

// These two are as in `inputs.py`.
const ROTATION: usize = 5;
const GAP: Scalar = Scalar::Int(77);

#[derive(Clone, Debug)]
pub enum Argument {
    Tensor(Input),
    Tensors(Vec<Input>),
    /// A plain number in place of a tensor.
    Number(Scalar),
    Ints(Vec<i64>),
    Bools(Vec<bool>),
    Str(String),
    /// The device under test.
    Device,
    Plain(Value<'static>),
}

/// The description of a tensor, such as `f32[2,3]:1,2+3~special`.
#[derive(Clone)]
pub struct Input {
    pub dtype: DType,
    pub layout: Layout,
    pub pool: String,
    /// Elements in place of the pool's.
    pub values: Vec<Scalar>,
}

impl Argument {
    pub fn parse((text, ty): (&str, &str)) -> Self {
        let items = || {
            text.trim_matches(['(', ')'])
                .split(';')
                .filter(|item| !item.is_empty())
        };
        let ty = ty.trim_end_matches('?');
        Self::Plain(match ty {
            _ if text == "None" => Value::None,
            "Scalar" => Value::Scalar(scalar(text)),
            "int" | "SymInt" => Value::Int(text.parse().unwrap()),
            "float" => Value::Float(text.parse().unwrap()),
            "bool" => Value::Bool(text == "True"),
            "ScalarType" => Value::DType(dtype_named(text)),
            "MemoryFormat" => Value::MemoryFormat(match text {
                "channels_last" => MemoryFormat::ChannelsLast,
                "preserve_format" => MemoryFormat::Preserve,
                _ => MemoryFormat::Contiguous,
            }),
            "Device" => return Self::Device,
            "str" => return Self::Str(text.to_owned()),
            _ if ty.starts_with("bool[") => {
                return Self::Bools(items().map(|item| item == "True").collect());
            }
            _ if !ty.starts_with("Tensor") => {
                return Self::Ints(items().map(|item| item.parse().unwrap()).collect());
            }
            _ if ty.ends_with("[]") => return Self::Tensors(items().map(Input::parse).collect()),
            _ if text.contains('[') => return Self::Tensor(Input::parse(text)),
            _ => return Self::Number(scalar(text)),
        })
    }

    pub fn inputs(&self) -> &[Input] {
        match self {
            Self::Tensor(input) => std::slice::from_ref(input),
            Self::Tensors(inputs) => inputs,
            _ => &[],
        }
    }
}

impl Input {
    pub fn parse(text: &str) -> Self {
        let (text, values) = text.split_once('=').unwrap_or((text, ""));
        let (text, pool) = text.split_once('~').unwrap_or((text, "plain"));
        let (text, offset) = text.split_once('+').unwrap_or((text, "0"));
        let (dtype, text) = text.split_once('[').unwrap();
        let (sizes, strides) = text.split_once(']').unwrap();
        let sizes = list(sizes);
        let strides = match strides.strip_prefix(':') {
            Some(strides) => list(strides),
            None => Layout::contiguous(&sizes).unwrap().strides().to_vec(),
        };
        let layout = Layout::new(&sizes, &strides, offset.parse().unwrap()).unwrap();
        let values = list::<String>(values)
            .iter()
            .map(|value| scalar(value))
            .collect();
        Self {
            dtype: dtype_named(dtype),
            layout,
            pool: pool.to_owned(),
            values,
        }
    }

    /// Describes a contiguous tensor like this one, of plain elements.
    pub fn like(tensor: &Tensor) -> Self {
        let layout = Layout::contiguous(tensor.sizes()).unwrap();
        Self {
            dtype: tensor.dtype(),
            layout,
            pool: "plain".to_owned(),
            values: Vec::new(),
        }
    }

    /// Makes tensor number `ordinal` of a call.
    pub fn build(&self, ordinal: usize, device: Device) -> Result<Tensor> {
        let Self { dtype, layout, .. } = self;
        let steps = layout.sizes().iter().zip(layout.strides());
        let reach: usize = steps
            .map(|(size, stride)| size.saturating_sub(1) * stride)
            .sum();
        let len = layout.offset() + if layout.numel() == 0 { 0 } else { reach } + 1;
        if !would_have_data(device) {
            let flat = Tensor::allocate(Layout::contiguous(&[len])?, *dtype, device)?;
            return flat.with_layout(layout.clone());
        }
        let (source, start) = match &self.values[..] {
            [] => (&POOLS[&(self.pool.clone(), *dtype)][..], ordinal * ROTATION),
            values => (values, 0),
        };
        let mut storage = vec![GAP; len];
        for (position, n) in layout.positions().zip(start..) {
            storage[position?] = source[n % source.len()];
        }
        let flat = Tensor::from_buffer(encode(&storage, *dtype)?, *dtype, &[len])?;
        if device == Device::Cpu {
            flat
        } else {
            flat.to_device(device)?
        }
        .with_layout(layout.clone())
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            dtype,
            layout,
            pool,
            values,
        } = self;
        write!(
            f,
            "{}{:?}:{:?}",
            short_name(*dtype),
            layout.sizes(),
            layout.strides()
        )?;
        if values.is_empty() {
            write!(f, "~{pool}")
        } else {
            write!(f, "={values:?}")
        }
    }
}

/// Makes the tensors of a call, in order.
pub fn build_all(arguments: &[Argument], device: Device) -> Result<Vec<Tensor>> {
    let inputs = arguments.iter().flat_map(Argument::inputs);
    inputs
        .enumerate()
        .map(|(ordinal, input)| input.build(ordinal, device))
        .collect()
}

/// Calls `operator` with boxed arguments, taking its tensors from `tensors` in order.
pub fn call(
    operator: &Operator,
    arguments: &[Argument],
    mut tensors: &[Tensor],
    device: Device,
) -> Result<Outputs> {
    let wrap = |argument: &Argument| match argument {
        Argument::Number(number) => Tensor::wrapped_number(*number).map(Some),
        _ => Ok(None),
    };
    let numbers = arguments.iter().map(wrap).collect::<Result<Vec<_>>>()?;
    let mut values = Vec::new();
    for (argument, number) in arguments.iter().zip(&numbers) {
        let taken = tensors.split_off(..argument.inputs().len()).unwrap();
        values.push(match argument {
            Argument::Tensor(_) => Value::Tensor(&taken[0]),
            Argument::Tensors(_) => Value::Tensors(taken),
            Argument::Number(_) => number.as_ref().into(),
            Argument::Ints(ints) => Value::Ints(ints),
            Argument::Bools(truths) => Value::Bools(truths),
            Argument::Str(text) => Value::Str(text),
            Argument::Device => Value::Device(device),
            Argument::Plain(value) => *value,
        });
    }
    let mut outputs = operator.call(&values)?;
    // An operator that returns nothing is judged by the tensors that it writes to.
    if operator.schema().returns().is_empty() {
        for (_, written) in operator.schema().written_arguments(&values) {
            outputs.extend(written.tensors().iter().cloned());
        }
    }
    Ok(outputs)
}

static POOLS: LazyLock<HashMap<(String, DType), Vec<Scalar>>> = LazyLock::new(|| {
    let pool = |line: &str| {
        let [name, dtype, numbers] = line.split(' ').collect::<Vec<_>>().try_into().unwrap();
        (
            (name.to_owned(), dtype_named(dtype)),
            scalars(numbers, dtype_named(dtype)),
        )
    };
    recording::read("inputs").lines().map(pool).collect()
});

/// Reads elements of `dtype`. A complex one is two numbers.
pub fn scalars(numbers: &str, dtype: DType) -> Vec<Scalar> {
    match category(dtype) {
        Category::Complex => {
            let complex = |pair: &[f64]| Scalar::Complex(Complex64::new(pair[0], pair[1]));
            list(numbers).chunks(2).map(complex).collect()
        }
        Category::Float => list(numbers).into_iter().map(Scalar::Float).collect(),
        _ => list(numbers).into_iter().map(Scalar::Int).collect(),
    }
}

pub fn list<T: FromStr<Err: fmt::Debug>>(text: &str) -> Vec<T> {
    text.split(',')
        .filter(|item| !item.is_empty())
        .map(|item| item.parse().unwrap())
        .collect()
}

fn scalar(text: &str) -> Scalar {
    match text {
        "True" | "False" => Scalar::Bool(text == "True"),
        _ if text.contains(',') => scalars(text, DType::C128)[0],
        _ => text
            .parse()
            .map_or_else(|_| Scalar::Float(text.parse().unwrap()), Scalar::Int),
    }
}

/// Returns the name of a dtype in the recordings, such as `bf16`.
pub fn short_name(dtype: DType) -> String {
    format!("{dtype:?}").to_lowercase()
}

fn dtype_named(name: &str) -> DType {
    static NAMED: LazyLock<HashMap<String, DType>> = LazyLock::new(|| {
        DType::ALL
            .iter()
            .map(|&dtype| (short_name(dtype), dtype))
            .collect()
    });
    NAMED[name]
}
