use exercises::case;
use minitorch_kernels::cpu::threads::share_len;

#[test]
fn worked_examples() {
    let examples = [
        ([400, 100, 4], 100, "Each of the four threads gets a grain."),
        ([50, 100, 4], 50, "Less than one grain is a single share."),
        ([199, 100, 4], 199, "There is only one whole grain here."),
        (
            [300, 100, 8],
            100,
            "Three grains keep only three threads busy.",
        ),
        (
            [1001, 100, 2],
            501,
            "Two shares of 500 leave an item over. Round up.",
        ),
        (
            [0, 100, 4],
            1,
            "`chunks(0)` panics, so the length is never 0.",
        ),
        (
            [usize::MAX, 1, 2],
            usize::MAX / 2 + 1,
            "`div_ceil` rounds up without overflowing.",
        ),
    ];
    for ([len, grain, threads], expected, advice) in examples {
        case!("len {len}, grain {grain}, {threads} threads")
            .advice(advice)
            .equal(expected, share_len(len, grain, threads));
    }
}

#[test]
fn is_the_shortest_that_makes_few_enough_shares() {
    for len in 1..60_usize {
        for (grain, threads) in [(1, 1), (1, 7), (4, 3), (10, 4), (25, 16)] {
            let allowed = |shares| shares == 1 || shares <= threads && shares * grain <= len;
            let expected = (1..).find(|&share| allowed(len.div_ceil(share))).unwrap();
            case!("len {len}, grain {grain}, {threads} threads")
                .advice("First decide how many shares there are. See \"Threads\" in chapter 8.")
                .equal(expected, share_len(len, grain, threads));
        }
    }
}
