"""What higher apps may react to. Each is sent with `user`, inside the transaction that does it."""

from django.dispatch import Signal

# The name is already gone from `user`.
account_closed = Signal()
# A guest has taken a name and a password. `former_name` is what the guest was called.
guest_saved = Signal()
# The password was set or a second factor was added, so whatever the old ones opened must end.
credentials_changed = Signal()
