use exercises::case;
use minitorch::library::{Annotated, Type};

use super::{mark, marked};

fn list(item: Type, length: Option<u8>) -> Type {
    Type::List(Box::new(item), length)
}

fn optional(inner: Type) -> Type {
    Type::Optional(Box::new(inner))
}

#[test]
fn each_suffix_wraps_all_before_it() {
    for (text, expected) in [
        ("Tensor", Type::Tensor),
        ("ScalarType", Type::DType),
        ("float?", optional(Type::Float)),
        ("SymInt[]", list(Type::SymInt, None)),
        ("int[2]", list(Type::Int, Some(2))),
        ("int[1]?", optional(list(Type::Int, Some(1)))),
        ("Tensor?[]", list(optional(Type::Tensor), None)),
        ("int[3][]?", optional(list(list(Type::Int, Some(3)), None))),
    ] {
        let case = case!("`{text}`").advice("Suffixes come in any order and number: use a loop.");
        let kind = case.ok(Annotated::parse(text));
        case.equal((expected, None), (kind.ty, kind.alias));
    }
}

#[test]
fn a_mark_comes_before_the_suffixes() {
    for (text, ty, expected) in [
        ("Tensor(a)", Type::Tensor, "a"),
        ("Tensor(b!)", Type::Tensor, "b!"),
        ("Tensor(a -> *)", Type::Tensor, "a -> *"),
        ("Tensor(a!)[]", list(Type::Tensor, None), "a!"),
        ("Tensor(out!)?", optional(Type::Tensor), "out!"),
    ] {
        let case = case!("`{text}`").advice("`alias` reads the closing `)` itself.");
        let kind = case.ok(Annotated::parse(text));
        case.equal((&ty, expected), (&kind.ty, &mark(&kind)));
    }
}

#[test]
fn stops_at_what_is_wrong() {
    for (text, rest) in [
        ("tensor", "tensor"),
        ("int[2", ""),
        ("int[300]", "300]"),
        ("Tensor(a", ""),
        ("int(a)", "(a)"),
        ("Tensor[](a)", "(a)"),
        ("Tensor(a)(b)", "(b)"),
    ] {
        let case = case!("what is left of `{text}` at the error").advice(
            "A mark may only come straight after `Tensor`. Leave unread what is not yours.",
        );
        case.equal(
            rest,
            marked(text, &case.refused(Annotated::parse(text), &[])),
        );
    }
}
