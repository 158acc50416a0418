"""Feishu, GitLab, Telegram and the language model: typed values in and out, typed errors."""
