from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("qinghai", "0001_initial")]

    operations = [migrations.SeparateDatabaseAndState(state_operations=[migrations.DeleteModel("Lease")])]
