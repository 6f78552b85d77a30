from mines_project import renamed

renamed.install()
