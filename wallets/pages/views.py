from datetime import timedelta

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.utils import timezone
from msgspec.structs import astuple

from mines_project.lib.paging import PageForm, page_of
from mines_project.lib.spreadsheet import csv_download
from wallets.pages.base import PlayerPage
from wallets.replay import Entry
from wallets.selectors import read_entries

PAGE_SIZE = 50
CLOCK_TOLERANCE = timedelta(minutes=5)


class LedgerView(PlayerPage):
    def get(self, request: HttpRequest) -> HttpResponse:
        wallet, form = self.wallet, PageForm(request.GET)
        status = 200 if form.is_valid() else 400
        page = page_of(
            wallet.entries.all(), head=wallet.sequence, size=PAGE_SIZE, **form.cleaned_data
        )
        context = {
            "wallet": wallet,
            "form": form,
            "page": page,
            "dated_ahead": wallet.updated_at > timezone.now() + CLOCK_TOLERANCE,
        }
        return render(request, "wallets/ledger.html", context, status=status)


class LedgerDownloadView(PlayerPage):
    throttle_scope = "exports"

    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        entries = read_entries(self.wallet.pk, up_to=self.wallet.sequence)
        return csv_download(
            filename="mines-ledger.csv", header=Entry.__struct_fields__, rows=map(astuple, entries)
        )
