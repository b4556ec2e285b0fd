//! Releasing the GIL.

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
        raises("a panic while the GIL is released", RuntimeError,
            lambda: torch._C._panic_without_the_gil("two of one"), "two of one",
            advice="Both ways of running `work` must be inside `guarded`.")
        x.register_hook(lambda gradient: seen.append(gradient[999].item()))
        (x * 3).sum().backward()
        expect("what a hook saw", [3], seen)
        "#,
    );
}
