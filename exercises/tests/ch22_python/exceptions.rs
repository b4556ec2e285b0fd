//! Errors and panics become exceptions.

use super::check;

#[test]
fn each_kind_has_its_class() {
    check(
        r#"
        for kind, exception in [("Runtime", RuntimeError), ("Index", IndexError), ("Value", ValueError),
                ("Type", TypeError), ("NotImplemented", NotImplementedError),
                ("OutOfMemory", torch.OutOfMemoryError), ("Io", OSError)]:
            what = f"an error of the kind `{kind}`"
            error = raises(what, exception, lambda: torch._C._fail(kind, "Use `to_dtype`."),
                advice="The documentation of each `ErrorKind` names its class.")
            expect(f"the text of {what}", "Use `to`.", str(error), "The text comes from `message_of`.")
        "#,
    );
}

#[test]
fn a_panic_is_a_runtime_error() {
    check(
        r#"
        raises("a panic in the library", RuntimeError, lambda: torch._C._panic("two of one"),
            "internal error", "two of one", advice='See "Errors cross the border" in chapter 22.')
        "#,
    );
}

#[test]
fn pythons_own_exception_comes_back() {
    check(
        r#"
        expect("Python code that returns 7", 7, torch._C._call_back(lambda: 7))
        mine = KeyError("from the hook")
        def hook():
            raise mine
        what, advice = "a hook that raises a KeyError", "What does `carried` return?"
        got = raises(what, KeyError, lambda: torch._C._call_back(hook), advice=advice)
        expect(what + ": is it the same object?", True, got is mine, advice)
        raises("the error after that", IndexError, lambda: torch._C._fail("Index", "too far"))
        "#,
    );
}
