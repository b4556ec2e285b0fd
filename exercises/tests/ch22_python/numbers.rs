//! Python's numbers become scalars. `_as_number` calls `to_scalar`, and converts the result back.

use super::check;

#[test]
fn each_kind_stays_itself_with_all_its_digits() {
    check(
        r#"
        for number in [7, 0, True, False, -2.5, 3.0, 1 - 2j]:
            what = f"to_scalar({number})"
            got = outcome(what, lambda: torch._C._as_number(number))
            advice = "Is a `bool` also an `int`?" if (type(number), type(got)) == (bool, int) else ""
            expect(what, repr(number), repr(got), advice)

        for number in [2**53 + 1, -2**63, 0.1, 0.1 + 0.3j]:
            what = f"to_scalar({number})"
            expect(what, number, outcome(what, lambda: torch._C._as_number(number)))
        raises("to_scalar(2**64)", OverflowError, lambda: torch._C._as_number(2**64), "int64")
        "#,
    );
}

#[test]
fn subclasses_count_and_lookalikes_do_not() {
    check(
        r#"
        import decimal, http
        expect("an IntEnum", "404", repr(torch._C._as_number(http.HTTPStatus.NOT_FOUND)))
        for other in ["1", None, [1], decimal.Decimal(1)]:
            what = f"to_scalar({other!r})"
            expect(what, None, outcome(what, lambda: torch._C._as_number(other)),
                "Ask what the object is, and not what it can be converted to.")
        "#,
    );
}

#[test]
fn numpys_scalars_count() {
    check(
        r#"
        import types
        class generic:
            __array_interface__ = {}
            def item(self):
                return 2.5
        sys.modules["numpy"] = types.SimpleNamespace(generic=generic)
        what, advice = "a stand-in for np.float32(2.5)", "What does `numpy_item` give for it?"
        expect(what, 2.5, outcome(what, lambda: torch._C._as_number(generic()), advice), advice)
        "#,
    );
}
