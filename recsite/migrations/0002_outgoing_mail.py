from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("recsite", "0001_initial")]

    operations = [migrations.RenameModel("Letter", "OutgoingMail")]
