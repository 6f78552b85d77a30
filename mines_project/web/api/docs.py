"""The OpenAPI schema, and a page to try it in that needs no network."""

from drf_spectacular.renderers import (
    OpenApiJsonRenderer,
    OpenApiJsonRenderer2,
    OpenApiYamlRenderer,
)
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView


class SchemaView(SpectacularAPIView):
    renderer_classes = [OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]
    throttle_scope = "exports"


class DocsView(SpectacularSwaggerSplitView):
    # The library's own template has an inline style, which the content security policy bars.
    template_name = "api_docs.html"
