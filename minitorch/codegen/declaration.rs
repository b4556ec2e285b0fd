//! Reading the operator table.

/// The type of an argument.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Tensor,
    /// A tensor for which a caller may pass a plain number.
    TensorOrNumber,
    Scalar,
    Int,
    Ints,
    /// An array of booleans, with its Rust name.
    Bools(&'static str),
    /// One that Rust callers pass as it is, with its Rust name.
    Plain(&'static str),
}

#[derive(Clone)]
pub struct Argument {
    pub name: String,
    pub ty: Type,
    pub optional: bool,
    pub default: Option<String>,
}

/// Where an operator puts its result.
#[derive(Clone, Copy, PartialEq)]
pub enum Variant {
    /// As the table has it.
    Declared,
    InPlace,
    Out,
}

/// One operator. An entry's `inplace` and `out` variants follow it.
#[derive(Clone)]
pub struct Declaration {
    pub doc: String,
    pub schema: String,
    pub rust_name: String,
    pub arguments: Vec<Argument>,
    /// The Rust type of the result.
    pub returns: &'static str,
    pub variant: Variant,
    pub is_rust_method: bool,
    pub is_python_function: bool,
    pub is_python_method: bool,
}

/// Returns the declarations, or the number of a faulty line and what is wrong with it.
pub fn parse_table(table: &str) -> Result<Vec<Declaration>, (usize, String)> {
    let mut declarations = Vec::new();
    let mut doc = String::new();
    for (line, number) in table
        .trim_start_matches('\u{feff}')
        .lines()
        .map(str::trim)
        .zip(1..)
    {
        if let Some(text) = line.strip_prefix("///") {
            doc += text;
        } else if !line.is_empty() && !line.starts_with('#') {
            let entry = parse_entry(line, std::mem::take(&mut doc));
            declarations.extend(entry.map_err(|problem| (number, problem))?);
        }
    }
    Ok(declarations)
}

fn parse_entry(line: &str, doc: String) -> Result<Vec<Declaration>, String> {
    const FORM: &str = "expected `name.overload(Type argument, ...) -> Tensor; tags`";
    let (schema, tags) = line.split_once(';').unwrap_or((line, ""));
    let (full_name, rest) = schema.split_once('(').ok_or(FORM)?;
    let (list, results) = rest.split_once(") -> ").ok_or(FORM)?;
    let returns = match (results.trim(), results.matches("Tensor").count()) {
        (results, 1) if results.ends_with("[]") => "Vec<Tensor>",
        ("()", _) => "()",
        ("bool", _) => "bool",
        ("int" | "SymInt", _) => "i64",
        (_, 1) => "Tensor",
        (_, 2) => "(Tensor, Tensor)",
        (_, 3) => "(Tensor, Tensor, Tensor)",
        (_, 4) => "(Tensor, Tensor, Tensor, Tensor)",
        _ => return Err("expected up to four tensors, a list, `bool` or `int`".to_owned()),
    };
    let name = full_name.split('.').next().unwrap_or(full_name);
    let arguments = split_arguments(list)
        .map(str::trim)
        .filter(|&text| text != "*" && !text.is_empty())
        .map(parse_argument);
    let mut declared = Declaration {
        doc,
        schema: schema.to_owned(),
        rust_name: name.to_owned(),
        arguments: arguments.collect::<Result<_, _>>()?,
        returns,
        variant: Variant::Declared,
        is_rust_method: true,
        is_python_function: true,
        is_python_method: true,
    };

    let mut variants = Vec::new();
    for tag in tags.split_whitespace() {
        match tag.split_once('=').unwrap_or((tag, "")) {
            ("as", rust_name) => declared.rust_name = rust_name.to_owned(),
            ("numbers", name) => {
                let name = if name.is_empty() { "other" } else { name };
                let argument = declared.arguments.iter_mut().find(|a| a.name == name);
                argument.ok_or(format!("no argument is named `{name}`"))?.ty = Type::TensorOrNumber;
            }
            ("function" | "method" | "hidden", "") => {
                declared.is_python_function = tag == "function";
                declared.is_python_method = tag == "method";
            }
            ("no_rust", "") => declared.is_rust_method = false,
            ("inplace", "") => {
                let list = list.replacen("Tensor self", "Tensor(a!) self", 1);
                let full_name = full_name.replacen(name, &format!("{name}_"), 1);
                variants.push((
                    Variant::InPlace,
                    format!("{full_name}({list}) -> Tensor(a!)"),
                ));
            }
            ("out", "") => {
                let star = if list.contains('*') { "" } else { ", *" };
                let overload = if full_name == name { ".out" } else { "_out" };
                let schema =
                    format!("{full_name}{overload}({list}{star}, Tensor(a!) out) -> Tensor(a!)");
                variants.push((Variant::Out, schema));
            }
            _ => {
                return Err(format!(
                    "unknown tag `{tag}`; README.md beside this file lists the tags"
                ));
            }
        }
    }

    let mut declarations = vec![declared.clone()];
    for (variant, schema) in variants {
        let mut declaration = Declaration {
            schema,
            variant,
            ..declared.clone()
        };
        if variant == Variant::Out {
            declaration.arguments.push(parse_argument("Tensor out")?);
        }
        declarations.push(declaration);
    }
    Ok(declarations)
}

/// Splits at each comma that is outside a default's brackets.
fn split_arguments(list: &str) -> impl Iterator<Item = &str> {
    let mut is_in_brackets = false;
    list.split(move |c| {
        is_in_brackets = c == '[' || (is_in_brackets && c != ']');
        c == ',' && !is_in_brackets
    })
}

fn parse_argument(text: &str) -> Result<Argument, String> {
    let text = text.replace(" -> *", "");
    let (ty, rest) = text
        .split_once(' ')
        .ok_or(format!("expected `Type name`, not `{text}`"))?;
    let (name, default) = rest
        .split_once('=')
        .map_or((rest, None), |(n, d)| (n, Some(d)));
    let optional = ty.ends_with('?');
    let ty = match ty.trim_end_matches('?') {
        list if list.starts_with("Tensor") && list.ends_with("[]") => Type::Plain("&[Tensor]"),
        one if one == "Tensor" || one.starts_with("Tensor(") => Type::Tensor,
        "bool[2]" => Type::Bools("[bool; 2]"),
        "bool[3]" => Type::Bools("[bool; 3]"),
        "bool[4]" => Type::Bools("[bool; 4]"),
        "Scalar" => Type::Scalar,
        "int" | "SymInt" => Type::Int,
        list if list.starts_with("int[") || list.starts_with("SymInt[") => Type::Ints,
        "float" => Type::Plain("f64"),
        "bool" => Type::Plain("bool"),
        "str" => Type::Plain("&str"),
        "ScalarType" => Type::Plain("DType"),
        "Device" => Type::Plain("Device"),
        "MemoryFormat" => Type::Plain("MemoryFormat"),
        other => {
            return Err(format!(
                "unknown type `{other}`; see codegen/declaration.rs"
            ));
        }
    };
    // Only a single tensor can be the `self` of a method.
    let is_list_named_self = name == "self" && ty != Type::Tensor;
    Ok(Argument {
        name: if is_list_named_self { "input" } else { name }.to_owned(),
        ty,
        optional,
        default: default.map(str::to_owned),
    })
}
