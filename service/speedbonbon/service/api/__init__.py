"""The RPCs: each turns a request message into a reply, for any transport."""
