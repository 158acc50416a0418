from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("skills", "0003_request_lanes_and_material"),
    ]

    operations = [
        migrations.CreateModel(
            name="ToolList",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("title", models.TextField(blank=True)),
                ("instructions", models.TextField(blank=True)),
                ("tools", models.JSONField(default=list)),
                ("words", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("stale_at", models.DateTimeField()),
            ],
        ),
        migrations.AddField(
            model_name="run",
            name="title",
            field=models.CharField(blank=True, editable=False, max_length=200),
        ),
    ]
