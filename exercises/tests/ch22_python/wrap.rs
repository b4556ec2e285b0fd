//! A tensor has one Python object. Reading `x.grad` calls `wrap`.

use super::check;

#[test]
fn a_tensor_has_one_object() {
    check(
        r#"
        x, mine = torch.tensor([1.0, -2.0], requires_grad=True), torch.tensor([5.0, 3.0])
        x.grad = mine
        expect("`x.grad is mine`, after `x.grad = mine`", True, x.grad is mine,
            "Look in the slot for an object that Python already has.")

        x = torch.tensor(3.0, requires_grad=True)
        (x * x).backward()
        first = x.grad
        expect("the gradient of x * x at 3", 6, first.item())
        expect("`x.grad is x.grad`, after a backward pass", True, x.grad is first,
            "`x` still has a handle to its gradient. Did the first object claim the tensor?")
        "#,
    );
}
