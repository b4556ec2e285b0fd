//! Devices, streams, events, and host threads that share them.

use std::thread;

use minitorch_sim::{
    DEVICE_BYTES, Error, Fault, Kernel, Launch, Result, Source, Stream, profile, synchronize,
};

use crate::cases::{compilers, finding};

const TEXT: &str = "__global__ void next(int* to, const int* from) {
    *to = *from + 1;
}";

/// Queues `*to = *from + 1`.
fn next(stream: Stream, to: u64, from: u64) {
    let kernel =
        Kernel::compile_with(&compilers()[0], &Source::new("next.cu", TEXT), "next").unwrap();
    stream
        .launch(
            &kernel,
            Launch::new([1; 3], [1; 3]),
            &[&to.to_ne_bytes(), &from.to_ne_bytes()],
        )
        .unwrap();
}

fn holding(stream: Stream, value: i32) -> u64 {
    let address = stream.allocate(4).unwrap();
    stream.upload(&value.to_ne_bytes(), address).unwrap();
    stream.synchronize().unwrap();
    address
}

fn read(stream: Stream, address: u64) -> Result<i32> {
    let mut bytes = [0; 4];
    stream
        .download(address, &mut bytes)
        .map(|()| i32::from_ne_bytes(bytes))
}

fn two_streams() -> [Stream; 2] {
    [0, 0].map(|device| Stream::new(device).unwrap())
}

#[test]
fn a_missing_wait_reads_the_old_value() {
    if crate::cases::must_skip() {
        return;
    }
    let [writer, reader] = two_streams();
    let x = holding(writer, 10);
    next(writer, x, x);
    assert_eq!(read(reader, x).unwrap(), 10);
    let event = writer.record();
    assert!(event.time().is_none());
    next(writer, x, x);
    reader.wait(&event);
    assert_eq!(
        read(reader, x).unwrap(),
        11,
        "the event covers the first launch alone"
    );
    synchronize(0).unwrap();
    assert_eq!(read(reader, x).unwrap(), 12);
}

#[test]
fn a_missing_wait_for_fresh_memory_is_a_finding() {
    if crate::cases::must_skip() {
        return;
    }
    let [writer, reader] = two_streams();
    let (x, fresh) = (holding(writer, 1), writer.allocate(4).unwrap());
    next(writer, fresh, x);
    next(reader, x, fresh);
    let found = finding(reader.synchronize());
    assert!(
        found.fault == Fault::UnwrittenRead && found.advice.contains("another stream"),
        "{found}"
    );
}

#[test]
fn a_free_follows_its_own_stream_alone() {
    if crate::cases::must_skip() {
        return;
    }
    let [owner, other] = two_streams();
    let [x, y] = [1, 2].map(|value| holding(owner, value));
    next(owner, y, x);
    next(other, y, x);
    owner.free(x).unwrap();
    assert_eq!(read(owner, y).unwrap(), 2);
    let found = finding(other.synchronize());
    assert_eq!(
        (found.fault, found.message.as_str()),
        (Fault::UseAfterFree, "`from` has been freed")
    );
    assert_eq!(
        found.witnesses[0].line.as_ref().unwrap().to_string(),
        "next.cu:2"
    );
    assert!(matches!(owner.free(x), Err(Error::Usage(_))));
}

#[test]
fn another_devices_pointer_is_a_finding() {
    if crate::cases::must_skip() {
        return;
    }
    let [first, second] = [0, 1].map(|device| Stream::new(device).unwrap());
    let (here, there) = (holding(first, 1), holding(second, 5));
    next(second, there, there);
    assert_eq!(read(second, there).unwrap(), 6);
    next(first, here, there);
    let found = finding(first.synchronize());
    assert_eq!(
        (
            found.fault,
            found.witnesses[0].line.as_ref().unwrap().number
        ),
        (Fault::WrongDevice, 2)
    );
    assert_eq!(
        found.message,
        "`from` is on device 1, but the kernel runs on device 0"
    );
}

#[test]
fn threads_on_one_stream_keep_their_own_faults_and_counts() {
    if crate::cases::must_skip() {
        return;
    }
    let stream = Stream::new(0).unwrap();
    thread::scope(|scope| {
        scope.spawn(|| {
            for _ in 0..200 {
                next(stream, 0, 0);
                assert_eq!(finding(stream.synchronize()).fault, Fault::OutOfBounds);
            }
        });
        for launches in [100, 700] {
            scope.spawn(move || {
                let x = holding(stream, 0);
                let ((), profiles) =
                    profile(|| (0..launches).for_each(|_| next(stream, x, x))).unwrap();
                assert_eq!(
                    (read(stream, x).unwrap(), profiles.len() as i32),
                    (launches, launches)
                );
            });
        }
    });
}

#[test]
fn a_buffer_handed_to_another_thread_stays_in_order() {
    if crate::cases::must_skip() {
        return;
    }
    let stream = Stream::new(0).unwrap();
    let x = holding(stream, 0);
    next(stream, x, x);
    thread::spawn(move || next(stream, x, x)).join().unwrap();
    assert_eq!(read(stream, x).unwrap(), 2);
}

#[test]
fn impossible_requests_are_errors() {
    let stream = Stream::new(1).unwrap();
    assert!(matches!(Stream::new(2), Err(Error::Usage(_))));
    assert!(matches!(
        stream.allocate(DEVICE_BYTES + 1),
        Err(Error::OutOfMemory(_))
    ));
    assert!(matches!(
        stream.upload(&[0; 5], holding(stream, 0)),
        Err(Error::Usage(_))
    ));
}
