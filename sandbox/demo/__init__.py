"""A made-up company on the real product, and a chat page that stands in for the Feishu client."""
