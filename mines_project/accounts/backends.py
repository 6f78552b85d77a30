from mines_project.accounts.credentials import CredentialsBackend
from mines_project.accounts.models import User
from mines_project.accounts.sql import find_user


class LimitedBackend(CredentialsBackend):
    """Every stored login names this class, so renaming it would sign everybody out."""

    def get_user(self, user_id: int) -> User | None:
        user = find_user(user_id)
        return user if user and self.user_can_authenticate(user) else None
