let _not_yet_used = (ops, scattered, unchanged);
