"""Feishu: sending through the REST API, and listening on the long connection."""
