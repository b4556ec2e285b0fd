//! Writing Rust for the declarations.

use crate::declaration::{Argument, Declaration, Type, Variant};

/// Writes the list of schemas, and a type that implements `Signature` for each entry of the table.
pub fn signatures(declarations: &[Declaration]) -> String {
    let schemas = list(declarations, |d| {
        format!("{:?}", format!("aten::{}", d.schema))
    });
    let mut code = format!("pub const SCHEMAS: &[&str] = &[{schemas}];\n");
    let entries = declarations
        .iter()
        .enumerate()
        .filter(|(_, d)| d.variant == Variant::Declared);
    for (
        index,
        Declaration {
            rust_name,
            arguments,
            returns,
            ..
        },
    ) in entries
    {
        let variant = |wanted| {
            let mut variants = declarations[index + 1..]
                .iter()
                .take_while(|d| d.variant != Variant::Declared);
            variants
                .position(|d| d.variant == wanted)
                .map(|place| index + 1 + place)
        };
        let (in_place, out) = (variant(Variant::InPlace), variant(Variant::Out));
        let types = list(arguments, |argument| {
            kernel_type(argument).replace('&', "&'a ")
        });
        let values = list(0..arguments.len(), |position| {
            format!("argument(args, {position})?")
        });
        code += &format!(
            "
pub struct r#{rust_name};
impl Signature for r#{rust_name} {{
    const INDEX: usize = {index};
    const IN_PLACE: Option<usize> = {in_place:?};
    const OUT: Option<usize> = {out:?};
    type Args<'a> = ({types});
    type Output = {returns};
    fn unpack<'a>(args: &[Value<'a>]) -> Result<Self::Args<'a>> {{
        Ok(({values}))
    }}
}}
"
        );
    }
    code
}

/// Writes a list with an `Entry` for each declaration.
pub fn entries(declarations: &[Declaration]) -> String {
    let entry = |declaration: &Declaration| {
        let Declaration {
            doc,
            schema,
            arguments,
            variant,
            ..
        } = declaration;
        let (schema, doc) = (format!("aten::{schema}"), doc.trim());
        let number = arguments
            .iter()
            .find(|a| a.ty == Type::TensorOrNumber)
            .map(|a| &a.name);
        let is_function = declaration.is_python_function && *variant != Variant::InPlace;
        let has_self = arguments.iter().any(|argument| argument.name == "self");
        let is_method = declaration.is_python_method && has_self && *variant != Variant::Out;
        format!(
            "Entry {{ schema: {schema:?}, doc: {doc:?}, number: {number:?}, \
             is_function: {is_function}, is_method: {is_method} }}"
        )
    };
    format!("&[{}]", list(declarations, entry))
}

/// Writes the methods of `Tensor`.
pub fn methods(declarations: &[Declaration]) -> String {
    let mut code = String::from("impl Tensor {");
    for (index, declaration) in declarations.iter().enumerate() {
        if !declaration.is_rust_method {
            continue;
        }
        code += &method(index, declaration, false);
        if declaration
            .arguments
            .iter()
            .any(|argument| argument.default.is_some())
        {
            code += &method(index, declaration, true);
        }
    }
    code + "}\n"
}

fn method(index: usize, declaration: &Declaration, takes_all: bool) -> String {
    let Declaration {
        doc,
        schema,
        rust_name,
        arguments,
        returns,
        variant,
        ..
    } = declaration;
    let with = if takes_all { "_with" } else { "" };
    // As in PyTorch, the name of whatever writes to `self` ends in an underscore.
    let (name, note) = match (variant, rust_name.strip_suffix('_')) {
        (Variant::Declared, None) => (format!("{rust_name}{with}"), ""),
        (Variant::Declared, Some(stem)) => (format!("{stem}{with}_"), ""),
        (Variant::InPlace, _) => (
            format!("{rust_name}{with}_"),
            " The result overwrites `self`.",
        ),
        (Variant::Out, _) => (
            format!("{rust_name}_out{with}"),
            " The result overwrites `out`.",
        ),
    };
    let is_given = |argument: &&Argument| takes_all || argument.default.is_none();
    let mut given: Vec<_> = arguments.iter().filter(is_given).collect();
    given.sort_by_key(|argument| argument.name != "self");
    let parameters = list(given, parameter);
    let lifetime = if parameters.contains("'a") {
        "<'a>"
    } else {
        ""
    };
    let values = list(arguments, |a| {
        if is_given(&a) {
            given_value(a)
        } else {
            default_value(a)
        }
    });
    format!(
        "
    ///{doc}{note}
    ///
    /// `{schema}`
    pub fn r#{name}{lifetime}({parameters}) -> Result<{returns}> {{
        call({index}, &[{values}])
    }}
