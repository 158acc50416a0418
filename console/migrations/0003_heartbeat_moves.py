from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("console", "0002_hr_group")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Heartbeat")])]
