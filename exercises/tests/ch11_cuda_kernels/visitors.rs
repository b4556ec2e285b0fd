use exercises::case;
use minitorch_kernels::cuda::{DeviceBuffer, Stream};

use crate::arrays::on_simulator;
use crate::faults::{on, queue_a_fault, visit};

#[test]
fn the_free_waits_for_the_visitors_and_no_others() {
    if !on_simulator() {
        return;
    }
    for device in [0, 1] {
        let [first, bystander, second, home] = [device; 4].map(|it| Stream::new(it).unwrap());
        for (name, busy) in [
            ("one", first),
            ("the other", second),
            ("neither", bystander),
        ] {
            let case = case!("two visitors on cuda:{device}, and a faulty kernel on {name}");
            let buffer = case.ok(on(&home, || DeviceBuffer::new(device, 4)));
            visit(&case, &buffer, &first);
            visit(&case, &buffer, &second);
            on(&busy, || queue_a_fault(&case));
            drop(buffer);
            if busy == bystander {
                let case = case.advice("Wait only for the streams whose bits are set.");
                case.ok(home.synchronize());
                case.refused(busy.synchronize(), &["stray"]);
            } else {
                let case = case.advice(
                    "`home` must wait for an event of every visitor, and the host must not wait.",
                );
                case.refused(home.synchronize(), &["stray"]);
            }
        }
    }
}
