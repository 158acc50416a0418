"""The skills that come with Qinghai, a folder each."""
