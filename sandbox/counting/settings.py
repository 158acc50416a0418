"""The product's settings, with each process counting its SQL statements."""

from qinghai.settings import *  # noqa: F403
from qinghai.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "sandbox.counting"]
