"""A bounded tool loop. Its state is in the request's row, so any worker can take the next step."""
