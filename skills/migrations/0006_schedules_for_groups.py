from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills", "0005_memory"),
    ]

    operations = [
        migrations.AddField(
            model_name="schedule",
            name="group",
            field=models.CharField(blank=True, max_length=100),
        ),
    ]
