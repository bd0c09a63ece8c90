"""Messages and stubs of the `speedbonbon.v1` gRPC API, generated from the `.proto` files."""
