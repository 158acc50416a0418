"""The tables as a set of migrations leaves them, which need not be as today's models have them."""

from collections.abc import Collection

from django.core.management import CommandError
from django.db import connection, connections
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from operations.backups.tables import Table

Migrations = Collection[tuple[str, str]]


def applied(alias: str) -> set[tuple[str, str]]:
    return set(MigrationRecorder(connections[alias]).applied_migrations())


def tables_after(migrations: Migrations) -> list[Table]:
    loader = MigrationLoader(None)
    models = loader.project_state(_known(loader, migrations)).apps.get_models(include_auto_created=True)
    return [model for model in models if model._meta.managed and not model._meta.proxy]


def _known(loader: MigrationLoader, migrations: Migrations) -> list[tuple[str, str]]:
    replaced = {old for each in loader.replacements.values() for old in each.replaces}
    if unknown := sorted(set(migrations) - set(loader.disk_migrations) - replaced):
        raise CommandError(f"This data is from a newer Qinghai (it has {'.'.join(unknown[0])}). Upgrade first.")
    return sorted(each for each in migrations if each in loader.graph.nodes)


def make_empty(migrations: Migrations, tables: list[Table]) -> None:
    """Leave the default database with those migrations' tables and no rows. Call it in a transaction."""
    quote = connection.ops.quote_name
    with connection.cursor() as cursor:
        if set(migrations) != applied(connection.alias):
            cascade = " CASCADE" if connection.vendor == "postgresql" else ""
            present = [table._meta.db_table for table in tables_after(applied(connection.alias))]
            for name in [*present, "django_migrations"]:
                cursor.execute(f"DROP TABLE {quote(name)}{cascade}")
            executor = MigrationExecutor(connection)
            in_order = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
            executor.migrate(None, [step for step in in_order if (step[0].app_label, step[0].name) in migrations])
        check_keys("DEFERRED")
        for table in tables:
            cursor.execute(f"DELETE FROM {quote(table._meta.db_table)}")


def check_keys(when: str) -> None:
    """Migrations expect a transaction each. Sharing one, they leave some checks immediate, and fail on any pending."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"SET CONSTRAINTS ALL {when}")
