"""What the player pages of every app build on."""

from functools import cached_property
from typing import cast

from django.contrib.auth.mixins import LoginRequiredMixin
from django.views import View

from wallets.models import Wallet


class PlayerPage(LoginRequiredMixin, View):
    @property
    def wallet_id(self) -> int:
        return cast(int, self.request.user.pk)

    @cached_property
    def wallet(self) -> Wallet:
        return Wallet.objects.get(pk=self.wallet_id)
