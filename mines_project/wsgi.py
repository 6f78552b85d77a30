import os

from django.core.wsgi import get_wsgi_application

from mines_project.web.request_pool import RequestPool

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "mines_project.settings")

application = RequestPool(get_wsgi_application())
