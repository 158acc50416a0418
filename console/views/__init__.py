"""The pages behind login. See docs/console.md."""
