"""Making sense of what people say in watched chats and meetings: by rule first, and only then by the model."""
