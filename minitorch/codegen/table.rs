//! Reading the operator table: each line is a schema, and perhaps some tags.

use std::collections::HashMap;
use std::mem;

use crate::parameter::{Kind, Parameter, result_type};
use crate::schema::cursor::SyntaxError;
use crate::schema::{BOOTSTRAP, FunctionSchema};
use crate::tags::{OutDtype, Tags, Variant, parse_tags};

/// One operator. An entry's `inplace` and `out` variants follow it.
#[derive(Debug)]
pub struct Declaration {
    pub doc: String,
    pub schema: FunctionSchema,
    pub rust_name: String,
    pub parameters: Vec<Parameter>,
    /// The Rust type of the result.
    pub returns: String,
    pub variant: Variant,
    pub tags: Tags,
}

/// The declarations that have been read so far.
#[derive(Debug, Default)]
pub struct Table {
    pub declarations: Vec<Declaration>,
    /// A message for each entry that was left out. It begins with the file and the line.
    pub problems: Vec<String>,
    /// The file and line that took each operator's name, and each Rust name.
    places: HashMap<String, String>,
}

impl Table {
    /// Adds the entries of the file at `path`, which holds `text`.
    pub fn read(&mut self, path: &str, text: &str) {
        let mut doc = String::new();
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            let line = line.trim();
            if let Some(sentence) = line.strip_prefix("///") {
                doc += sentence;
            } else if !line.is_empty() && !line.starts_with('#') {
                let place = format!("{path}:{number}");
                if let Err(problem) = self.add_entry(line, &mem::take(&mut doc), &place) {
                    self.problems.push(format!("{place}: {problem}"));
                }
            }
        }
    }

    fn add_entry(&mut self, line: &str, doc: &str, place: &str) -> Result<(), String> {
        let (text, tags) = line.split_once(';').unwrap_or((line, ""));
        let tags = parse_tags(tags)?;
        let declared = parse_schema(text.trim_end())?;
        let rust_name = tags.rust_name.as_ref().unwrap_or(&declared.name);
        let has_dtype = declared.arguments.iter().any(|it| it.name == "dtype");
        if tags.out_dtype == OutDtype::Argument && !has_dtype {
            return Err("`out=dtype` needs an argument `dtype`.\nUse `out`.".to_owned());
        }

        let mut variants = Vec::new();
        for &variant in [Variant::Declared].iter().chain(&tags.variants) {
            let schema = schema_of(variant, &declared)?;
            self.claim(schema.full_name(), place, "Remove one of the two entries.")?;
            variants.push(Declaration {
                doc: doc.trim().to_owned(),
                rust_name: rust_name.clone(),
                parameters: parameters(&schema, &tags)?,
                returns: result_type(&schema.returns)?,
                schema,
                variant,
                tags: tags.clone(),
            });
        }
        let remedy = "Rust has no overloads, so give this one another name with `; as=NAME`.";
        self.claim(rust_name.clone(), place, remedy)?;
        self.declarations.extend(variants);
        Ok(())
    }

    fn claim(&mut self, name: String, place: &str, remedy: &str) -> Result<(), String> {
        if let Some(earlier) = self.places.get(&name) {
            return Err(format!("`{name}` is declared at {earlier} too.\n{remedy}"));
        }
        self.places.insert(name, place.to_owned());
        Ok(())
    }
}

fn parse_schema(text: &str) -> Result<FunctionSchema, String> {
    // These come along when a schema is copied from PyTorch, or from a Rust file.
    for prefix in ["- func:", "aten::", "mine::", "\""] {
        if text.starts_with(prefix) {
            return Err(format!(
                "the entry begins with `{prefix}`.\nExpected it to begin with the operator's name."
            ));
        }
    }
    if text.starts_with("//") {
        return Err(
            "`//` begins no comment here.\nUse `#`, or `///` for documentation.".to_owned(),
        );
    }
    let schema = BOOTSTRAP.parse(&format!("aten::{text}"));
    let schema = schema.map_err(without_namespace)?;
    // Without its `;`, a tag would pass for the name of the result.
    if let [only] = &schema.returns[..]
        && let Some(name) = &only.name
        && !text.ends_with(')')
        && parse_tags(name).is_ok()
    {
        return Err(format!(
            "the tag `{name}` follows the result directly.\nPut a `;` before the tags."
        ));
    }
    Ok(schema)
}

/// Returns the message with the entry as its author wrote it, and the `^` moved to match.
fn without_namespace(SyntaxError(message): SyntaxError) -> String {
    let mark = " ".repeat("aten::".len()) + "^";
    message.replacen("aten::", "", 1).replacen(&mark, "^", 1)
}

/// Returns the schema that PyTorch gives to a variant of the `declared` operator.
fn schema_of(variant: Variant, declared: &FunctionSchema) -> Result<FunctionSchema, String> {
    let text = declared.to_string();
    let (call, _) = text.rsplit_once("->").expect("the schema has been parsed");
    let (_, list) = call.split_once('(').expect("the schema has been parsed");
    let list = list.trim_end().strip_suffix(')').unwrap_or(list);
    let name = &declared.name;
    // Two results that have names, such as `values` and `indices`, get an output each.
    let pair = match &declared.returns[..] {
        [first, second] if variant == Variant::Out => first.name.as_ref().zip(second.name.as_ref()),
        _ => None,
    };
    let (outs, results) = if let Some((first, second)) = pair {
        let outs = format!("Tensor(a!) {first}, Tensor(b!) {second}");
        (outs.clone(), format!("({outs})"))
    } else {
        ("Tensor(a!) out".to_owned(), "Tensor(a!)".to_owned())
    };
    let call = match (variant, &declared.overload) {
        (Variant::Declared, _) => return Ok(declared.clone()),
        (Variant::InPlace, overload) => {
            let overload = overload.as_ref().map(|overload| format!(".{overload}"));
            let list = list.replacen("Tensor self", "Tensor(a!) self", 1);
            format!("{name}_{}({list})", overload.unwrap_or_default())
        }
        (Variant::Out, overload) => {
            let overload = overload.as_ref().map(|overload| format!("{overload}_"));
            let has_star = declared.arguments.iter().any(|it| it.is_keyword_only);
            let star = if has_star { "" } else { ", *" };
            let overload = overload.unwrap_or_default();
            format!("{name}.{overload}out({list}{star}, {outs})")
        }
    };
    let schema = parse_schema(&format!("{call} -> {results}"))?;
    let is_writing = schema.arguments.iter().any(|it| it.kind.is_write());
    if !is_writing || !(pair.is_some() || result_type(&declared.returns)? == "Tensor") {
        let problem = "the entry cannot have this variant.\n\
                       `inplace` and `out` need one tensor as the result, and `inplace` a `Tensor self`.";
        return Err(problem.to_owned());
    }
    Ok(schema)
}

fn parameters(schema: &FunctionSchema, tags: &Tags) -> Result<Vec<Parameter>, String> {
    let mut parameters = Vec::new();
    for argument in &schema.arguments {
        parameters.push(Parameter::new(argument)?);
    }
    if let Some(name) = &tags.number {
        let is_it = |parameter: &&mut Parameter| parameter.name == *name;
        let Some(parameter) = parameters.iter_mut().find(is_it) else {
            return Err(format!(
                "no argument is named `{name}`.\nName the one that may be a number: `numbers=NAME`."
            ));
        };
        parameter.kind = Kind::TensorOrNumber;
    }
    Ok(parameters)
}
