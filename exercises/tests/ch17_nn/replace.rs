use std::cell::RefCell;

use minitorch::nn::replace_parameters;

use super::*;

fn handles(model: &Sequential) -> Vec<Tensor> {
    let named = model.named_parameters();
    named.into_iter().map(|(_, tensor)| tensor).collect()
}

#[test]
fn each_place_gets_its_replacement_and_tied_ones_stay_tied() -> Result<()> {
    let a = leaf(&[1.0], &[1])?;
    let b = leaf(&[2.0], &[1])?;
    let mut model = chain(&[&a, &a, &b, &a, &b]);
    let asked = RefCell::new(Vec::new());
    let case = case!("layers with the parameters a, a, b, a, b, each replaced by ten times itself");
    case.ok(replace_parameters(&mut model, |name, parameter| {
        asked.borrow_mut().push(name.to_owned());
        parameter.detach()? * 10
    }));
    let new = handles(&model);
    case.equal(
        vec![10.0, 10.0, 20.0, 10.0, 20.0],
        new.iter().flat_map(numbers).collect(),
    );
    let is_tied = new[0].is(&new[1]) && new[0].is(&new[3]) && new[2].is(&new[4]);
    case.require(is_tied, "tied parameters to stay tied", "separate tensors");
    case!("the names for which `replacement` was called")
        .equal("0.factor 2.factor", &asked.borrow().join(" "));
    Ok(())
}

#[test]
fn an_error_leaves_every_parameter_in_its_place() -> Result<()> {
    let a = leaf(&[1.0], &[1])?;
    let mut model = chain(&[&a, &leaf(&[2.0], &[1])?]);
    let result = replace_parameters(&mut model, |name, parameter| {
        minitorch::ensure!(name == "0.factor", Value, "no room");
        parameter.detach()? * 10
    });
    let case = case!("two parameters, of which the second cannot be replaced");
    case.refused(result, &["no room"]);
    case.advice("Make all the replacements before you put any in its place.")
        .require(
            handles(&model)[0].is(&a),
            "the old first parameter",
            "a new one",
        );
    Ok(())
}
