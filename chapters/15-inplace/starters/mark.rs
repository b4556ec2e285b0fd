let _not_yet_used = (parent, is_grad_enabled, View::unrecorded);
