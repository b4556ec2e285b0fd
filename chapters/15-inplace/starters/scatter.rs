let _ = (ops, scattered, unchanged);
