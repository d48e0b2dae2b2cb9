"""What leaves a session: rules, SQL, explanations, the saved classifier and exports."""
