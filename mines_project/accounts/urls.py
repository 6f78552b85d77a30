from django.urls import path

from mines_project.accounts.pages import (
    account,
    closing,
    guests,
    resetting,
    second_factor,
    signing_in,
    signing_up,
)

urlpatterns = [
    path("signup/", signing_up.SignUpView.as_view(), name="signup"),
    path("guest/", guests.GuestView.as_view(), name="guest"),
    path("save/", signing_up.SaveAccountView.as_view(), name="save-account"),
    path("invitation/<code>/", signing_up.InvitationView.as_view(), name="invitation"),
    path("login/", signing_in.SignInView.as_view(), name="login"),
    path("login/code/", signing_in.CodeView.as_view(), name="login-code"),
    path("logout/", signing_in.SignOutView.as_view(), name="logout"),
    path("reset/", resetting.ResetRequestView.as_view(), name="reset"),
    path("reset/once/<code>/", resetting.OneTimeResetView.as_view(), name="one-time-reset"),
    path("reset/<uidb64>/<token>/", resetting.ResetLinkView.as_view(), name="reset-link"),
    path("", account.AccountView.as_view(), name="account"),
    path("password/", account.PasswordView.as_view(), name="password"),
    path("second-factor/", second_factor.TurnOnView.as_view(), name="second-factor"),
    path("second-factor/change/", second_factor.ChangeView.as_view(), name="second-factor-change"),
    path("email/", account.EmailView.as_view(), name="email"),
    path("leaderboard/", account.LeaderboardChoiceView.as_view(), name="leaderboard-choice"),
    path("tokens/revoke/", account.RevokeAllTokensView.as_view(), name="revoke-tokens"),
    path("tokens/<int:id>/revoke/", account.RevokeTokenView.as_view(), name="revoke-token"),
    path("tokens/<int:id>/rename/", account.RenameTokenView.as_view(), name="rename-token"),
    path("close/", closing.WindUpView.as_view(), name="wind-up-account"),
    path("close/confirm/", closing.CloseView.as_view(), name="close-account"),
]
