from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("console", "0003_heartbeat_moves")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Finding")])]
