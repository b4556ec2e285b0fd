use super::*;

#[test]
fn runs_from_the_first_position_to_just_past_the_last() {
    for layout in layouts() {
        let visited = positions(&layout);
        let expected = match visited.iter().max() {
            Some(last) => layout.offset()..last + 1,
            None => 0..0,
        };
        let mut case = case!("{layout:?}");
        if visited.is_empty() {
            case = case.advice("This layout has no elements.");
        }
        let got = layout.span();
        if got.start == expected.start && !visited.is_empty() {
            case = case.advice("Which index has the last position? The span ends one past it.");
        }
        case.equal(expected, got);
    }
}

#[test]
fn takes_no_walk() {
    let layout = too_large_to_walk([1, 1 << 30]);
    case!("{layout:?}").equal(0..1 << 60, layout.span());
}
