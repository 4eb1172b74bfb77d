"""Coverage-guided fuzzing of our own parsers. docs/fuzzing.md describes it."""
