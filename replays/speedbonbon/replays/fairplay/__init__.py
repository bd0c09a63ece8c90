"""Signals: pure measurements of legal runs, and the policy that says what follows from them."""
