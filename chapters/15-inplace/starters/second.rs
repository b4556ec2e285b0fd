let _ = ops;
