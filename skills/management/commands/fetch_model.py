from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from httpx2 import HTTPError
from huggingface_hub import hf_hub_download

from skills.catalog.meaning import FILES, MODEL, REVISION


class Command(BaseCommand):
    help = "Download the model that finds skills by meaning, 476 MB, from Hugging Face or the mirror at HF_ENDPOINT."

    def handle(self, *args: Any, **options: Any) -> None:
        folder = settings.QINGHAI_SEARCH_MODEL
        try:
            for name in FILES:
                hf_hub_download(MODEL, name, revision=REVISION, local_dir=folder)
        except (HTTPError, OSError) as error:
            raise CommandError(
                f"Could not fetch {MODEL}: {error.__cause__ or error}\n"
                f"Set HF_ENDPOINT to a mirror, or copy its {' and '.join(FILES)} into {folder}."
            ) from error
        self.stdout.write(f"The search model is in {folder}. No restart is needed.")
