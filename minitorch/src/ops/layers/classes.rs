//! Checking the classes that are a loss's target.

use minitorch_kernels::RangeCheck;

use crate::{Error, ErrorKind, Result, Tensor};

/// Returns how many classes are not ignored, having checked that those are below `limit`. In a CUDA
/// graph the number may differ from replay to replay, and there is no answer.
pub(crate) fn count_classes(classes: &Tensor, limit: usize, ignored: i64) -> Result<Option<usize>> {
    if !classes.has_data() {
        return Ok(Some(classes.numel()));
    }
    let limit = limit as i64;
    let error = move |class| {
        let message = format!(
            "class {class} is out of range.\nExpected one from 0 to {}.",
            limit - 1
        );
        Error::new(ErrorKind::Index, message)
    };
    let check = RangeCheck {
        allowed: 0..limit,
        exception: Some(ignored),
        error: Box::new(error),
    };
    if classes.is_deferred() {
        classes.contiguous()?.check_later(check)?;
        return Ok(None);
    }
    let classes = classes.to_vec::<i64>()?;
    check.apply(&classes)?;
    let counted = classes.iter().filter(|&&class| class != ignored);
    Ok(Some(counted.count()))
}
