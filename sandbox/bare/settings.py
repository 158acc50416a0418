"""The product's settings, with the baselines' views and task added."""

from qinghai.settings import *  # noqa: F403

ROOT_URLCONF = "sandbox.bare.urls"
CELERY_IMPORTS = ["sandbox.bare.urls"]
