//! Chapter 23: six bugs that PyTorch had, each with a regression test of yours and a fix.

mod clamp;
mod clamp_test;
mod event;
mod event_test;
#[path = "../support/cuda.rs"]
mod gpu;
mod my_tests;
#[path = "../support/python.rs"]
mod python;
mod regression;
mod r#where;
mod where_test;

use exercises::case;
use minitorch_kernels::cuda::{self, BackendKind};

/// Like `gpu::ready`, but prefers the simulator, which has the two devices that lab 3 needs.
fn has_cuda() -> bool {
    if BackendKind::from_environment().unwrap().is_none() {
        let _else_a_gpu_will_do = cuda::select_backend(BackendKind::Simulator);
    }
    gpu::ready()
}

fn has_two_devices() -> bool {
    has_cuda() && gpu::has_two_devices()
}

/// Makes a call of a function in `python_labs/MODULE.py`.
#[track_caller]
fn call(module: &str, call: &str) {
    let Some(python) = python::ready() else {
        return;
    };
    python.check(&format!(
        "import sys; sys.path.append('tests/ch23_pr_labs/python_labs'); import {module}; {module}.{call}"
    ));
}

mod infer_schema_test {
    #[test]
    fn fails_before_the_fix_and_passes_after() {
        super::call("lab_infer_schema", "my_test()");
    }
}

mod infer_schema {
    #[test]
    fn names_the_missing_name() {
        super::call("lab_infer_schema", "names_the_missing_name()");
    }

    #[test]
    fn names_other_causes_without_that_advice() {
        super::call(
            "lab_infer_schema",
            "names_other_causes_without_that_advice()",
        );
    }

    #[test]
    fn good_annotations_still_work() {
        super::call("lab_infer_schema", "good_annotations_still_work()");
    }
}

mod lp_pool_test {
    #[test]
    fn fails_before_the_fix_and_passes_after() {
        super::call("lab_lp_pool", "my_test()");
    }
}

mod lp_pool {
    #[test]
    fn functions_refuse_zero_at_once() {
        super::call("lab_lp_pool", "functions_refuse_zero_at_once()");
    }

    #[test]
    fn constructors_refuse_zero() {
        super::call("lab_lp_pool", "constructors_refuse_zero()");
    }

    #[test]
    fn other_numbers_still_work() {
        super::call("lab_lp_pool", "other_numbers_still_work()");
    }
}

mod pad_test {
    #[test]
    fn fails_before_the_fix_and_passes_after() {
        super::call("lab_pad", "my_test()");
    }
}

mod pad {
    #[test]
    fn refuses_early_what_the_operator_refuses() {
        super::call("lab_pad", "refuses_early_what_the_operator_refuses()");
    }

    #[test]
    fn what_worked_still_works() {
        super::call("lab_pad", "what_worked_still_works()");
    }

    #[test]
    fn an_unknown_mode_is_left_to_the_operator() {
        super::call("lab_pad", "an_unknown_mode_is_left_to_the_operator()");
    }
}

/// Your own tests, on your own library.
mod together {
    use super::*;

    const ADVICE: &str = "Your test and your fix disagree. Which of them follows the report?";

    #[test]
    fn your_python_tests_pass_on_your_fixes() {
        call("regression", "my_tests_pass_on_my_fixes()");
    }

    #[test]
    fn your_test_of_events_passes_on_your_fix() {
        if has_two_devices() {
            let case = case!("your test for lab 3").advice(ADVICE);
            case.ok(my_tests::event::test_elapsed(event_test::LIBRARY));
        }
    }

    #[test]
    fn your_test_of_clamp_passes_on_your_fix() {
        let case = case!("your test for lab 4").advice(ADVICE);
        case.ok(my_tests::clamp::test_clamp(clamp_test::LIBRARY));
    }

    #[test]
    fn your_test_of_where_passes_on_your_fix() {
        let case = case!("your test for lab 6").advice(ADVICE);
        case.ok(my_tests::r#where::test_where(where_test::LIBRARY));
    }
}
