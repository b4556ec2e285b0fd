//! The steps together, once every exercise passes.

use super::check;

#[test]
fn errors_and_numbers_cross_the_border() {
    check(
        r#"
        advice = "The documentation of each `ErrorKind` names its class."
        x, z = torch.ones(2, 3), torch.ones(2, dtype=torch.complex64)
        for what, kind, call, word in [
            ("x.reshape(5)", RuntimeError, lambda: x.reshape(5), "[5]"),
            ("x.select(0, 9)", IndexError, lambda: x.select(0, 9), "9"),
            ("torch.cat([])", ValueError, lambda: torch.cat([]), "cat"),
            ("torch.iinfo(torch.half)", TypeError, lambda: torch.iinfo(torch.half), "float16"),
            ("floor of complex numbers", NotImplementedError, z.floor, "floor"),
            ("torch.empty(2**58)", torch.OutOfMemoryError, lambda: torch.empty(2**58), "memory"),
        ]:
            raises(what, kind, call, word, advice=advice)

        mine = KeyError("from the hook")
        def hook(gradient):
            raise mine
        x = torch.ones(1, requires_grad=True)
        x.register_hook(hook)
        what, advice = "a hook that raises a KeyError", "What does `carried` return?"
        got = raises(what, KeyError, x.exp().backward, advice=advice)
        expect(what + ": is it the same object?", True, got is mine, advice)
        raises("the error after that", IndexError, lambda: x.select(0, 9))

        for number, dtype in [(7, torch.int64), (True, torch.bool), (-2.5, torch.float32),
                (1 - 2j, torch.complex64)]:
            x = torch.full([], number)
            expect(f"torch.full([], {number})", (number, dtype), (x.item(), x.dtype))
        "#,
    );
}

#[test]
fn gradient_descent_in_python_updates_another_librarys_memory() {
    check(
        r#"
        from lender import Lender
        lender = Lender([2], [5])
        w = torch.from_dlpack(lender.capsule).requires_grad_()
        x = torch.tensor([[1, 0.5], [-1, 2], [0, -1]])
        y = x @ torch.tensor([3, -2.0])
        for _ in range(40):
            ((x @ w - y) ** 2).mean(dim=0).backward()
            with torch.no_grad():
                w -= 0.3 * w.grad
            w.grad = None
        expect("the lender's memory", [3, 1, 2, 3, 4, -2], [round(n, 3) for n in lender.memory[:6]])
        "#,
    );
}
