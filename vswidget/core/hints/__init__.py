"""What the user knew before the first answer: reading it, keeping it in the journal, and seeing how it stands."""
