use super::*;

#[test]
fn keeps_the_operator_under_its_full_name() {
    let dispatcher = Dispatcher::default();
    for name in ["test::op.first", "test::op.second", "other::op"] {
        let case = case!("{name}").advice("The map's key is `schema.name()`, overload and all.");
        let defined = case.ok(dispatcher.define(&format!("{name}(Tensor x) -> ()")));
        let is_kept = dispatcher
            .find(name)
            .is_some_and(|it| Arc::ptr_eq(&it, &defined));
        case.require(is_kept, "`find` to give that operator", "another, or none");
    }
}

#[test]
fn a_second_definition_changes_nothing() {
    let dispatcher = Dispatcher::default();
    let case = case!("test::op, defined twice").advice("Look for the name before you insert.");
    let first = case.ok(dispatcher.define("test::op(Tensor x) -> ()"));
    case.refused(
        dispatcher.define("test::op(int n) -> ()"),
        &["test::op is already defined"],
    );
    let is_kept = dispatcher
        .find("test::op")
        .is_some_and(|it| Arc::ptr_eq(&it, &first));
    case.require(is_kept, "the first definition to stay", "it is gone");
}

#[test]
fn the_operator_sees_a_fallback_that_comes_later() {
    let dispatcher = Dispatcher::default();
    let case = case!("a fallback at Tracer, registered after the operator was defined")
        .advice("The operator must share the dispatcher's table of fallbacks: clone the `Arc`.");
    let operator = case.ok(dispatcher.define("test::op(Tensor x) -> ()"));
    case.ok(dispatcher.register_fallback(Tracer, |_| Ok(Outputs::new())));
    case.require(
        operator.has_fallback_for(Tracer),
        "it among the operator's fallbacks",
        "none",
    );
}
