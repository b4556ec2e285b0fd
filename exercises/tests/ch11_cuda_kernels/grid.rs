use exercises::case;
use minitorch_kernels::ErrorKind;
use minitorch_kernels::cuda::Grid;

#[test]
fn has_a_thread_for_each_item_and_no_spare_block() {
    let most = i32::MAX as u32;
    for (count, threads, blocks) in [
        (0, 256, 0),
        (1, 256, 1),
        (256, 256, 1),
        (257, 256, 2),
        (10, 3, 4),
        (1000, 1, 1000),
        (5000, 1024, 5),
        ((1 << 32) + 1, 256, (1 << 24) + 1),
        (most as usize * 2, 2, most),
    ] {
        let case = case!("{count} items in blocks of {threads}")
            .advice("Round up, and divide before you narrow to 32 bits. Unused axes have size 1.");
        let expected = Grid {
            blocks: [blocks, 1, 1],
            threads: [threads, 1, 1],
            shared_bytes: 0,
        };
        case.equal(expected, case.ok(Grid::covering(count, threads)));
    }
}

#[test]
fn refuses_what_a_gpu_would() {
    for (count, threads, limit) in [
        (10, 0, "1024"),
        (10, 1025, "1024"),
        (1 << 31, 1, "2147483647"),
        (1 << 40, 256, "2147483647"),
        (usize::MAX, 256, "2147483647"),
    ] {
        let case = case!("{count} items in blocks of {threads}");
        case.equal(
            ErrorKind::Value,
            case.refused(Grid::covering(count, threads), &[limit])
                .kind(),
        );
    }
}
