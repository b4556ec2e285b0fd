//! The tags of an entry, which say what to generate for it.

use crate::schema::cursor::Cursor;

/// What follows the `;` of an entry. README.md in the table's folder explains each tag.
#[derive(Clone, Debug, Default)]
pub struct Tags {
    pub rust_name: Option<String>,
    /// The argument that may be a plain number.
    pub number: Option<String>,
    pub variants: Vec<Variant>,
    pub out_dtype: OutDtype,
    /// Other names under which Python has it.
    pub aliases: Vec<String>,
    pub has_inplace_view: bool,
    pub lacks_rust_method: bool,
    pub lacks_python_function: bool,
    pub lacks_python_method: bool,
}

/// Where an operator puts its result.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Variant {
    /// As the table has it.
    Declared,
    InPlace,
    Out,
}

/// The `RULE` of a tag `out=RULE`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum OutDtype {
    #[default]
    Cast,
    Exact,
    Operands,
    Truth,
    Argument,
}

pub fn parse_tags(text: &str) -> Result<Tags, String> {
    let mut tags = Tags::default();
    for tag in text.split_whitespace() {
        match tag.split_once('=').unwrap_or((tag, "")) {
            ("as", name) if is_name(name) => tags.rust_name = Some(name.to_owned()),
            ("numbers", "") => tags.number = Some("other".to_owned()),
            ("numbers", name) => tags.number = Some(name.to_owned()),
            ("inplace", "") => tags.variants.push(Variant::InPlace),
            ("inplace_view", "") => tags.has_inplace_view = true,
            ("out", rule @ ("" | "exact" | "operands" | "truth" | "dtype")) => {
                tags.variants.push(Variant::Out);
                tags.out_dtype = match rule {
                    "exact" => OutDtype::Exact,
                    "operands" => OutDtype::Operands,
                    "truth" => OutDtype::Truth,
                    "dtype" => OutDtype::Argument,
                    _ => OutDtype::Cast,
                };
            }
            ("alias", name) if is_name(name) => tags.aliases.push(name.to_owned()),
            ("no_rust", "") => tags.lacks_rust_method = true,
            ("function" | "method" | "hidden", "") => {
                tags.lacks_python_function = tag != "function";
                tags.lacks_python_method = tag != "method";
            }
            _ => {
                return Err(format!(
                    "`{tag}` is not a tag.\nREADME.md beside this file lists the tags."
                ));
            }
        }
    }
    Ok(tags)
}

fn is_name(text: &str) -> bool {
    Cursor::new(text).try_name() == Some(text)
}
