//! Chapter 22: the binding layer. Each test is a short Python program, run in a process of its own.
//!
//! `expect`, `outcome` and `raises` are in `support/checks.py`.

#[path = "../support/python.rs"]
mod python;

/// Runs `code`, indented by 12, with `minitorch` imported and this folder's modules in reach.
#[track_caller]
fn check(code: &str) {
    let Some(python) = python::ready() else {
        return;
    };
    let imports = "import sys; sys.path.append('tests/ch22_python'); import minitorch as torch";
    python.check(&format!("{:12}{imports}{code}", ""));
}

mod exceptions {
    use super::check;

    #[test]
    fn each_kind_has_its_class() {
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
                ("an `Io` error", OSError, lambda: torch._C._fail_to_read("no file"), "no file"),
            ]:
                raises(what, kind, call, word, advice=advice)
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
            mine = KeyError("from the hook")
            def hook(gradient):
                raise mine
            x = torch.ones(1, requires_grad=True)
            x.register_hook(hook)
            what, advice = "a hook that raises a KeyError", "What does `carried` return?"
            got = raises(what, KeyError, x.exp().backward, advice=advice)
            expect(what + ": is it the same object?", True, got is mine, advice)
            raises("the error after that", IndexError, lambda: x.select(0, 9))
            "#,
        );
    }
}

mod numbers {
    use super::check;

    #[test]
    fn each_kind_stays_itself() {
        check(
            r#"
            for number, dtype in [(7, torch.int64), (True, torch.bool), (False, torch.bool),
                    (-2.5, torch.float32), (3.0, torch.float32), (1 - 2j, torch.complex64)]:
                what = f"torch.full([], {number})"
                x = outcome(what, lambda: torch.full([], number))
                expect(what, (number, dtype), (x.item(), x.dtype), "Is a `bool` also an `int`?")
            "#,
        );
    }

    #[test]
    fn no_digit_is_lost() {
        check(
            r#"
            for number, dtype in [(2**53 + 1, torch.int64), (-2**63, torch.int64),
                    (0.1, torch.float64), (0.1 + 0.3j, torch.complex128)]:
                what = f"torch.full([], {number}, dtype={dtype})"
                expect(what, number, outcome(what, lambda: torch.full([], number, dtype=dtype).item()))
            raises("torch.full([], 2**64)", OverflowError, lambda: torch.full([], 2**64), "int64")
            "#,
        );
    }

    #[test]
    fn subclasses_count_and_lookalikes_do_not() {
        check(
            r#"
            import decimal, http
            expect("an IntEnum", 404, torch.full([], http.HTTPStatus.NOT_FOUND).item())
            for other in ["1", None, [1], decimal.Decimal(1)]:
                raises(f"torch.full([], {other!r})", TypeError, lambda: torch.full([], other),
                    advice="Ask what the object is, and not what it can be converted to.")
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
            expect(what, 2.5, outcome(what, lambda: torch.full([], generic()).item(), advice))
            "#,
        );
    }
}

mod nested {
    use super::check;

    #[test]
    fn elements_keep_their_order() {
        check(
            r#"
            for data in [5, [3, -1, 4], [], [[], []], [[1, 2, 3], [6, 5, 4]], [[[9], [7]], [[2], [8]]]]:
                what = f"torch.tensor({data})"
                expect(what, data, outcome(what, lambda: torch.tensor(data).tolist()))
            "#,
        );
    }

    #[test]
    fn every_number_has_a_say_in_the_dtype() {
        check(
            r#"
            for data, dtype in [([True, False], torch.bool), ([True, 2], torch.int64),
                    ([0.5, 2], torch.float32), ([[1, 2], [0.5, True]], torch.float32),
                    ([1, 2j, 0.5], torch.complex64)]:
                expect(f"the dtype of torch.tensor({data})", dtype, torch.tensor(data).dtype,
                    "Promote the dtype so far by that of each number.")
            "#,
        );
    }

    #[test]
    fn a_ragged_list_is_named() {
        check(
            r#"
            for data, place in [([[1, 2], [3]], "data[1] "), ([[1], [2, 3]], "data[1] "),
                    ([[1], 2], "data[1] "), ([1, [2]], "data[1] "), ([[], [1]], "data[1] "),
                    ([[1, 2], [3], [4, 5, 6]], "data[1] "),
                    ([[[1], [2]], [[3], [4]], [[5], []]], "data[2][1] ")]:
                raises(f"torch.tensor({data})", ValueError, lambda: torch.tensor(data), place,
                    advice="Does `path` hold just the indices that lead to this item?")
            raises("torch.tensor([1, 'a'])", TypeError, lambda: torch.tensor([1, "a"]), "str")
            "#,
        );
    }
}

mod overloads {
    use super::check;

    #[test]
    fn the_arguments_choose() {
        check(
            r#"
            x = torch.tensor([-2, 5, 3])
            expect("x.max()", 5, outcome("x.max()", x.max).item())
            expect("x.max(0).indices", 1, outcome("x.max(0)", lambda: x.max(0)).indices.item())
            expect("x.max(dim=0).values", 5, x.max(dim=0).values.item())
            "#,
        );
    }

    #[test]
    fn the_first_that_fits_wins() {
        check(
            r#"
            got = torch.tensor([-2, 5, 3]).max(torch.tensor(0))
            expect("x.max(torch.tensor(0))", "tensor([0, 5, 3])", repr(got),
                "A 0-d tensor would also do for `dim`. Which overload comes first?")
            "#,
        );
    }

