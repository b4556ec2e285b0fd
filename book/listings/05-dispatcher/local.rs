use minitorch::dispatch::{Key, excluding, including, local_keys};

fn main() {
    // ANCHOR: all
    let show = |place: &str| println!("{place}: {:?}", local_keys());
    including(Key::Tracer, || {
        show("outer");
        excluding(Key::Autograd, || show("inner"));
    });
    show("after");
    // ANCHOR_END: all
}
