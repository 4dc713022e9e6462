from sqator.cli.main import program

program()
