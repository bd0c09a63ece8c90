"""The facts, the port to their store, and the rules of time."""
