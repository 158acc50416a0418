from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("outreach", "0001_initial")]

    operations = [
        migrations.AddField("message", "as_card", models.BooleanField(default=False)),
        migrations.AddField("message", "refusals", models.PositiveSmallIntegerField(default=0)),
        migrations.AddField("message", "shown", models.CharField(blank=True, max_length=32)),
    ]
