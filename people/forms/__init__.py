"""What every form does, in the admin and in the console: notice that its record has moved on, and question a slip."""