"
    )
}

/// The type that a kernel receives.
fn kernel_type(argument: &Argument) -> String {
    let ty = match argument.ty {
        Type::Tensor | Type::TensorOrNumber => "&Tensor",
        Type::Scalar => "Scalar",
        Type::Int => "i64",
        Type::Ints => "&[i64]",
        Type::Bools(name) | Type::Plain(name) => name,
    };
    if argument.optional {
        format!("Option<{ty}>")
    } else {
        ty.to_owned()
    }
}

/// The parameter that a caller fills, as lenient as Python's.
fn parameter(argument: &Argument) -> String {
    let ty = match argument.ty {
        _ if argument.name == "self" => return "&self".to_owned(),
        Type::Tensor if argument.optional => kernel_type(argument),
        Type::Scalar if argument.optional => "impl OptionalScalar".to_owned(),
        _ if argument.optional => {
            format!("impl Into<{}>", kernel_type(argument).replace('&', "&'a "))
        }
        Type::TensorOrNumber => "impl TensorOrNumber".to_owned(),
        Type::Scalar => "impl Into<Scalar>".to_owned(),
        Type::Int => "impl Int".to_owned(),
        Type::Ints => "impl IntList".to_owned(),
        Type::Tensor | Type::Bools(_) | Type::Plain(_) => kernel_type(argument),
    };
    format!("r#{}: {ty}", argument.name)
}

fn given_value(
    Argument {
        name, ty, optional, ..
    }: &Argument,
) -> String {
    let name = if name == "self" {
        name.clone()
    } else {
        format!("r#{name}")
    };
    match ty {
        Type::Tensor => format!("Value::from({name})"),
        Type::Bools(_) => format!("Value::Bools(&{name})"),
        Type::Scalar if *optional => format!("Value::from({name}.to_optional())"),
        _ if *optional => format!("Value::from({name}.into())"),
        Type::TensorOrNumber => format!("Value::Tensor(&*{name}.to_tensor()?)"),
        Type::Scalar => format!("Value::Scalar({name}.into())"),
        Type::Int => format!("Value::Int({name}.to_i64())"),
        Type::Ints => format!("Value::Ints(&{name}.to_ints())"),
        Type::Plain(_) => format!("Value::from({name})"),
    }
}

fn default_value(argument: &Argument) -> String {
    match (argument.ty, argument.default.as_deref().unwrap_or("None")) {
        (_, "None") => "Value::None".to_owned(),
        (_, "contiguous_format") => "Value::from(MemoryFormat::Contiguous)".to_owned(),
        (_, "long") => "Value::DType(DType::I64)".to_owned(),
        (_, "Mean") => "Value::Int(1)".to_owned(),
        (Type::Scalar, truth @ ("True" | "False")) => {
            format!("Value::Scalar(Scalar::Bool({}))", truth.to_lowercase())
        }
        (Type::Plain("&str"), text) => format!("Value::Str({:?})", text.trim_matches(['"', '\''])),
        (Type::Scalar, number) => format!("Value::Scalar(Scalar::from({number}))"),
        (Type::Int, number) => format!("Value::Int({number})"),
        (Type::Ints, numbers) => format!("Value::Ints(&[{}])", numbers.trim_matches(['[', ']'])),
        (Type::Plain("f64"), number) => format!("Value::Float(f64::from({number}))"),
        (Type::Plain("bool"), truth) => format!("Value::Bool({})", truth.to_lowercase()),
        (_, literal) => format!("Value::from({literal})"),
    }
}

fn list<T>(items: impl IntoIterator<Item = T>, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(", ")
}
