"""Reading what people type and writing what they are sent. See docs/language.md."""
