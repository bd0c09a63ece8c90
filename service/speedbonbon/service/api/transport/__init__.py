"""The sockets: gRPC for clients, HTTP for browsers, and the probes for operators."""
