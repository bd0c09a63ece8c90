"""The pages and the JavaScript library, which the wheel carries as this package's data."""
