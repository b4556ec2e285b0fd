use super::*;

#[test]
fn refuses_only_what_would_go_wrong() -> Result<()> {
    let (x, y) = (Tensor::empty([6])?, Tensor::empty([6])?);
    let (head, tail) = (x.narrow(0, 0, 3)?, x.narrow(0, 3, 3)?);
    let shifted = x.narrow(0, 1, 3)?;
    let (evens, odds) = (x.slice_with(0, 0, None, 2)?, x.slice_with(0, 1, None, 2)?);
    for (what, out, input, allowed) in [
        ("x = f(x)", &x, &x, true),
        ("x[:3] = f(x[3:])", &head, &tail, true),
        ("x[1:4] = f(y[:3])", &shifted, &y.narrow(0, 0, 3)?, true),
        ("x[::2] = f(x[1::2])", &evens, &odds, true),
        (
            "y = f(an expanded x)",
            &y,
            &x.narrow(0, 0, 1)?.expand([6])?,
            true,
        ),
        ("x[1:4] = f(x[:3])", &shifted, &head, false),
        ("an expanded x = f(y)", &x.expand([2, 6])?, &y, false),
    ] {
        let case = case!("{what}").advice(if allowed {
            "Layouts overlap only within one storage. There, refuse `Partial` alone."
        } else {
            "Check the output against itself and every input, and say \"overlap\" in lower case."
        });
        let verdict = check_overlap(out, &[&y.narrow(0, 0, 0)?, input]);
        if allowed {
            case.ok(verdict)
        } else {
            drop(case.refused(verdict, &["overlap"]))
        }
    }
    Ok(())
}

#[test]
fn looks_at_every_input() -> Result<()> {
    let x = Tensor::empty([6])?;
    let out = x.narrow(0, 0, 3)?;
    let shifted = x.narrow(0, 1, 3)?;
    for (what, harmless) in [
        ("x[:3]", &out),
        ("x[3:]", &x.narrow(0, 3, 3)?),
        ("y", &Tensor::empty([3])?),
    ] {
        case!("x[:3] = f(x[1:4], {what})")
            .refused(check_overlap(&out, &[&shifted, harmless]), &["overlap"]);
        case!("x[:3] = f({what}, x[1:4])")
            .advice("One harmless input says nothing about the inputs after it.")
            .refused(check_overlap(&out, &[harmless, &shifted]), &["overlap"]);
    }
    Ok(())
}

#[test]
fn both_refusals_are_runtime_errors() -> Result<()> {
    let x = Tensor::empty([6])?;
    for (what, verdict) in [
        (
            "an expanded output with no inputs",
            check_overlap(&x.expand([2, 6])?, &[]),
        ),
        ("x = f(x[0])", check_overlap(&x, &[&x.select(0, 0)?])),
    ] {
        let case = case!("{what}");
        case.equal(
            minitorch::ErrorKind::Runtime,
            case.refused(verdict, &["overlap"]).kind(),
        );
    }
    Ok(())
}

#[test]
fn compares_positions_only_within_one_storage() -> Result<()> {
    let x = Tensor::empty([6])?;
    let y = borrowed::borrowed(&x)?;
    case!("x[1:4] = f(y[:3]), where y has another storage over the memory of x")
        .advice("Positions in two storages cannot be compared, even if the storages overlap.")
        .ok(check_overlap(&x.narrow(0, 1, 3)?, &[&y.narrow(0, 0, 3)?]));
    Ok(())
}
