"""Several classes: every row gets exactly one."""
