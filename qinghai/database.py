from django.core.management import call_command


def prepare_database() -> None:
    """Create the database or bring it up to date, so that any command works on an empty data folder."""
    call_command("migrate", interactive=False, verbosity=0)
