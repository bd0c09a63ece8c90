"""The verifier again, in C, on top of `speedbonbon.engine.kernel`."""
