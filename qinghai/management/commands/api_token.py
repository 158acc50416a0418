from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django.utils import translation
from rest_framework.authtoken.models import Token

from qinghai.database import prepare_database


class Command(BaseCommand):
    help = "Print a new admin token for the REST API. It replaces any earlier token of that name."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="who will use the token, such as jira-sync")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        prepare_database()
        with transaction.atomic():
            user = User.objects.filter(username=_valid(name)).first()
            user = user or User.objects.create_user(name, is_superuser=True)
            if not (user.is_superuser and user.is_active):
                raise CommandError(f"The user {name} exists and is not an active admin. Choose another name.")
            replaced, _ = Token.objects.filter(user=user).delete()
            token = Token.objects.create(user=user)
        if replaced:
            self.stderr.write(f"The earlier token of {name} no longer works.")
        self.stdout.write(token.key)


@translation.override("en")
def _valid(name: str) -> str:
    try:
        return str(User._meta.get_field("username").clean(User.normalize_username(name), None))
    except ValidationError as error:
        raise CommandError(" ".join(error.messages)) from None
