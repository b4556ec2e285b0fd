//! The Rust types and expressions that stand for a schema's arguments and results.

use crate::schema::{Argument, Constant, Literal, Return, Type};

/// The type of an argument, apart from its `?`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Tensor,
    /// A tensor for which a caller may pass a plain number.
    TensorOrNumber,
    Scalar,
    Int,
    /// A list of integers, with its length if the schema gives one.
    Ints(Option<u8>),
    Bools(u8),
    /// One that Rust callers pass as it is, with its Rust name.
    Plain(&'static str),
}

/// One argument, as Rust sees it.
#[derive(Debug)]
pub struct Parameter {
    pub name: String,
    pub kind: Kind,
    pub is_optional: bool,
    pub default: Option<Literal>,
}

impl Parameter {
    pub fn new(argument: &Argument) -> Result<Self, String> {
        let declared = &argument.kind.ty;
        let (ty, is_optional) = match declared {
            Type::Optional(inner) => (&**inner, true),
            ty => (ty, false),
        };
        let kind = match ty {
            Type::Tensor => Kind::Tensor,
            Type::Scalar => Kind::Scalar,
            Type::Int | Type::SymInt => Kind::Int,
            Type::Float => Kind::Plain("f64"),
            Type::Bool => Kind::Plain("bool"),
            Type::Str => Kind::Plain("&'a str"),
            Type::DType => Kind::Plain("DType"),
            Type::Device => Kind::Plain("Device"),
            Type::MemoryFormat => Kind::Plain("MemoryFormat"),
            Type::List(item, length) if item.is_integer() => Kind::Ints(*length),
            Type::List(item, _) if **item == Type::Tensor => Kind::Plain("&'a [Tensor]"),
            Type::List(item, _) if **item == Type::Float => Kind::Plain("&'a [f64]"),
            Type::List(item, Some(length)) if **item == Type::Bool && !is_optional => {
                Kind::Bools(*length)
            }
            Type::Capsule => {
                return Err("a method cannot take a `Capsule`.\n\
                            Define this operator with `Dispatcher::define`."
                    .to_owned());
            }
            Type::List(..) | Type::Optional(_) => {
                return Err(format!(
                    "the dispatcher cannot carry a `{declared}`.\n\
                     Expected a list to hold tensors, integers, floats or a fixed number of booleans."
                ));
            }
        };
        // Only a single tensor can be the `self` of a method.
        let name = match argument.name.as_str() {
            "self" if *declared != Type::Tensor => "input",
            name => name,
        };
        Ok(Self {
            name: name.to_owned(),
            kind,
            is_optional,
            default: argument.default.clone(),
        })
    }

    pub fn is_self(&self) -> bool {
        self.name == "self"
    }

    /// Returns whether a caller who uses named options may leave it out.
    pub fn is_option(&self) -> bool {
        self.is_optional || self.default.is_some()
    }

    /// Returns the name as Rust must write it, since it may be a keyword such as `type`, or `A`.
    pub fn identifier(&self) -> String {
        if self.is_self() {
            self.name.clone()
        } else {
            format!("r#{}", self.name.to_lowercase())
        }
    }

    /// Returns the type that a kernel receives. References have the lifetime `'a`.
    pub fn kernel_type(&self) -> String {
        let ty = match self.kind {
            Kind::Tensor | Kind::TensorOrNumber => "&'a Tensor",
            Kind::Scalar => "Scalar",
            Kind::Int => "i64",
            Kind::Ints(_) => "&'a [i64]",
            Kind::Bools(length) => &format!("[bool; {length}]"),
            Kind::Plain(name) => name,
        };
        if self.is_optional {
            format!("Option<{ty}>")
        } else {
            ty.to_owned()
        }
    }

