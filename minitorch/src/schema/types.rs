//! The types that a schema can name, and its marks for shared memory.

use std::fmt;

use super::cursor::{Cursor, Result};

/// The type of an argument or a result. `int[2]?` is `Optional(List(Int, Some(2)))`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// `Tensor`.
    Tensor,
    /// `Scalar`: a number of any kind.
    Scalar,
    /// `int`.
    Int,
    /// `SymInt`: a size that PyTorch's compiler may keep as a symbol. For us it is an `int`.
    SymInt,
    /// `float`.
    Float,
    /// `bool`.
    Bool,
    /// `str`.
    Str,
    /// `ScalarType`.
    DType,
    /// `Device`.
    Device,
    /// `MemoryFormat`.
    MemoryFormat,
    /// `Capsule`: an object that only the operator's kernels understand.
    Capsule,
    /// `T[]`, or `T[N]`, for which one value may stand for `N` equal ones.
    List(Box<Type>, Option<u8>),
    /// `T?`: a `T`, or `None`.
    Optional(Box<Type>),
}

static NAMES: [(&str, Type); 11] = [
    ("Tensor", Type::Tensor),
    ("Scalar", Type::Scalar),
    ("int", Type::Int),
    ("SymInt", Type::SymInt),
    ("float", Type::Float),
    ("bool", Type::Bool),
    ("str", Type::Str),
    ("ScalarType", Type::DType),
    ("Device", Type::Device),
    ("MemoryFormat", Type::MemoryFormat),
    ("Capsule", Type::Capsule),
];

/// The mark in `Tensor(a!)`. Tensors whose marks name the same set may share a storage.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Alias {
    /// The name of the set.
    pub set: String,
    /// Whether the operator writes to the tensor: `(a!)`.
    pub is_write: bool,
    /// Whether views of the tensor end up in a list: `(a -> *)`.
    pub escapes: bool,
}

/// A type with its mark, if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Annotated {
    /// The type.
    pub ty: Type,
    /// The mark.
    pub alias: Option<Alias>,
}

impl Type {
    /// Returns whether this is `int` or `SymInt`.
    pub fn is_integer(&self) -> bool {
        matches!(self, Self::Int | Self::SymInt)
    }
}

impl Annotated {
    /// Returns whether the mark has a `!`.
    pub fn is_write(&self) -> bool {
        self.alias.as_ref().is_some_and(|alias| alias.is_write)
    }
}

/// Reads the name of a type.
pub fn plain_type(cursor: &mut Cursor) -> Result<Type> {
    let start = *cursor;
    let found = cursor.try_name();
    for (name, ty) in &NAMES {
        if found == Some(name) {
            return Ok(ty.clone());
        }
    }
    let names = NAMES.each_ref().map(|(name, _)| *name);
    Err(start.expected(format!("a type: {}", names.join(", "))))
}

/// Reads what follows the `(` of a mark: `a)`, `a!)` or `a -> *)`.
pub fn alias(cursor: &mut Cursor) -> Result<Alias> {
    let set = cursor.name()?.to_owned();
    let is_write = cursor.eat("!)");
    let escapes = !is_write && cursor.eat("->");
    if escapes {
        cursor.expect("*")?;
    }
    if !is_write {
        cursor.expect(")")?;
    }
    Ok(Alias {
        set,
        is_write,
        escapes,
    })
}

/// Reads what follows the `[` of a list: `]`, or a length and `]`.
pub fn list_length(cursor: &mut Cursor) -> Result<Option<u8>> {
    let start = *cursor;
    let digits = cursor.take_while(|c| c.is_ascii_digit());
    let length = digits.parse().ok();
    if length.is_none() && !digits.is_empty() {
        return Err(start.expected("a length of at most 255"));
    }
    cursor.expect("]")?;
    Ok(length)
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Type::List(item, Some(length)) => write!(f, "{item}[{length}]"),
            Type::List(item, None) => write!(f, "{item}[]"),
            Type::Optional(inner) => write!(f, "{inner}?"),
            plain => {
                let entry = NAMES.iter().find(|(_, ty)| ty == plain);
                f.write_str(entry.map_or("", |(name, _)| name))
            }
        }
    }
}
