import mines_project  # noqa: F401  It keeps the names in `mines_project.renamed` importable.
