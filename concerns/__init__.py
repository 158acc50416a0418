"""What deserves attention: the scan, the cognitive core, concerns and their intents."""
