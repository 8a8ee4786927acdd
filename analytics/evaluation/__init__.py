"""One network against another."""
