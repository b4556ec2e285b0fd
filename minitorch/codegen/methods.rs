//! Writing the methods of `Tensor`, and the builders that take named options.

use crate::parameter::{Kind, Parameter, list};
use crate::table::Declaration;
use crate::tags::Variant;

/// Writes `name` for each operator, and `name_with` for each that has defaults.
pub fn methods(declarations: &[Declaration]) -> String {
    let mut code = String::from("impl Tensor {");
    for (index, declaration) in declarations.iter().enumerate() {
        if declaration.tags.lacks_rust_method {
            continue;
        }
        code += &method(index, declaration, false);
        if declaration.parameters.iter().any(|it| it.default.is_some()) {
            code += &method(index, declaration, true);
        }
    }
    code + "}\n"
}

fn method(index: usize, declaration: &Declaration, takes_all: bool) -> String {
    let is_given = |parameter: &Parameter| takes_all || parameter.default.is_none();
    let name = method_name(declaration, if takes_all { "_with" } else { "" });
    let doc = documentation(declaration);
    let signature = signature(declaration, is_given, Parameter::caller_type);
    // A call that borrows nothing for longer than itself needs no named lifetime.
    let (lifetime, signature) = if signature.contains("<&'a") {
        ("<'a>", signature)
    } else {
        ("", signature.replace("&'a ", "&"))
    };
    let returns = &declaration.returns;
    let values = list(&declaration.parameters, |parameter| {
        if is_given(parameter) {
            parameter.given_value()
        } else {
            parameter.default_value()
        }
    });
    format!(
        "
    {doc}
    pub fn r#{name}{lifetime}({signature}) -> Result<{returns}> {{
        call({index}, &[{values}])
    }}
"
    )
}

/// Writes `name_options` for each operator that has options, and the builder that it returns.
pub fn options(declarations: &[Declaration]) -> String {
    let mut constructors = String::new();
    let mut builders = String::new();
    for (index, declaration) in declarations.iter().enumerate() {
        let has_options = declaration.parameters.iter().any(Parameter::is_option);
        if !has_options || declaration.tags.lacks_rust_method {
            continue;
        }
        match declaration.variant {
            Variant::Declared => builders += &builder(declaration),
            // It has the same arguments as its entry, and so shares that entry's builder.
            Variant::InPlace => {}
            Variant::Out => continue,
        }
        constructors += &constructor(index, declaration);
    }
    format!("impl Tensor {{{constructors}}}\n{builders}")
}

/// These functions are `#[inline]` so that no machine code is made for those that nobody calls.
fn constructor(index: usize, declaration: &Declaration) -> String {
    let name = method_name(declaration, "_options");
    let doc = documentation(declaration);
    let builder = builder_name(declaration);
    let signature = signature(declaration, |it| !it.is_option(), option_type);
    let arguments = list(&declaration.parameters, |parameter| {
        if parameter.is_option() {
            format!("Held::Value({})", parameter.default_value())
        } else {
            held_value(parameter)
        }
    });
    format!(
        "
    {doc}
    #[inline]
    pub fn r#{name}<'a>({signature}) -> {builder}<'a> {{
        {builder}({index}, [{arguments}])
    }}
"
    )
}

fn builder(declaration: &Declaration) -> String {
    let name = builder_name(declaration);
    let schema = &declaration.schema;
    let count = declaration.parameters.len();
    let returns = &declaration.returns;
    let mut setters = String::new();
    for (position, parameter) in declaration.parameters.iter().enumerate() {
        if parameter.is_option() {
            setters += &setter(position, parameter);
        }
    }
    format!(
        "
/// The named options of `{schema}`.
#[derive(Debug)]
#[must_use = \"the operator does not run until you add `.call()`\"]
pub struct {name}<'a>(usize, [Held<'a>; {count}]);

impl<'a> {name}<'a> {{{setters}
    /// Calls the operator.
    #[inline]
    pub fn call(self) -> Result<{returns}> {{
        call_held(self.0, &self.1)
    }}
}}
"
    )
}

fn setter(position: usize, parameter: &Parameter) -> String {
    let name = &parameter.name;
    let ty = option_type(parameter);
    let value = held_value(parameter);
    format!(
        "
    /// Sets `{name}`.
    #[inline]
    pub fn r#{name}(mut self, r#{name}: {ty}) -> Self {{
        self.1[{position}] = {value};
        self
    }}
"
    )
}

/// Returns the type that a builder takes. An option that is left out is `None`, so no `Some` is needed.
fn option_type(parameter: &Parameter) -> String {
    match parameter.kind {
        Kind::Tensor if parameter.is_optional => "impl Into<Option<&'a Tensor>>".to_owned(),
        Kind::Ints(_) => "impl IntList".to_owned(),
        _ => parameter.caller_type(),
    }
}

/// Returns an expression that makes a `Held` from an [`option_type`].
fn held_value(parameter: &Parameter) -> String {
    let name = parameter.identifier();
    match parameter.kind {
        Kind::Tensor if parameter.is_optional => format!("Held::Value(Value::from({name}.into()))"),
        Kind::TensorOrNumber => format!("Held::Tensor({name}.to_tensor().map(Cow::into_owned))"),
        Kind::Ints(_) => format!("Held::Ints({name}.to_ints())"),
        Kind::Bools(_) => format!("Held::Bools(SmallVec::from_slice(&{name}))"),
        _ => format!("Held::Value({})", parameter.given_value()),
    }
}

/// Returns the parameters that `is_given` accepts, with `self` first.
fn signature(
    declaration: &Declaration,
    is_given: impl Fn(&Parameter) -> bool,
    type_of: fn(&Parameter) -> String,
) -> String {
    let mut written = Vec::new();
    for parameter in declaration.parameters.iter().filter(|it| is_given(it)) {
        if parameter.is_self() {
            written.insert(0, "&'a self".to_owned());
        } else {
            written.push(format!(
                "{}: {}",
                parameter.identifier(),
                type_of(parameter)
            ));
        }
    }
    written.join(", ")
}

/// As in PyTorch, the name of whatever writes to `self` ends in an underscore.
fn method_name(declaration: &Declaration, suffix: &str) -> String {
    let name = &declaration.rust_name;
    match (declaration.variant, name.strip_suffix('_')) {
        (Variant::Declared, None) => format!("{name}{suffix}"),
        (Variant::Declared, Some(stem)) => format!("{stem}{suffix}_"),
        (Variant::InPlace, _) => format!("{name}{suffix}_"),
        (Variant::Out, _) => format!("{name}_out{suffix}"),
    }
}

/// Returns `MaxPool2dOptions` for `max_pool2d`, and `UniformInPlaceOptions` for `uniform_`.
fn builder_name(declaration: &Declaration) -> String {
    let rust_name = &declaration.rust_name;
    let mut name = String::new();
    if rust_name.starts_with('_') {
        name += "Internal";
    }
    for word in rust_name.split('_').filter(|word| !word.is_empty()) {
        name += &word[..1].to_uppercase();
        name += &word[1..];
    }
    if rust_name.ends_with('_') {
        name += "InPlace";
    }
    name + "Options"
}

fn documentation(declaration: &Declaration) -> String {
    let note = match declaration.variant {
        Variant::Declared => "",
        Variant::InPlace => " The result overwrites `self`.",
        Variant::Out => " The result overwrites `out`.",
    };
    let Declaration { doc, schema, .. } = declaration;
    format!("/// {doc}{note}\n    ///\n    /// `{schema}`")
}
