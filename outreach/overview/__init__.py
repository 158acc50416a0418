"""Where work stands, as one reader may see it. The pages and the chat both read from here, and nothing writes."""
