import os

import django

from mines_project.web import database
from mines_project.web.handler import Handler

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mines_project.settings")

django.setup(set_prefix=False)
database.set_up_connections()

application = Handler()
