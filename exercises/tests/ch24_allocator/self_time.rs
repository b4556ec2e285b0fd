use exercises::case;
use minitorch::profiler::self_costs;

#[test]
fn takes_away_the_children_alone() {
    type Example = (&'static [(usize, u64)], &'static [u64], &'static str);
    let examples: [Example; 7] = [
        (&[], &[], ""),
        (&[(0, 10), (0, 7)], &[10, 7], "Neither is inside the other."),
        (
            &[(0, 10), (1, 3), (1, 4)],
            &[3, 3, 4],
            "A span can have several children.",
        ),
        (
            &[(0, 10), (1, 6), (2, 5)],
            &[4, 1, 5],
            "A grandchild is already part of a child's cost.",
        ),
        (
            &[(0, 10), (1, 6), (0, 9), (1, 2)],
            &[4, 6, 7, 2],
            "Whose child is the last span?",
        ),
        (
            &[(0, 20), (1, 9), (2, 5), (3, 1), (1, 2)],
            &[9, 4, 4, 1, 2],
            "Several can end at once.",
        ),
        (&[(0, 3), (1, 5)], &[0, 5], "No cost is below 0."),
    ];
    for (spans, expected, advice) in examples {
        case!("depths and costs {spans:?}")
            .advice(advice)
            .equal(expected, &self_costs(spans));
    }
}

#[test]
fn recovers_the_costs_of_a_long_random_profile() {
    let mut random = fastrand::Rng::with_seed(24);
    let own: Vec<u64> = (0..100_003).map(|_| random.u64(..1000)).collect();
    let (mut spans, mut open) = (Vec::<(usize, u64)>::new(), Vec::<usize>::new());
    for (position, &cost) in own.iter().enumerate() {
        open.truncate(random.usize(..=open.len().min(6)).max(open.len().min(1)));
        open.iter().for_each(|&ancestor| spans[ancestor].1 += cost);
        spans.push((open.len(), cost));
        open.push(position);
    }
    let (case, got) = (case!("{} random spans", own.len()), self_costs(&spans));
    case.equal(own.len(), got.len());
    if let Some(at) = (0..own.len()).find(|&at| own[at] != got[at]) {
        case.fail(format!("{} for span {at}", own[at]), got[at]);
    }
}
