"""The pages behind login. See docs/managers.md and docs/admins.md."""
