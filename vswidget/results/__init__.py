"""What a fitted model gives its user: progress, suspects, an audit, a rule, a classifier, an export. Private."""