    #[test]
    fn a_refusal_gives_every_reason() {
        check(
            r#"
            error = raises('x.max("a")', TypeError, lambda: torch.ones(3).max("a"), "none of its")
            lines = [line.strip() for line in str(error).splitlines()]
            reasons = dict(zip(lines[1::2], lines[2::2]))
            schemas = [overload.schema for overload in torch.Tensor.max.overloads]
            expect('the overloads named for x.max("a")', schemas, list(reasons))
            expect("the reason under max.dim", "`dim` is a `str`, not `int`",
                reasons[torch.Tensor.max.dim.schema], "Keep the reasons in the overloads' order.")
            "#,
        );
    }

    #[test]
    fn an_exception_ends_the_search() {
        check(
            r#"
            raises("x.max(2**70)", OverflowError, lambda: torch.ones(3).max(2**70),
                advice="The type is right, so this is no mismatch.")
            "#,
        );
    }
}

mod gil {
    use super::check;

    #[test]
    fn others_run_during_large_calls() {
        check(
            r#"
            from bystander import runs_during
            one, many = torch.ones(1), torch.ones(20_000)
            for what, call in [("many.exp()", many.exp), ("one + many", lambda: one + many),
                    ("torch.cat([one, many])", lambda: torch.cat([one, many])),
                    ("torch.randn(20_000)", lambda: torch.randn(20_000))]:
                expect(f"{what}: does another thread run?", True, runs_during(call, patience=2),
                    'See "The GIL" in chapter 22.')
            "#,
        );
    }

    #[test]
    fn small_calls_keep_it() {
        check(
            r#"
            from bystander import runs_during
            x = torch.ones(256)
            for what, call in [("x + x", lambda: x + x), ("torch.cat([x, x])", lambda: torch.cat([x, x]))]:
                expect(f"{what}, of 256 elements: does another thread run?", False,
                    runs_during(call, patience=0.05), "Getting the GIL back can take 5 ms.")
            "#,
        );
    }

    #[test]
    fn errors_and_hooks_work_without_it() {
        check(
            r#"
            x, seen = torch.ones(1000, requires_grad=True), []
            raises("x.select(0, 1000)", IndexError, lambda: x.select(0, 1000))
            x.register_hook(lambda gradient: seen.append(gradient[999].item()))
            (x * 3).sum().backward()
            expect("what a hook saw", [3], seen)
            "#,
        );
    }
}

mod claim {
    use super::check;

    #[test]
    fn the_capsule_is_renamed() {
        check(
            r#"
            from lender import Lender, name_of
            capsule = Lender([3]).capsule
            x = outcome("from_dlpack", lambda: torch.from_dlpack(capsule))
            expect("the tensor", [0, 1, 2], x.tolist())
            expect("the capsule's name", b"used_dltensor", name_of(capsule))
            raises("the same capsule again", RuntimeError, lambda: torch.from_dlpack(capsule), "used")
            "#,
        );
    }

    #[test]
    fn memory_goes_back_once_after_its_last_use() {
        check(
            r#"
            from lender import Lender
            lender = Lender([2, 3])
            row = torch.from_dlpack(lender.capsule)[1]
            expect("calls of the deleter, while a view lives", 0, lender.returns)
            row[0] = -7
            expect("the lender's memory, after a write", [2, -7, 4], lender.memory[2:5])
            del row
            expect("calls of the deleter, after the last view", 1, lender.returns)
            "#,
        );
    }

    #[test]
    fn a_versioned_capsule_has_its_own_names() {
        check(
            r#"
            from lender import name_of
            capsule = torch.tensor([4, -1]).__dlpack__(max_version=(1, 0))
            x = outcome("from_dlpack", lambda: torch.from_dlpack(capsule))
            expect("the capsule's name", b"used_dltensor_versioned", name_of(capsule))
            del capsule
            expect("the tensor, once its capsule is gone", [4, -1], x.tolist())
            "#,
        );
    }
}

mod strides {
    use super::check;

    #[test]
    fn are_kept() {
        check(
            r#"
            from lender import Lender
            for shape, strides, elements in [([2], [3], [0, 3]), ([2], [0], [0, 0]),
                    ([3, 2], [1, 3], [[0, 3], [1, 4], [2, 5]]), ([1, 2], [9, 4], [[0, 4]])]:
                what = f"the shape {shape} with the strides {strides}"
                x = outcome(what, lambda: torch.from_dlpack(Lender(shape, strides).capsule))
                expect(what, (strides, elements), (list(x.stride()), x.tolist()))
            expect("the shape [2, 3] with no strides", (3, 1),
                torch.from_dlpack(Lender([2, 3]).capsule).stride())
            "#,
        );
    }

    #[test]
    fn a_negative_one_is_refused() {
        check(
            r#"
            from lender import Lender
            lender = Lender([1, 2], [2, -1])
            raises("the shape [1, 2] with the strides [2, -1]", ValueError,
                lambda: torch.from_dlpack(lender.capsule), "dimension 1", "-1")
            expect("calls of the deleter, after the refusal", 1, lender.returns)
            "#,
        );
    }

    #[test]
    fn unless_it_is_never_stepped_along() {
        check(
            r#"
            from lender import Lender
            for shape, strides, elements in [([1], [-1], [0]), ([2, 1], [5, -3], [[0], [5]]),
                    ([2, 0], [-1, 1], [[], []])]:
                what = f"the shape {shape} with the strides {strides}"
                x = outcome(what, lambda: torch.from_dlpack(Lender(shape, strides).capsule))
                expect(what, elements, x.tolist())
            "#,
        );
    }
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
