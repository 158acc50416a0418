"""What comes with a request, as text for the model. It is kept in the request, and expires with it."""
