from django.core.checks import Tags

# Most system checks open the database. Django offers --skip-checks only if a command runs some.
SETTINGS_CHECKS = [Tags.compatibility]
