//! Writing what kernels and the Python bindings need to know about each operator.

use crate::parameter::{Parameter, list};
use crate::table::Declaration;
use crate::tags::{OutDtype, Variant};

/// Writes the list of schemas, and a type that implements `Signature` for each entry of the table.
pub fn types(declarations: &[Declaration]) -> String {
    let schemas = list(declarations, |it| format!("{:?}", it.schema.to_string()));
    let mut code = format!("pub const SCHEMAS: &[&str] = &[{schemas}];\n");
    for (index, declaration) in declarations.iter().enumerate() {
        if declaration.variant != Variant::Declared {
            continue;
        }
        let name = &declaration.rust_name;
        let returns = &declaration.returns;
        let in_place = find_variant(declarations, index, Variant::InPlace);
        let out = find_variant(declarations, index, Variant::Out);
        let types = list(&declaration.parameters, Parameter::kernel_type);
        let positions = 0..declaration.parameters.len();
        let values = list(positions, |position| format!("argument(args, {position})?"));
        code += &format!(
            "
pub struct r#{name};
impl Signature for r#{name} {{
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

/// Returns the index of a variant of the operator that is declared at `index`.
fn find_variant(declarations: &[Declaration], index: usize, wanted: Variant) -> Option<usize> {
    (index + 1..declarations.len())
        .take_while(|&next| declarations[next].variant != Variant::Declared)
        .find(|&next| declarations[next].variant == wanted)
}

/// Writes a list with an `Entry` for each declaration.
pub fn entries(declarations: &[Declaration], first_of_long_tail: usize) -> String {
    let entries = list(declarations.iter().enumerate(), |(index, declaration)| {
        entry(declaration, index >= first_of_long_tail)
    });
    format!("&[{entries}]")
}

fn entry(declaration: &Declaration, is_long_tail: bool) -> String {
    let tags = &declaration.tags;
    let schema = declaration.schema.to_string();
    let name = declaration.schema.full_name();
    let doc = &declaration.doc;
    let number = &tags.number;
    let has_self = declaration.parameters.iter().any(Parameter::is_self);
    let is_function = !tags.lacks_python_function && declaration.variant != Variant::InPlace;
    let is_method = !tags.lacks_python_method && has_self && declaration.variant != Variant::Out;
    let aliases = &tags.aliases;
    let has_inplace_view = tags.has_inplace_view;
    let is_out = declaration.variant == Variant::Out;
    format!(
        "Entry {{ name: {name:?}, schema: {schema:?}, doc: {doc:?}, number: {number:?}, \
         aliases: &{aliases:?}, has_inplace_view: {has_inplace_view}, is_out: {is_out}, \
         is_function: {is_function}, is_method: {is_method}, is_long_tail: {is_long_tail} }}"
    )
}

/// Writes a list with a `Variant` for each in-place and `out` variant.
pub fn variants(declarations: &[Declaration]) -> String {
    let mut code = String::new();
    let mut declared = 0;
    for (index, declaration) in declarations.iter().enumerate() {
        if declaration.variant == Variant::Declared {
            declared = index;
            continue;
        }
        let parameters = &declaration.parameters;
        let out_count = parameters.len() - declarations[declared].parameters.len();
        let place = |name: &str| parameters.iter().position(|it| it.name == name);
        let rule = match (declaration.tags.out_dtype, place("dtype")) {
            (OutDtype::Argument, Some(dtype)) => {
                format!(
                    "Argument {{ dtype: {dtype}, device: {:?} }}",
                    place("device")
                )
            }
            (rule, _) => format!("{rule:?}"),
        };
        code += &format!(
            "Variant {{ index: {index}, declared: {declared}, out_count: {out_count}, \
             rule: OutDtype::{rule} }},"
        );
    }
    format!("&[{code}]")
}
