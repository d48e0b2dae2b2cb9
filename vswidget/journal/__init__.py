"""The file of answers: its format, a reader for every version, and the state that it adds up to."""
