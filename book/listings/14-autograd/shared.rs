use std::cell::Cell;
use std::rc::Rc;

fn main() {
    // ANCHOR: all
    let first = Rc::new(Cell::new(1.0));
    let second = Rc::clone(&first);
    second.set(second.get() + 2.0);
    println!("{}", first.get());
    println!("{}", Rc::as_ptr(&first) == Rc::as_ptr(&second));

    // Only the last handle gets the contents.
    println!("{:?}", Rc::into_inner(first));
    println!("{:?}", Rc::into_inner(second));
    // ANCHOR_END: all
}
