use std::mem::ManuallyDrop;

use exercises::case;
use minitorch_kernels::cuda::{self, DeviceBuffer, Stream};

use crate::arrays::on_simulator;
use crate::faults::{queue_a_fault, visit};
use crate::support::ready;

/// Returns a buffer that is never freed, because freeing a visited one is the next exercise.
fn buffer() -> ManuallyDrop<DeviceBuffer> {
    ManuallyDrop::new(DeviceBuffer::new(0, 4).unwrap())
}

#[test]
fn remembers_every_visitor() {
    if !ready() {
        return;
    }
    let streams = [0; 3].map(|device| Stream::new(device).unwrap());
    let buffer = buffer();
    let steps = [
        (0, [true, false, false]),
        (2, [true, false, true]),
        (0, [true, false, true]),
    ];
    for (visitor, expected) in steps {
        let case = case!("which of three streams are visitors, after a use by number {visitor}")
            .advice("Set the stream's own bit, and leave the other bits as they are.");
        visit(&case, &buffer, &streams[visitor]);
        case.equal(expected, streams.map(|it| buffer.has_visitor(&it)));
    }
}

#[test]
fn a_visitor_waits_until_the_memory_is_ready() {
    if !on_simulator() {
        return;
    }
    let streams = [0; 2].map(|device| Stream::new(device).unwrap());
    for earlier in 0..2 {
        let case = case!(
            "a faulty kernel, an allocation, and {} visitors",
            earlier + 1
        );
        queue_a_fault(&case);
        let buffer = buffer();
        let waiting = case
            .clone()
            .advice("The host must not wait. The stream must.");
        for stream in &streams[..=earlier] {
            visit(&waiting, &buffer, stream);
        }
        let case = case.advice("Each visitor must wait for `ready`, and so for that kernel.");
        case.refused(streams[earlier].synchronize(), &["stray"]);
    }
}

#[test]
fn a_visitor_does_not_wait_for_later_work() {
    if !on_simulator() {
        return;
    }
    let case = case!("an allocation, a faulty kernel, and a visitor")
        .advice("Wait for `ready`, and not for all the work of `home`.");
    let stream = Stream::new(0).unwrap();
    let buffer = buffer();
    queue_a_fault(&case);
    visit(&case, &buffer, &stream);
    case.ok(stream.synchronize());
    case.refused(cuda::synchronize(0), &["stray"]);
}
