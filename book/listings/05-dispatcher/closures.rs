use std::sync::Arc;

// ANCHOR: all
type Function = Arc<dyn Fn(i64) -> i64>;

fn adder(amount: i64) -> Function {
    // With `move`, the closure owns `amount` and can outlive this call.
    Arc::new(move |x| x + amount)
}

fn main() {
    let add_five = adder(5);
    let double: Function = Arc::new(|x| 2 * x);
    let table = [add_five.clone(), double, add_five];
    for function in &table {
        println!("{}", function(10));
    }
}
// ANCHOR_END: all
