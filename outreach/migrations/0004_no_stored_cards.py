from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("outreach", "0003_cards_and_silence")]

    operations = [migrations.RemoveField("message", "card"), migrations.RemoveField("message", "redrawn_card")]