    /// Returns the type that a caller passes, which is as lenient as Python's.
    pub fn caller_type(&self) -> String {
        match self.kind {
            Kind::Tensor => self.kernel_type(),
            Kind::Scalar if self.is_optional => "impl OptionalScalar".to_owned(),
            _ if self.is_optional => format!("impl Into<{}>", self.kernel_type()),
            Kind::TensorOrNumber => "impl TensorOrNumber".to_owned(),
            Kind::Scalar => "impl Into<Scalar>".to_owned(),
            Kind::Int => "impl Int".to_owned(),
            Kind::Ints(_) => "impl IntList".to_owned(),
            Kind::Bools(_) | Kind::Plain(_) => self.kernel_type(),
        }
    }

    /// Returns an expression that makes a `Value` from what the caller passed.
    pub fn given_value(&self) -> String {
        let name = self.identifier();
        match self.kind {
            Kind::Tensor => format!("Value::from({name})"),
            Kind::Scalar if self.is_optional => format!("Value::from({name}.to_optional())"),
            _ if self.is_optional => format!("Value::from({name}.into())"),
            Kind::TensorOrNumber => format!("Value::Tensor(&*{name}.to_tensor()?)"),
            Kind::Scalar => format!("Value::Scalar({name}.into())"),
            Kind::Int => format!("Value::Int({name}.to_i64())"),
            Kind::Ints(_) => format!("Value::Ints(&{name}.to_ints())"),
            Kind::Bools(_) => format!("Value::Bools(&{name})"),
            Kind::Plain(_) => format!("Value::from({name})"),
        }
    }

    /// Returns an expression for the `Value` that stands in if the caller leaves it out.
    pub fn default_value(&self) -> String {
        let literal = self.default.as_ref().unwrap_or(&Literal::None);
        let variant = match (literal, self.kind) {
            (Literal::None, _) => "None",
            (Literal::Bool(truth), Kind::Scalar) => &format!("Scalar(Scalar::Bool({truth}))"),
            (Literal::Bool(truth), _) => &format!("Bool({truth})"),
            (Literal::Int(number), Kind::Scalar) => &format!("Scalar(Scalar::Int({number}))"),
            (Literal::Int(number), Kind::Int) => &format!("Int({number})"),
            (Literal::Int(number), Kind::Ints(length)) => {
                &format!("Ints(&[{number}; {}])", length.unwrap_or(1))
            }
            (Literal::Int(number), _) => &format!("Float({number}.0)"),
            (Literal::Float(number), Kind::Scalar) => &format!("Scalar(Scalar::Float({number:?}))"),
            (Literal::Float(number), _) => &format!("Float({number:?})"),
            (Literal::Str(text), _) => &format!("Str({text:?})"),
            (Literal::Ints(numbers), _) => &format!("Ints(&{numbers:?})"),
            (Literal::Constant(Constant::Long), _) => "DType(DType::I64)",
            (Literal::Constant(Constant::Float), _) => "DType(DType::F32)",
            (Literal::Constant(Constant::ContiguousFormat), _) => {
                "MemoryFormat(MemoryFormat::Contiguous)"
            }
        };
        format!("Value::{variant}")
    }
}

/// Returns the Rust type of an operator's results.
pub fn result_type(returns: &[Return]) -> Result<String, String> {
    let types: Vec<&Type> = returns.iter().map(|result| &result.kind.ty).collect();
    let name = match types[..] {
        [Type::Tensor] => "Tensor",
        [Type::Bool] => "bool",
        [Type::Int | Type::SymInt] => "i64",
        [Type::Float] => "f64",
        [Type::Scalar] => "Scalar",
        [Type::List(item, _)] if **item == Type::Tensor => "Vec<Tensor>",
        _ if types.len() <= 5 && types.iter().all(|&ty| *ty == Type::Tensor) => {
            &format!("({})", vec!["Tensor"; types.len()].join(", "))
        }
        _ => {
            let problem = "the dispatcher cannot carry these results.\n\
                           Expected up to five tensors, one `Tensor[]` or one number.";
            return Err(problem.to_owned());
        }
    };
    Ok(name.to_owned())
}

/// Writes each of `items`, with commas between them.
pub fn list<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}
