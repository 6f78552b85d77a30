from rest_framework.views import APIView


class PublicView(APIView):
    authentication_classes = ()
    permission_classes = ()
    throttle_scope = "public"
