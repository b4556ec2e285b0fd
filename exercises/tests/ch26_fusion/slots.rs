use exercises::case;
use minitorch::DType::F32;
use minitorch_kernels::cpu::fused::assign_slots;
use minitorch_kernels::work::{Load, MapOp, Program, Step, Store, Term};

/// Checks the slots of a program in which step `i` multiplies the two terms `uses[i]`.
#[track_caller]
fn check(uses: &[[Term; 2]], stored: &[usize]) {
    let step = |terms: &[Term; 2]| Step {
        op: MapOp::Mul,
        terms: terms.to_vec(),
        compute: F32,
        dtype: F32,
    };
    let program = Program {
        sizes: vec![1],
        loads: vec![
            Load {
                dtype: F32,
                strides: Some(vec![1])
            };
            3
        ],
        steps: uses.iter().map(step).collect(),
        stores: stored
            .iter()
            .map(|&step| Store {
                step,
                strides: vec![1],
            })
            .collect(),
    };
    let case = case!("steps that use {uses:?}, of which {stored:?} are stored");
    let slots = assign_slots(&program);
    let shown = format!("{slots:?}");
    let has_slot: Vec<bool> = (0..uses.len())
        .map(|step| !stored.contains(&step))
        .collect();
    let fits = slots
        .iter()
        .map(Option::is_some)
        .eq(has_slot.iter().copied());
    case.require(
        fits,
        "`None` for each stored step, and a slot for each other",
        &shown,
    );

    let mut most_at_once = 0;
    for now in (0..uses.len()).filter(|&step| has_slot[step]) {
        let is_needed = |&step: &usize| uses[now..].as_flattened().contains(&Term::Step(step));
        let held: Vec<usize> = (0..now)
            .filter(|&step| has_slot[step])
            .filter(is_needed)
            .collect();
        if let Some(lost) = held.iter().find(|&&step| slots[step] == slots[now]) {
            case.advice("A slot is busy up to and including its value's last use.")
                .fail(
                    format!("step {now} to leave the slot of step {lost} alone"),
                    shown,
                );
        }
        most_at_once = most_at_once.max(held.len() + 1);
    }
    let count = slots.iter().flatten().max().map_or(0, |last| last + 1);
    case.advice("Reuse a free slot before you add one. A step that nobody reads frees its own.")
        .require(
            count == most_at_once,
            format!("{most_at_once} slots"),
            shown,
        );
}

#[test]
fn a_chain_takes_turns_with_two() {
    for len in 1..7 {
        let before = |step: usize| step.checked_sub(1).map_or(Term::Load(0), Term::Step);
        check(
            &(0..len)
                .map(|step| [before(step), Term::Load(1)])
                .collect::<Vec<_>>(),
            &[len - 1],
        );
    }
}

#[test]
fn any_program_gets_just_enough() {
    let mut rng = fastrand::Rng::with_seed(26);
    for len in (2..12).flat_map(|len| [len; 30]) {
        let mut term = |step: usize| match rng.usize(..step + 1) {
            0 => Term::Load(rng.usize(..3)),
            back => Term::Step(step - back),
        };
        let uses: Vec<_> = (0..len).map(|step| [term(step), term(step)]).collect();
        let stored: Vec<_> = (0..len)
            .filter(|&step| step == len - 1 || rng.u8(..5) == 0)
            .collect();
        check(&uses, &stored);
    }
}
