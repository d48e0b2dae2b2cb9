"""OptVS: the paper's cone of kernel hypotheses, its rounding, and hit-and-run."""
