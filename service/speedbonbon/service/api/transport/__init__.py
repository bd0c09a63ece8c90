"""The sockets: gRPC for callers, HTTP for operators."""
