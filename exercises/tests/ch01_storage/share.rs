use super::*;

#[test]
fn starts_with_one_handle_and_no_writes() {
    let case = case!("a storage made from a buffer of 5 bytes");
    let storage = Storage::from(Buffer::new_in(5, Counting::leak()).unwrap());
    case.equal(Device::Cpu, storage.device());
    case.equal(5, storage.nbytes());
    case.require(storage.has_data(), "`has_data` to be true", false);
    case.require(storage.version() == 0, "version 0", storage.version());
    case.require(!storage.is_exposed(), "`exposed_at` to be 0", "an address");
    case.require(storage.use_count() == 1, "1 handle", storage.use_count());
}

#[test]
fn keeps_the_buffer_until_the_last_handle_goes() {
    let allocator = Counting::leak();
    let first = Storage::from(Buffer::new_in(5, allocator).unwrap());
    let second = first.clone();
    drop(first);
    case!("the live allocations while a handle is left")
        .advice("Move `data` itself into the lock. If nothing keeps it, it is dropped.")
        .equal(1, allocator.books().live.len());
    drop(second);
    case!("the live allocations after the last handle").equal(0, allocator.books().live.len());
}

#[test]
fn a_meta_storage_has_a_size_but_no_data() {
    let case = case!("Storage::new(Device::Meta, 7)");
    let storage = case.ok(Storage::new(Device::Meta, 7));
    case.equal(Device::Meta, storage.device());
    case.equal(7, storage.nbytes());
    case.advice("Which variant of `Data` has no bytes?")
        .require(!storage.has_data(), "`has_data` to be false", true);
}

#[test]
fn notes_the_inference_mode() {
    for mode in [true, false] {
        set_inference_mode(mode);
        let case = case!("`is_inference` of a storage made while `is_inference_mode()` is {mode}");
        case.equal(mode, case.ok(Storage::new(Device::Meta, 7)).is_inference());
    }
}
