//! Adding up the gradients that arrive at a node.

use super::*;

fn buffer_of_three() -> InputBuffer {
    let results = [0.0; 3].map(number);
    let node = Node::operator("Three".to_owned(), &results[..], Vec::new(), |_, _, _| {
        Ok(Vec::new())
    });
    InputBuffer::new(&node)
}

#[test]
fn sums_what_arrives_at_each_input() {
    let arrivals = [
        (2, Some(1.0)),
        (0, None),
        (1, Some(5.0)),
        (2, Some(20.0)),
        (2, None),
    ];
    let case = case!("the arrivals {arrivals:?}, as (input_nr, gradient)");
    let mut buffer = buffer_of_three();
    for (input_nr, gradient) in arrivals {
        case.ok(buffer.add(input_nr, gradient.map(number)));
    }
    case.equal(
        vec![None, Some(5.0), Some(21.0)],
        numbers(&buffer.into_gradients()),
    );
}

#[test]
fn neither_copies_nor_writes_to_a_gradient() {
    let shared = [Some(number(1.0)), Some(number(20.0))];
    let case = case!("the gradients 1 and 20, which others hold too");
    let mut buffer = buffer_of_three();
    case.ok(buffer.add(0, shared[0].clone()));
    case.ok(buffer.add(1, shared[0].clone()));
    case.ok(buffer.add(1, shared[1].clone()));
    let first = buffer.into_gradients().remove(0);
    let is_kept = first.zip(shared[0].as_ref()).is_some_and(|(a, b)| a.is(b));
    case.require(is_kept, "a first gradient kept as it is", "another tensor");
    case.advice("Add out of place: `add_` changes a tensor that other nodes will read.")
        .equal(vec![Some(1.0), Some(20.0)], numbers(&shared));
}
