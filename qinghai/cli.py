import os
import sys

import django
from django.core.management import CommandError, execute_from_command_line

from qinghai.database import prepare_database

# Our own commands prepare the database themselves. These come with Django, and expect its tables to exist.
NEED_TABLES = {
    "changepassword",
    "clearsessions",
    "createsuperuser",
    "dbshell",
    "drf_create_token",
    "dumpdata",
    "loaddata",
    "remove_stale_contenttypes",
    "runserver",
    "shell",
}


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "qinghai.settings")
    if NEED_TABLES.intersection(sys.argv[1:2]):
        django.setup()
        try:
            prepare_database()
        except CommandError as error:
            sys.exit(str(error))
    execute_from_command_line(sys.argv)
